/** The runs of a comparison's arm `default`, for the tables that only it has. */
import type { Comparison } from "../src/compare/comparison.js";
import { sharesWithin } from "../src/compare/curve.js";
import { runPath } from "../src/compare/plan.js";
import { count } from "../src/core/format.js";
import { type RunFolder, withRun } from "../src/store/run-folder.js";

/** One result for each seed, or none without that arm. `shares` says how much of each iteration lies within the budget. */
export function readDefaultRuns<Result>(
  { arms, seeds, budgets }: Comparison,
  folder: string,
  read: (run: RunFolder, shares: number[]) => Result,
): Promise<Result[]> {
  if (!arms.some(({ name }) => name === "default")) return Promise.resolve([]);
  return Promise.all(
    seeds.map((seed, index) =>
      withRun(runPath(folder, "default", seed), (run) =>
        read(run, sharesWithin(run.store.finishedIterations(), budgets[index]!)),
      ),
    ),
  );
}

export function meanCell(total: number, runs: number): string {
  return count(Math.round((10 * total) / runs) / 10);
}
