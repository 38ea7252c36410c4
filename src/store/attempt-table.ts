/** Attempts: what each statement got in each iteration, and what came of it. */
import type { Sql } from "../core/sqlite.js";
import type { Sample } from "../core/theorem.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Outcome, TimedProof } from "../reward/prover-reward.js";
import { REFUTED } from "./refutations.js";
import { type ProofId, type ProofRow, toProof } from "./sample-table.js";
import { NOT_WITHHELD } from "./withheld-table.js";

export interface Attempt {
  id: number;
  iteration: number;
  statementId: number;
  /** Null until the first are drawn. Once verified, it leaves out those that were cut off or lost to a fault. */
  samples: number | null;
  /** Null until all are verified. */
  correct: number | null;
}

export interface CorrectProof extends ProofId, TimedProof, Sample {
  iteration: number;
  premises: string[];
}

/** What decides whether a dataset statement is tried again. */
export interface StatementProgress {
  statementId: number;
  bestPassRate: number;
  /** -1 if it was never tried. */
  lastTried: number;
  attempts: number;
  /** 1 if it has a proof that was no first try of its own, and so is in no pass rate. */
  isRescued?: number;
}

/** Where an attempt was stopped by its successes. */
export interface EarlyStop {
  planned: number;
  passRate: number;
}

const ATTEMPT = "SELECT id, iteration, statement_id AS statementId, samples, correct FROM attempts";
const CORRECT_PROOF = `SELECT attempt_id AS attemptId, position, text, lemmas, reply, iteration, ms, premises
  FROM proofs JOIN attempts ON attempts.id = attempt_id WHERE verdict = 'proved' AND attempt_id = ?`;

/** The statements of the verified attempts in which a repair was accepted. */
const REPAIRED = `SELECT statement_id FROM attempts CROSS JOIN repairs ON attempt_id = id
  CROSS JOIN proofs USING (attempt_id, position) WHERE verdict = 'proved' AND correct IS NOT NULL`;

function toCorrectProof(row: ProofRow): CorrectProof {
  const { attemptId, position, iteration, ms } = row;
  const premises = JSON.parse(row.premises) as string[];
  return { ...toProof(row), reply: row.reply ?? undefined, attemptId, position, iteration, ms, premises };
}

export class AttemptTable {
  constructor(private readonly sql: Sql) {}

  plan(iteration: number, statementIds: readonly number[]): void {
    this.sql.atomically(() => {
      for (const id of statementIds)
        this.sql.run("INSERT INTO attempts (iteration, statement_id) VALUES (?, ?)", iteration, id);
    });
  }

  of(iteration: number): Attempt[] {
    return this.sql.all(`${ATTEMPT} WHERE iteration = ? ORDER BY id`, iteration);
  }

  countSince(iteration: number): number {
    return this.sql.column<number>("SELECT count(*) FROM attempts WHERE iteration >= ?", iteration)[0]!;
  }

  finish({ id, iteration, statementId }: Attempt, { samples, correct }: Tally, stop?: EarlyStop): void {
    this.sql.atomically(() => {
      this.sql.run("UPDATE attempts SET (samples, correct) = (?, ?) WHERE id = ?", samples, correct, id);
      if (stop) this.sql.run("INSERT INTO early_stops VALUES (?, ?, ?)", id, stop.planned, stop.passRate);
      if (correct === 0 && this.sql.column(`${REPAIRED} AND id = ?`, id).length === 0) return;
      const first = "UPDATE statements SET proved_in = ? WHERE id = ? AND proved_in IS NULL RETURNING id";
      if (this.sql.column(first, iteration, statementId).length > 0 && correct === 0)
        this.sql.run("INSERT INTO rescues VALUES (?, ?, 'repair')", statementId, iteration);
    });
  }

  /** Forgets the samples of the iteration's attempts that have no proof. */
  restartUnproved(iteration: number): void {
    const unproved = `SELECT id FROM attempts WHERE iteration = ?
      AND NOT EXISTS (SELECT 1 FROM proofs WHERE attempt_id = id AND verdict = 'proved')`;
    this.sql.atomically(() => {
      for (const table of ["replies", "given_proofs", "repairs", "proofs"])
        this.sql.run(`DELETE FROM ${table} WHERE attempt_id IN (${unproved})`, iteration);
      this.sql.run(`UPDATE attempts SET samples = NULL, correct = NULL WHERE id IN (${unproved})`, iteration);
    });
  }

