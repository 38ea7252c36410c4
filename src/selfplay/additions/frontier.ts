/** What one iteration saved by stopping early goes to the next one's unproved statements. */
import { sum } from "../../core/format.js";
import type { Addition } from "../hooks.js";
import { provedSteps, targetsOf } from "./shared/proved-steps.js";

/** No statement gets more than this many times K. */
const MOST_GROWTH = 4;

const SAVED = `SELECT total(planned - samples) AS saved
  FROM attempts JOIN early_stops ON attempt_id = id WHERE iteration = ?`;

export const frontier: Addition = {
  order: 90,
  isDefault: false,
  summary: "Give the samples that `stopEarly` saved to the unproved statements of the next iteration.",
  isScheduling: true,

  plan(context, iteration, earlier) {
    const [targets, steps] = [targetsOf(context, iteration), provedSteps(context, iteration)];
    const shares = frontierShares(
      context.run.store.sql.first<{ saved: number }>(SAVED, iteration - 1)!.saved,
      targets.map(({ id }) => steps.get(id)?.length ?? 0),
      (MOST_GROWTH - 1) * context.config.prove.samples,
    );
    const extra = new Map(targets.map(({ id }, index) => [id, shares[index]!]));
    return (id) => {
      const plan = earlier(id);
      return { ...plan, samples: plan.samples + (extra.get(id) ?? 0) };
    };
  },
};

/** Splits the savings. A statement counts once, and once more for each proved step toward it, up to three. */
export function frontierShares(saved: number, stepCounts: readonly number[], most: number): number[] {
  const nearness = stepCounts.map((count) => 1 + Math.min(count, 3));
  const total = sum(nearness);
  return nearness.map((one) => Math.min(most, Math.floor((saved * one) / total)));
}
