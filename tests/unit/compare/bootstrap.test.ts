/** The paired interval, against known distributions and on simulated arms. */
import { expect, it } from "vitest";
import { pairedDifference } from "../../../src/compare/bootstrap.js";
import { points } from "../../../src/compare/wording.js";
import { Random } from "../../../src/core/random.js";

/** Of 100 statements, the first `count` are proved. */
const first = (count: number) => Array.from({ length: 100 }, (_, index) => Number(index < count));

it("has the binomial's quantiles where only statements vary", () => {
  // Of Binomial(100, 0.1), 2.4% lie under 5 and 2.1% over 16.
  const { mean, low, high, mayBeChance } = pairedDifference([first(60)], [first(50)]);
  expect([mean, mayBeChance]).toEqual([0.1, false]);
  expect([0.04, 0.05]).toContain(low);
  expect([0.16, 0.17]).toContain(high);
});

it("does not count a statement again for each seed that repeats it", () => {
  const thrice = (count: number) => [first(count), first(count), first(count)];
  // A resample misses both statements 13% of the time; it would miss six 0.2% of the time.
  expect(pairedDifference(thrice(52), thrice(50))).toMatchObject({ low: 0, mayBeChance: true });
});

it("doubts a lead that one seed made", () => {
  const difference = pairedDifference([first(90), first(50), first(50)], [first(50), first(50), first(50)]);
  expect(difference).toMatchObject({ values: [0.4, 0, 0], low: 0, mayBeChance: true });
});

it("pairs by statement and by seed, so that what both arms share cancels", () => {
  const scores = [first(20), first(80)];
  expect(pairedDifference(scores, scores)).toMatchObject({ mean: 0, low: 0, high: 0, mayBeChance: true });
});

it("finds an arm behind, and gives the same interval each time", () => {
  const interval = () => pairedDifference([first(30), first(35)], [first(50), first(50)]);
  expect(interval().high).toBeLessThan(0);
  expect(interval().mayBeChance).toBe(false);
  expect(interval()).toEqual(interval());
});

/** The share of simulated comparisons whose interval excludes 0. Statements differ in difficulty, and runs in luck. */
function shareFound(lead: number, seeds: number, trials: number): number {
  const random = new Random("coverage", lead, seeds);
  const found = Array.from({ length: trials }, () => {
    const chances = Array.from({ length: 100 }, () => 3 * random.next() - 1);
    const arm = (shift: number) =>
      Array.from({ length: seeds }, () => {
        const luck = 0.1 * (random.next() - 0.5);
        return chances.map((chance) => Number(random.next() < chance + shift + luck));
      });
    return !pairedDifference(arm(lead), arm(0), 400).mayBeChance;
  });
  return found.filter(Boolean).length / trials;
}

it("seldom tells equal arms apart, and mostly finds a real lead", () => {
  expect(shareFound(0, 3, 300)).toBeLessThanOrEqual(0.05);
  expect(shareFound(0, 1, 300)).toBeLessThanOrEqual(0.07);
  expect(shareFound(0.45, 3, 50)).toBeGreaterThan(0.8);
});

it("never prints an end of an interval as 0 unless it is", () => {
  expect([0.018, -0.004, 0.0002, 0].map(points)).toEqual(["+1.8", "−0.4", "+0.02", "0.0"]);
});
