/** `run.budget`: where it ends a run, and what the page then says of it. */
import { expect, it } from "vitest";
import { curveOf } from "../../../src/compare/curve.js";
import { runView } from "../../../src/report/views.js";
import { isBudgetSpent } from "../../../src/selfplay/budget.js";
import { withRun } from "../../../src/store/run-folder.js";
import { scriptedRun } from "../../support/scripted.js";

it("is spent once it is reached, all is proved, or nothing is generated", () => {
  const first = { samples: 10, cumulativePassRate: 0.5 };
  expect([undefined, 10, 11].map((budget) => isBudgetSpent(budget, [first]))).toEqual([false, true, false]);
  expect(isBudgetSpent(99, [])).toBe(false);
  expect(isBudgetSpent(99, [first, { samples: 5, cumulativePassRate: 1 }])).toBe(true);
  expect(isBudgetSpent(99, [first, { samples: 0, cumulativePassRate: 0.5 }])).toBe(true);
});

it("charges each call of the search once, though every iteration reports the total so far", () => {
  const finished = [4, 4, 9].map((calls) => ({
    samples: 10,
    cumulativePassRate: 0.5,
    searched: { statements: 1, proved: 0, cost: 0, calls, unit: "tokens" as const },
  }));
  expect(curveOf(finished, 39).map(([samples]) => samples)).toEqual([0, 14, 24, 39]);
  expect([39, 40].map((budget) => isBudgetSpent(budget, finished))).toEqual([true, false]);
});

it("ends a run after the iteration that reaches it, unless run.iterations comes first", async () => {
  const { path, launch } = scriptedRun();
  // Each iteration draws 8 proofs of all 100 statements.
  const iterationsAt = async (budget: number, iterations: number) =>
    (await launch({ settings: { run: { method: "sampling", budget, iterations } } })).length;
  expect(await iterationsAt(800, 1000)).toBe(1);
  expect(await iterationsAt(801, 1000)).toBe(2);
  const { plannedIterations, unfinished } = await withRun(path, (run) => runView(run, "run"));
  expect([plannedIterations, unfinished]).toEqual([undefined, undefined]);
  expect(await iterationsAt(100_000, 3)).toBe(3);
});
