/** When a run is over: at its number of iterations, or at its budget of samples. */
import type { Config } from "../config/schema.js";
import type { IterationSummary } from "../store/iteration-summary.js";

export type Outcome = Pick<IterationSummary, "samples" | "cumulativePassRate" | "searched">;

/** The samples used by the end of each of a run's iterations. A call of the search counts as one. */
export function samplesByEnd(iterations: readonly Outcome[]): number[] {
  let drawn = 0;
  // `searched` is already a total for the run so far.
  return iterations.map(({ samples, searched }) => (drawn += samples) + (searched?.calls ?? 0));
}

export function samplesIn(iterations: readonly Outcome[]): number {
  return samplesByEnd(iterations).at(-1) ?? 0;
}

/** Also where the rest of it can gain nothing, or would never be used up, unless the run has new statements. */
export function isBudgetSpent(
  budget: number | undefined,
  finished: readonly Outcome[],
  hasGrown = false,
): boolean {
  const last = finished.at(-1);
  if (budget === undefined || !last) return false;
  return (
    samplesIn(finished) >= budget || (!hasGrown && (last.cumulativePassRate === 1 || last.samples === 0))
  );
}

export function isOver({ iterations, budget }: Config["run"], finished: readonly Outcome[]): boolean {
  return finished.length >= iterations || isBudgetSpent(budget, finished);
}
