/** Where the samples go: early stopping, its estimates, and what gets the savings. */
import { expect, it } from "vitest";
import { Random } from "../../../../src/core/random.js";
import type { Policy } from "../../../../src/index.js";
import { nextRound, stoppedPassRate } from "../../../../src/sampling/sampling-plan.js";
import { frontierShares } from "../../../../src/selfplay/additions/frontier.js";
import { stoppingPoint } from "../../../../src/selfplay/additions/stop-early.js";
import { NO_ADDITIONS } from "../../../../src/selfplay/settings.js";
import { configWith } from "../../../support/config.js";
import { readJsonLines } from "../../../support/files.js";
import { scriptedPolicy, scriptedRun } from "../../../support/scripted.js";

const K = 12;
const config = configWith();
const countOf = (outcomes: boolean[]) => outcomes.filter(Boolean).length;

/** Every way in which K samples can come out. */
const ALL = Array.from({ length: 2 ** K }, (_, code) =>
  Array.from({ length: K }, (_, bit) => (code >> bit) % 2 === 1),
);

function inRounds(outcomes: boolean[], stopAt: number | undefined) {
  const tally = { samples: 0, correct: 0 };
  for (let count; (count = nextRound({ samples: K, stopAt }, tally)) > 0; tally.samples += count)
    tally.correct += countOf(outcomes.slice(tally.samples, tally.samples + count));
  return { ...tally, estimate: tally.correct === stopAt ? stoppedPassRate(tally) : tally.correct / K };
}

it.each([0.05, 0.3, 0.5, 0.9])("estimates a pass rate of %d without bias", (rate) => {
  const stopAt = stoppingPoint(K, [], config);
  const mean = (value: (outcomes: boolean[]) => number) =>
    ALL.reduce((sum, one) => sum + value(one) * rate ** countOf(one) * (1 - rate) ** (K - countOf(one)), 0);
  expect(mean((outcomes) => inRounds(outcomes, stopAt).estimate)).toBeCloseTo(rate, 12);
  expect(mean((outcomes) => inRounds(outcomes, stopAt).samples)).toBeLessThan(K);
});

it.each([[0], [2], [6], [12]])("decides as all K would, after %d correct in the window", (before) => {
  const stopAt = stoppingPoint(K, [{ samples: K, correct: before }], config);
  const decisions = (rate: number) => [rate > 0, rate <= 0.25, rate < 0.35, before + K * rate < K];
  for (const outcomes of ALL)
    expect(decisions(inRounds(outcomes, stopAt).estimate)).toEqual(decisions(countOf(outcomes) / K));
});

/** Statement n has a pass rate of n in 100, and sample i the seed plus i. */
const chancy: Policy = {
  ...scriptedPolicy,
  prove: async ({ statement }, { samples, randomSeed }) =>
    Array.from({ length: samples }, (_, index) => ({
      proof:
        new Random(randomSeed + index).below(100) < Number(/P (\d+)/.exec(statement)![1])
          ? " right"
          : " wrong",
    })),
};

async function playWith(additions: object, iterations: number) {
  const run = scriptedRun();
  const settings = {
    run: { iterations, preset: "default" as const },
    prove: { samples: 32 },
    additions: { ...NO_ADDITIONS, ...additions },
  };
  return { ...run, summaries: await run.launch({ policy: chancy, settings }) };
}

it("writes the same shard from fewer samples", async () => {
  const [whole, stopped] = [await playWith({}, 1), await playWith({ stopEarly: true }, 1)];
  const shard = ({ path }: typeof whole) => readJsonLines(path, "shards/iteration-0000/part-00000.jsonl");
  expect(shard(whole).length).toBeGreaterThan(30);
  expect(shard(stopped)).toEqual(shard(whole));
  expect(stopped.summaries[0]!.samples).toBeLessThan(0.9 * whole.summaries[0]!.samples);
});

it("gives the savings to the unproved, more where a step is proved, up to a cap", async () => {
  expect(frontierShares(70, [0, 1, 9], 30)).toEqual([10, 20, 30]);
  const { query } = await playWith({ stopEarly: true, frontier: true }, 2);
  expect(query("SELECT samples FROM attempts WHERE statement_id = 1 ORDER BY iteration")).toEqual([
    { samples: 32 },
    { samples: 128 },
  ]);
});

it("revisits a hard statement as its proofs leave the window", async () => {
  const { query } = await playWith({ spaceRevisits: true }, 5);
  expect(query("SELECT iteration FROM attempts WHERE statement_id = 16")).toEqual([
    { iteration: 0 },
    { iteration: 3 },
  ]);
});

it("gives the paper's method and its baselines no addition but the scheduling that is set", () => {
  for (const run of [{ preset: "paper" }, { method: "expert-iteration" }, { method: "sampling" }]) {
    expect(configWith({ run }).additions).toEqual(NO_ADDITIONS);
    const { additions } = configWith({ run, additions: { stopEarly: true, frontier: true, refute: true } });
    expect(additions).toEqual({ ...NO_ADDITIONS, stopEarly: true, frontier: true });
  }
});
