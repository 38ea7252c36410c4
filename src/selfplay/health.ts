/** Compares an iteration's conjectures with the dataset, and warns if they are collapsing. */
import { type Health, shapeOf, signsOfCollapse } from "../reward/shape.js";
import type { StoredConjecture } from "../store/conjecture-table.js";
import { scatteredIds } from "../store/statement-search.js";
import type { Context } from "./context.js";

const SAMPLE_SIZE = 1000;

/** Of those that were kept; nothing if there are none. */
export function healthOf(
  { run, emit }: Context,
  conjectures: readonly StoredConjecture[],
): Health | undefined {
  const { sql, statements } = run.store;
  const kept = conjectures
    .filter(({ outcome }) => outcome === "kept")
    .sort((left, right) => left.statementId! - right.statementId!)
    .slice(0, SAMPLE_SIZE);
  if (kept.length === 0) return undefined;
  const health = {
    statements: kept.length,
    conjectures: shapeOf(kept.map(({ statement }) => statement)),
    dataset: shapeOf(scatteredIds(sql, "dataset", kept.length).map((id) => statements.get(id).statement)),
  };
  const signs = signsOfCollapse(health);
  if (signs.length > 0)
    emit({ type: "warning", message: `the conjectures may be collapsing: ${signs.join("; ")}` });
  return health;
}
