/** What one run achieved within the budget, and what that cost Lean. */
import { sum } from "../core/format.js";
import type { Sql } from "../core/sqlite.js";
import type { Outcome } from "../selfplay/budget.js";
import { type Curve, curveOf, sharesWithin } from "./curve.js";

/** From 0 to 1, by statement id. */
export type Scores = Map<string, number>;

export interface RunResult {
  curve: Curve;
  /** A fraction for a statement first proved in the iteration that passes the budget, so the mean is the curve's end. */
  proved: Scores;
  /** After the first iteration. */
  newlyProved: number;
  leanSeconds: number;
  /** Of the checkpoint that the first `iterations` led to. */
  heldOut?: { k: number; iterations: number; passAtK: Scores };
}

const FIRST_PROOFS =
  "SELECT name, proved_in FROM statements WHERE kind = 'dataset' AND status = 'ok' ORDER BY id";

/** As if the run had a verdict cache to itself. A failed proof whose text was pruned counts in each of its attempts. */
const LEAN_MS = `SELECT iteration, total(ms) FROM (
    SELECT min(iteration) AS iteration, ms FROM attempts CROSS JOIN proofs ON attempt_id = attempts.id
    GROUP BY statement_id, iif(text = '', proofs.rowid, text), lemmas
  ) GROUP BY iteration`;

export function runResultOf(sql: Sql, iterations: readonly Outcome[], budget: number): RunResult {
  const shares = sharesWithin(iterations, budget);
  const shareOf = (iteration: number | null): number => (iteration === null ? 0 : (shares[iteration] ?? 0));
  const firstProofs = [...sql.map<string, number | null>(FIRST_PROOFS)];
  return {
    curve: curveOf(iterations, budget),
    proved: new Map(firstProofs.map(([id, iteration]) => [id, shareOf(iteration)])),
    newlyProved: sum(firstProofs.map(([, iteration]) => (iteration === 0 ? 0 : shareOf(iteration)))),
    leanSeconds:
      sum([...sql.map<number, number>(LEAN_MS)].map(([iteration, ms]) => shareOf(iteration) * ms)) / 1000,
  };
}
