/** Counts over one iteration, finished or not. None reads the proofs table, which may hold millions of rows. */
import type { Sql } from "../core/sqlite.js";
import type { Tally } from "../reward/pass-rate.js";

export interface AttemptCounts {
  planned: number;
  sampled: number;
  verified: number;
  /** The samples of the verified attempts. */
  proofs: number;
}

/** How many statements ended with the same tally. */
export interface TallyCount extends Tally {
  statements: number;
}

export function attemptCounts(sql: Sql, iteration: number): AttemptCounts {
  return sql.first<AttemptCounts>(
    `SELECT count(*) AS planned, count(samples) AS sampled, count(correct) AS verified,
            total(samples) FILTER (WHERE correct IS NOT NULL) AS proofs
     FROM attempts WHERE iteration = ?`,
    iteration,
  )!;
}

/** An attempt without samples has no pass rate, and is left out. */
export function tallyCounts(sql: Sql, iteration: number): (TallyCount & { kind: string })[] {
  return sql.all(
    `SELECT kind, samples, correct, count(*) AS statements
     FROM attempts CROSS JOIN statements ON statements.id = statement_id
     WHERE iteration = ? AND correct IS NOT NULL AND samples > 0 GROUP BY 1, 2, 3`,
    iteration,
  );
}

/** Conjectures by outcome; those that have none yet are `unchecked`. */
export function outcomeCounts(sql: Sql, iteration: number): Record<string, number> {
  const query = `SELECT coalesce(outcome, 'unchecked'), count(*)
    FROM seeds CROSS JOIN conjectures ON seed_id = seeds.id WHERE iteration = ? GROUP BY 1`;
  return Object.fromEntries(sql.map<string, number>(query, iteration));
}
