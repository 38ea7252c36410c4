/** The weights that each iteration gave to proofs and conjectures. */
import type { Sql } from "../core/sqlite.js";
import type { ConjectureId } from "./conjecture-table.js";
import type { ProofId } from "./sample-table.js";

export interface ProverReward extends ProofId {
  weight: number;
}

export interface ConjecturerReward extends ConjectureId {
  usesLemma: boolean;
  weight: number;
}

export class RewardTable {
  constructor(private readonly sql: Sql) {}

  clear(role: "prover" | "conjecturer", iteration: number): void {
    this.sql.run(`DELETE FROM ${role}_rewards WHERE iteration = ?`, iteration);
  }

  addProver(iteration: number, { attemptId, position, weight }: ProverReward): void {
    this.sql.run("INSERT INTO prover_rewards VALUES (?, ?, ?, ?)", iteration, attemptId, position, weight);
  }

  addConjecturer(iteration: number, { seedId, position, usesLemma, weight }: ConjecturerReward): void {
    const query = "INSERT INTO conjecturer_rewards VALUES (?, ?, ?, ?, ?)";
    this.sql.run(query, iteration, seedId, position, Number(usesLemma), weight);
  }

  prover(iteration: number): Iterable<ProverReward> {
    const query =
      "SELECT attempt_id AS attemptId, position, weight FROM prover_rewards WHERE iteration = ? ORDER BY 1, 2";
    return this.sql.stream(query, iteration);
  }

  conjecturer(iteration: number): ConjecturerReward[] {
    return this.sql
      .all<Omit<ConjecturerReward, "usesLemma"> & { usesLemma: number }>(
        `SELECT seed_id AS seedId, position, uses_lemma AS usesLemma, weight FROM conjecturer_rewards
         WHERE iteration = ? ORDER BY 1, 2`,
        iteration,
      )
      .map((row) => ({ ...row, usesLemma: row.usesLemma === 1 }));
  }
}
