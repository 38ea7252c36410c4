/** The results on held-out statements, so that a resumed run draws none of them again. */
import type { Sql } from "../core/sqlite.js";
import type { Tally } from "../reward/pass-rate.js";

/** Results that outlast the process. */
export interface Tallies {
  get(key: string): Tally | undefined;
  set(key: string, tally: Tally): unknown;
}

export class EvaluationTable {
  constructor(private readonly sql: Sql) {}

  of(iteration: number): Tallies {
    return {
      get: (key) =>
        this.sql.first(
          "SELECT samples, correct FROM evaluations WHERE iteration = ? AND key = ?",
          iteration,
          key,
        ),
      set: (key, { samples, correct }) =>
        this.sql.run(
          "INSERT OR REPLACE INTO evaluations VALUES (?, ?, ?, ?)",
          iteration,
          key,
          samples,
          correct,
        ),
    };
  }
}
