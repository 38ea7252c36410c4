/** Curves, their figures, the table and the plot, against values worked out by hand. */
import { expect, it } from "vitest";
import { bandOf, gapCurves, rateAxis } from "../../../src/compare/bands.js";
import { comparisonOf, type SeedResult } from "../../../src/compare/comparison.js";
import { areaOf, curveOf, finalRate, rateAt, samplesToReach } from "../../../src/compare/curve.js";
import { comparisonSvg } from "../../../src/compare/plot.js";
import type { RunResult } from "../../../src/compare/run-result.js";
import { comparisonText } from "../../../src/compare/table.js";

/** Each iteration is its own samples and the rate at its end. */
const curve = (budget: number, ...iterations: number[][]) =>
  curveOf(
    iterations.map(([samples, cumulativePassRate]) => ({
      samples: samples!,
      cumulativePassRate: cumulativePassRate!,
    })),
    budget,
  );

/** On eight statements, which every arm proves in the same order. Lean takes a second for each iteration. */
function runOf(budget: number, iterations: number[][]): RunResult {
  const own = curve(budget, ...iterations);
  const proved = 8 * finalRate(own);
  return {
    curve: own,
    proved: new Map(
      Array.from({ length: 8 }, (_, index) => [`s${index}`, Math.max(0, Math.min(1, proved - index))]),
    ),
    newlyProved: proved - 8 * iterations[0]![1]!,
    leanSeconds: iterations.length,
  };
}

const seed = (number: number, budget: number, arms: Record<string, number[][]>): SeedResult => ({
  seed: number,
  budget,
  runs: new Map(Object.entries(arms).map(([name, iterations]) => [name, runOf(budget, iterations)])),
});

// prettier-ignore
const SEEDS = [
  seed(0, 400, {
    default: [[100, 0.5], [300, 0.875]],
    paper: [[100, 0.5], [300, 0.75]],
    "expert-iteration": [[100, 0.5], [100, 0.75], [200, 0.75]],
    sampling: [[100, 0.5], [600, 0.75]],
  }),
  seed(1, 200, {
    default: [[100, 0.5], [100, 1]],
    paper: [[100, 0.5], [100, 0.5]],
    "expert-iteration": [[100, 0.5], [200, 1]],
    sampling: [[100, 0.5], [100, 0.625]],
  }),
];

it("cuts a curve at the budget, inside an iteration", () => {
  const cut = curve(200, [100, 0.5], [200, 1], [50, 1]);
  expect(cut.flat()).toEqual([0, 0, 100, 0.5, 200, 0.75]);
  expect([0, 50, 150].map((samples) => rateAt(cut, samples))).toEqual([0, 0.25, 0.625]);
  expect(areaOf(cut)).toBe((25 + 62.5) / 200);
  expect([0, 0.25, 0.75, 0.76].map((rate) => samplesToReach(cut, rate))).toEqual([0, 50, 200, undefined]);
  expect(curve(50, [100, 0.5]).flat()).toEqual([0, 0, 50, 0.25]);
});

it("keeps level the curve of a run that ended early", () => {
  const level = curve(400, [100, 0.5], [0, 0.5]);
  expect(rateAt(level, 100)).toBe(0.5);
  expect(level.at(-1)).toEqual([400, 0.5]);
  expect(areaOf(level)).toBe((25 + 150) / 400);
  expect(samplesToReach(level, 0.5)).toBe(100);
});

it("gives each arm's mean and spread, and times it to the baseline of the same seed", () => {
  const { seeds, budgets, arms } = comparisonOf(SEEDS, 2);
  expect({ seeds, budgets }).toEqual({ seeds: [0, 1], budgets: [400, 200] });
  expect(arms[0]).toMatchObject({
    name: "default",
    passRate: { mean: 0.9375, min: 0.875, max: 1, values: [0.875, 1] },
    area: { values: [(25 + 206.25) / 400, (25 + 75) / 200] },
    toBaseline: {
      values: [
        { samples: 300, shareOfBudget: 0.75, shareOfBaseline: 1.5 },
        { samples: 150, shareOfBudget: 0.75, shareOfBaseline: 0.75 },
      ],
      mean: { samples: 225, shareOfBudget: 0.75, shareOfBaseline: 1.125 },
    },
  });
});

it("gives no mean where a seed misses, and no credit for a rate reached past the budget", () => {
  const [, paper, , sampling] = comparisonOf(SEEDS, 2).arms;
  expect(paper!.toBaseline).toEqual({
    values: [{ samples: 400, shareOfBudget: 1, shareOfBaseline: 2 }, null],
    mean: null,
    meanAbove: { samples: 300, shareOfBudget: 1, shareOfBaseline: 1.5 },
  });
  expect(sampling!.toBaseline!.values).toEqual([null, null]);
});

it("times nothing without the baseline, or where that proved nothing", () => {
  for (const name of ["other", "expert-iteration"]) {
    const comparison = comparisonOf([seed(0, 10, { [name]: [[10, 0]] })], 1);
    expect(comparison.arms[0]!.toBaseline).toBeUndefined();
    expect(comparisonText(comparison)).not.toContain("reach");
    expect(comparisonSvg(comparison)).not.toContain("NaN");
  }
});

