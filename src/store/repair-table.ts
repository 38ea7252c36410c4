/** The samples that answer Lean's errors, each with the sample that it repairs. */
import type { Sql } from "../core/sqlite.js";
import type { Sample } from "../core/theorem.js";
import type { Feedback, VerdictCounts, VerdictKind } from "../core/verifier.js";
import type { ProofId, SampleTable } from "./sample-table.js";

export interface Repair {
  /** From 1. */
  round: number;
  /** In round 1 the position of a first try, and later the index of a repair. */
  parent: number;
  /** Of its own proof, among the attempt's distinct samples. */
  position: number;
  /** Of the parent. */
  errors: Feedback[];
  reply?: string;
}

export type DrawnRepair = Pick<Repair, "round" | "parent" | "errors"> & { sample: Sample };

/** A repair and those that led to it, oldest first. */
export function ancestry(repairs: readonly Repair[], last: Repair): Repair[] {
  return last.round === 1 ? [last] : [...ancestry(repairs, repairs[last.parent]!), last];
}

export class RepairTable {
  constructor(
    private readonly sql: Sql,
    private readonly samples: SampleTable,
  ) {}

  /** A round is stored whole or not at all. */
  add(attemptId: number, drawn: readonly DrawnRepair[]): void {
    this.sql.atomically(() => {
      const [first] = this.sql.column<number>("SELECT count(*) FROM repairs WHERE attempt_id = ?", attemptId);
      const positionOf = this.samples.place(
        attemptId,
        drawn.map(({ sample }) => sample),
        false,
      );
      for (const [index, { round, parent, errors, sample }] of drawn.entries()) {
        const row = [
          first! + index,
          round,
          parent,
          positionOf(sample),
          JSON.stringify(errors),
          sample.reply ?? null,
        ];
        this.sql.run("INSERT INTO repairs VALUES (?, ?, ?, ?, ?, ?, ?)", attemptId, ...row);
      }
    });
  }

  of(attemptId: number): Repair[] {
    const query =
      "SELECT round, parent, position, errors, reply FROM repairs WHERE attempt_id = ? ORDER BY number";
    return this.sql
      .all<Omit<Repair, "errors" | "reply"> & { errors: string; reply: string | null }>(query, attemptId)
      .map((row) => ({
        ...row,
        errors: JSON.parse(row.errors) as Feedback[],
        reply: row.reply ?? undefined,
      }));
  }

  /** The first repair that came to this proof, after those that led to it. None if no repair did. */
  leadingTo({ attemptId, position }: ProofId): Repair[] {
    const query = "SELECT 1 FROM repairs WHERE attempt_id = ? AND position = ?";
    if (this.sql.column(query, attemptId, position).length === 0) return [];
    const repairs = this.of(attemptId);
    return ancestry(
      repairs,
      repairs.find((repair) => repair.position === position)!,
    );
  }

  verdictCounts(iteration: number): VerdictCounts {
    const query = `SELECT verdict, count(*) FROM attempts CROSS JOIN repairs ON attempt_id = id
      CROSS JOIN proofs USING (attempt_id, position) WHERE iteration = ? AND verdict NOT NULL GROUP BY verdict`;
    return Object.fromEntries(this.sql.map<VerdictKind, number>(query, iteration));
  }

  /** Spares what led to a proof, since its training row holds that. Returns the positions of what it spared. */
  blankFailed(attemptId: number): number[] {
    const repairs = this.of(attemptId);
    const proved = this.sql.column<number>(
      "SELECT position FROM proofs WHERE attempt_id = ? AND verdict = 'proved'",
      attemptId,
    );
    const chains = repairs
      .filter(({ position }) => proved.includes(position))
      .map((last) => ancestry(repairs, last));
    const kept = new Set(chains.flat());
    const blank = "UPDATE repairs SET errors = '[]', reply = NULL WHERE attempt_id = ? AND number = ?";
    for (const [number, repair] of repairs.entries())
      if (!kept.has(repair)) this.sql.run(blank, attemptId, number);
    return chains.flatMap((chain) => [chain[0]!.parent, ...chain.map(({ position }) => position)]);
  }
}
