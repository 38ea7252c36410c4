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
    const select = "SELECT samples, correct FROM evaluations WHERE iteration = ? AND key = ?";
    const insert = "INSERT OR REPLACE INTO evaluations VALUES (?, ?, ?, ?)";
    return {
      get: (key) => this.sql.first(select, iteration, key),
      set: (key, { samples, correct }) => this.sql.run(insert, iteration, key, samples, correct),
    };
  }
}
