/** What is read from a run's store, and how the control's run relates to self-play's. */
import { expect, it } from "vitest";
import { finalRate } from "../../../src/compare/curve.js";
import { runResultOf } from "../../../src/compare/run-result.js";
import { mean } from "../../../src/core/format.js";
import type { Policy, Verifier } from "../../../src/index.js";
import { withRun } from "../../../src/store/run-folder.js";
import { scriptedRun, scriptedVerifier } from "../../support/scripted.js";

/** Each of the 100 statements gets 8 samples an iteration. Iteration n has a new proof of s(10n) to s(10n + 9). */
async function resultAt(budget: number) {
  const { path, launch } = scriptedRun();
  let iteration = -1;
  const policy: Policy = {
    load: async () => {},
    prove: async ({ statement }, { samples }) => {
      const isDue = Math.floor(Number(/P (\d+)/.exec(statement)![1]) / 10) === iteration;
      return Array.from({ length: samples }, (_, index) => ({
        proof: index === 0 && isDue ? " right" : ` wrong ${index % 2}`,
      }));
    },
    conjecture: async () => [],
  };
  const verifier: Verifier = {
    ...scriptedVerifier,
    verify: async (...request) =>
      (await scriptedVerifier.verify(...request)).map((one) => ({ ...one, ms: 100 })),
  };
  await launch({
    policy,
    verifier,
    onEvent: (event) => event.type === "iteration-started" && (iteration = event.iteration),
    settings: { run: { method: "sampling", iterations: 3 } },
  });
  return withRun(path, ({ store }) => runResultOf(store, store.finishedIterations(), budget));
}

it("counts the iteration that passes the budget by the curve's fraction, and later ones not at all", async () => {
  const { curve, proved, newlyProved } = await resultAt(1000);
  expect(["s0", "s10", "s20", "s30"].map((id) => proved.get(id))).toEqual([1, 0.25, 0, 0]);
  expect(mean([...proved.values()])).toBeCloseTo(finalRate(curve), 12);
  expect(newlyProved).toBe(2.5);
});

it("charges Lean's time once for each distinct proof of a statement", async () => {
  // Two wrong proofs of each statement, which every iteration repeats, and 10 right ones an iteration.
  expect((await resultAt(1000)).leanSeconds).toBeCloseTo(0.1 * (200 + 10 + 2.5));
});

it("has no-conjectures draw self-play's first iteration, and then no conjecture", async () => {
  const runWith = async (method: "stp" | "no-conjectures") => {
    const { launch, query } = scriptedRun();
    const summaries = await launch({ settings: { run: { method, preset: "default", iterations: 2 } } });
    const first = query(`SELECT statement_id, text, draws FROM attempts JOIN proofs ON attempt_id = id
      WHERE iteration = 0 ORDER BY 1, 2`);
    return { first, conjectures: summaries[1]!.funnel.sampled };
  };
  const [full, control] = [await runWith("stp"), await runWith("no-conjectures")];
  expect(full.conjectures).toBeGreaterThan(0);
  expect(control).toEqual({ first: full.first, conjectures: 0 });
});