it("writes a table that owns up to misses and to missing seeds", () => {
  const lines = comparisonText(comparisonOf(SEEDS, 3)).split("\n");
  expect(lines.slice(0, -2).map((line) => line.trim().replaceAll(/ {2,}/g, " | "))).toEqual([
    "arm | pass rate | min–max | difference (95% interval) | newly proved | area | min–max | Lean CPU",
    expect.stringMatching(
      /^default . 93.8% . 87.5%–100.0% . \+18.8 \(0.0 to \+\d\d.\d\) . 3.5 . 53.9% . 50.0%–57.8% . 2 s$/,
    ),
    expect.stringMatching(
      /^paper . 62.5% . 50.0%–75.0% . −12.5 \(−\d\d.\d to 0.0\) . 1.0 . 45.3% . 37.5%–53.1% . 2 s$/,
    ),
    "expert-iteration | 75.0% | 75.0%–75.0% | control | 2.0 | 51.6% | 43.8%–59.4% | 2.5 s",
    "sampling | 62.5% | 62.5%–62.5% | −12.5 (−37.5 to 0.0) | 1.0 | 44.5% | 40.6%–48.4% | 2 s",
    "",
    "To reach the final pass rate of expert-iteration:",
    "arm | reached | samples | of budget | of control's",
    "default | 2 of 2 | 225 | 75.0% | 112.5%",
    "paper | 1 of 2 | > 300 | > 100.0% | > 150.0%",
    "expert-iteration | 2 of 2 | 200 | 75.0% | 100.0%",
    "sampling | 0 of 2 | not reached",
    "",
    "default is ahead of expert-iteration, but that may be chance: the interval holds 0.",
    "paper is behind expert-iteration, but that may be chance: the interval holds 0.",
    "sampling is behind expert-iteration, but that may be chance: the interval holds 0.",
    "",
    "Means over 2 of 3 seeds, at a budget of 200 to 400 samples.",
  ]);
  expect(comparisonText(comparisonOf([], 3))).toBe("No seed has finished.");
});

// prettier-ignore
const CONTROLLED = { default: [[100, 0.25], [100, 1]], "no-conjectures": [[100, 0.25], [100, 0.375]], "expert-iteration": [[200, 0.25]] };

it("measures against no-conjectures, and still gives expert iteration's figures", () => {
  const comparison = comparisonOf([seed(0, 200, CONTROLLED)], 1);
  expect(comparison).toMatchObject({ control: "no-conjectures", statements: 8 });
  expect(comparison.arms[0]).toMatchObject({
    difference: { mean: 0.625, mayBeChance: true },
    toControl: { mean: { samples: expect.closeTo(100 + 100 / 6) } },
    toBaseline: { mean: { samples: 100 } },
  });
  const text = comparisonText(comparison);
  expect(text).toContain(
    "default is ahead of no-conjectures, but that may be chance: too few statements differ.",
  );
  const wider = comparisonOf([seed(0, 200, { ...CONTROLLED, "no-conjectures": [[200, 0.25]] })], 1);
  expect(comparisonText(wider)).toContain("default is ahead of no-conjectures, and the interval excludes 0.");
  expect(text).toContain("With one seed");
});

it("pairs held-out statements by id, and leaves out one that a run lacks", () => {
  const result = seed(0, 200, {
    default: CONTROLLED.default,
    "no-conjectures": CONTROLLED["no-conjectures"],
  });
  const heldOut = (scores: object) => ({ k: 8, iterations: 2, passAtK: new Map(Object.entries(scores)) });
  result.runs.get("default")!.heldOut = heldOut({ a: 1, b: 0, lost: 1 });
  result.runs.get("no-conjectures")!.heldOut = heldOut({ b: 0, a: 1 });
  const comparison = comparisonOf([result], 1);
  expect(comparison.arms[0]!.heldOut).toMatchObject({
    statements: 2,
    passAtK: { mean: 0.5 },
    difference: { low: 0, high: 0 },
  });
  expect(comparisonText(comparison)).toContain(
    "On held-out statements, default is level with no-conjectures.",
  );
});

it("takes a gap wherever either curve bends", () => {
  const [gap] = gapCurves([curve(200, [100, 0.5], [100, 1])], [curve(200, [50, 0.5])]);
  expect(gap!.join(" ")).toBe("0,0 50,-0.25 100,0 200,0.5");
});

it("bends a band wherever one of its seeds does", () => {
  const band = bandOf([curve(200, [100, 0.5], [100, 1]), curve(400, [50, 0.5])], 200);
  expect(band.map(([samples, { min, mean, max }]) => [samples, min, mean, max].join(" "))).toEqual([
    "0 0 0 0",
    "50 0.25 0.375 0.5",
    "100 0.5 0.5 0.5",
    "200 0.5 0.75 1",
  ]);
});

it("spends the axis on what happens after the first iteration", () => {
  const curves = [curve(400, [100, 0.816], [300, 0.856]), curve(400, [100, 0.82], [300, 0.85])];
  expect(rateAxis(curves, 400)).toMatchObject({ max: 0.86 });
  expect(rateAxis(curves, 400).min).toBeGreaterThanOrEqual(0.81);
  expect(rateAxis([curve(400, [10, 0], [390, 1])], 400)).toEqual({ min: 0, max: 1, interval: 0.1 });
});

it("draws a band and a name for each arm, in a file that needs nothing else", () => {
  const svg = comparisonSvg(comparisonOf(SEEDS, 2));
  // Each arm but the control has a second band, for its difference.
  expect(svg.match(/<polygon/g)).toHaveLength(4 + 3);
  for (const label of ["default (93.8%)", "expert-iteration (75.0%)"])
    expect(svg).toContain(`>${label}</text>`);
  expect(svg).not.toMatch(/NaN|href=|<script/);
});