  statementOf(attemptId: number): number {
    return this.sql.first<Attempt>(`${ATTEMPT} WHERE id = ?`, attemptId)!.statementId;
  }

  /** How long Lean took over the statement's attempt before this one, if it had one. */
  lastCheckingMs({ statementId, iteration }: Attempt): number | undefined {
    const query = `SELECT (SELECT total(ms) FROM proofs WHERE attempt_id = latest.id) AS ms FROM
      (SELECT id FROM attempts WHERE statement_id = ? AND iteration < ? ORDER BY iteration DESC LIMIT 1) AS latest`;
    return this.sql.first<{ ms: number }>(query, statementId, iteration)?.ms;
  }

  /** Of each dataset statement that elaborates and is not refuted, as it stood when this iteration began. */
  progressBefore(iteration: number): StatementProgress[] {
    return this.sql.all(
      `SELECT statements.id AS statementId, coalesce(max(coalesce(pass_rate, 1.0 * correct / samples)), 0) AS bestPassRate,
              coalesce(max(iteration), -1) AS lastTried, count(iteration) AS attempts,
              statements.id IN (SELECT statement_id FROM rescues WHERE rescues.iteration < @iteration) AS isRescued
       FROM statements LEFT JOIN attempts ON statement_id = statements.id AND iteration < @iteration
         LEFT JOIN early_stops ON attempt_id = attempts.id
       WHERE kind = 'dataset' AND status = 'ok' AND statements.id NOT IN (${REFUTED})
       GROUP BY statements.id ORDER BY statements.id`,
      { iteration },
    );
  }

  /** The statements with a correct proof in these iterations. */
  provedBetween(first: number, last: number): number[] {
    const query = `SELECT statement_id AS id FROM attempts WHERE iteration BETWEEN @first AND @last AND correct > 0
      UNION ${REPAIRED} AND iteration BETWEEN @first AND @last
      UNION SELECT statement_id FROM rescues WHERE iteration BETWEEN @first AND @last ORDER BY 1`;
    return this.sql.column(query, { first, last });
  }

  /** All the statement's own samples before this iteration. */
  drawnBefore(statementId: number, iteration: number): Tally {
    const query = `SELECT total(samples) AS samples, total(correct) AS correct FROM attempts
      WHERE statement_id = ? AND iteration < ? AND correct IS NOT NULL`;
    return this.sql.first<Tally>(query, statementId, iteration)!;
  }

  /** Of a statement's verified attempts in these iterations, oldest first. One that stopped early counts whole, at its estimate. */
  tallies(statementId: number, first: number, last: number): (Tally & { id: number })[] {
    return this.sql.all(
      `SELECT id, coalesce(planned, samples) AS samples, coalesce(planned * pass_rate, correct) AS correct
       FROM attempts LEFT JOIN early_stops ON attempt_id = id
       WHERE statement_id = ? AND iteration BETWEEN ? AND ? AND correct IS NOT NULL ORDER BY iteration`,
      ...[statementId, first, last],
    );
  }

  /** The tallies, each with its correct proofs. Those may all be withheld. */
  outcomes(statementId: number, first: number, last: number): Outcome<CorrectProof>[] {
    return this.tallies(statementId, first, last).map(({ id, samples, correct }) => ({
      samples,
      correct,
      proofs: this.proofsOf(id),
    }));
  }

  /** Those that are correct and not withheld. */
  proofsOf(attemptId: number): CorrectProof[] {
    const query = `${CORRECT_PROOF} AND ${NOT_WITHHELD} ORDER BY position`;
    return this.sql.all<ProofRow>(query, attemptId).map(toCorrectProof);
  }

  /** Withheld ones too. */
  everyProofOf(statementId: number): CorrectProof[] {
    return this.sql
      .column<number>("SELECT id FROM attempts WHERE statement_id = ? ORDER BY iteration", statementId)
      .flatMap((id) => this.sql.all<ProofRow>(`${CORRECT_PROOF} ORDER BY position`, id).map(toCorrectProof));
  }

  withProofs(): Attempt[] {
    return this.sql.all(`${ATTEMPT} WHERE id IN (SELECT attempt_id FROM proofs WHERE verdict = 'proved')`);
  }

  correctProof({ attemptId, position }: ProofId): CorrectProof & { statementId: number } {
    return {
      ...toCorrectProof(this.sql.first(`${CORRECT_PROOF} AND position = ?`, attemptId, position)!),
      statementId: this.statementOf(attemptId),
    };
  }
}
