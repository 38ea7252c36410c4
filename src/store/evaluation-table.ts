/** The results on held-out statements, so that a resumed run draws none of them again. */
import type { Sql } from "../core/sqlite.js";
import type { VerdictCounts } from "../core/verifier.js";
import type { Tally } from "../reward/pass-rate.js";

/** A first try is correct if it is accepted, or a repair of it is. */
export interface Result extends Tally {
  /** Of first tries and repairs. */
  verdicts: VerdictCounts;
  /** If there were any. */
  repairs?: Tally;
}

/** Results that outlast the process. */
export interface Tallies {
  get(key: string): Result | undefined;
  set(key: string, result: Result): unknown;
}

export class EvaluationTable {
  constructor(private readonly sql: Sql) {}

  of(iteration: number): Tallies {
    const select = `SELECT json_object('samples', samples, 'correct', correct, 'verdicts', json(verdicts), 'repairs', json(repairs))
      FROM evaluations WHERE iteration = ? AND key = ?`;
    const insert = "INSERT OR REPLACE INTO evaluations VALUES (?, ?, ?, ?, ?, ?)";
    return {
      get: (key) => this.sql.json(select, iteration, key),
      set: (key, { samples, correct, verdicts, repairs }) =>
        this.sql.run(
          insert,
          iteration,
          key,
          samples,
          correct,
          JSON.stringify(verdicts),
          JSON.stringify(repairs) ?? null,
        ),
    };
  }
}
