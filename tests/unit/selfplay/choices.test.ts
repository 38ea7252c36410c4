/** Which statements and seeds an iteration takes. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { scheduleStatements } from "../../../src/selfplay/steps/schedule.js";
import { capLemmas } from "../../../src/selfplay/steps/seeds.js";
import { configWith } from "../../support/config.js";

const dataset = (count: number, bestPassRate: number) =>
  Array.from({ length: count }, (_, statementId) => ({
    statementId,
    bestPassRate,
    lastTried: -1,
    attempts: 0,
  }));

it("tries the unproved, the hard, and one in twenty of the rest", () => {
  const schedule = (bestPassRate: number) =>
    scheduleStatements(dataset(4000, bestPassRate), configWith({ run: { preset: "paper" } }), 1);
  expect([schedule(0).unproved.length, schedule(0).revisited.length]).toEqual([4000, 0]);
  expect([schedule(0.34).unproved.length, schedule(0.34).revisited.length]).toEqual([0, 4000]);
  // 200 are expected, with a standard deviation of 14.
  expect(Math.abs(schedule(0.35).revisited.length - 200)).toBeLessThan(45);
});

it("gives every statement its turn under a cap, in an order that the seed decides", () => {
  const rotation = (seed: number) => {
    const all = dataset(12, 0);
    return [0, 1, 2].flatMap((iteration) => {
      const { unproved } = scheduleStatements(
        all,
        configWith({ dataset: { perIteration: 4 }, run: { seed } }),
        iteration,
      );
      for (const id of unproved) all[id]!.lastTried = iteration;
      return unproved;
    });
  };
  expect(new Set(rotation(0)).size).toBe(12);
  expect(rotation(0)).toEqual(rotation(0));
  expect(rotation(0)).not.toEqual(rotation(1));
});

it("caps a lemma at a tenth of the seeds that remain", () => {
  const seeds = [...Array(50).fill("popular"), ...Array(18).fill("trivial")].map((lemma) => ({ lemma }));
  expect(capLemmas(seeds, 0.1).filter(({ lemma }) => lemma === "popular")).toHaveLength(2);

  const lemmas = fc.array(fc.constantFrom("a", "a", "a", "b", "c", "d", "trivial"), {
    maxLength: 200,
    size: "max",
  });
  const property = fc.property(lemmas, (names) => {
    const kept = capLemmas(
      names.map((lemma) => ({ lemma })),
      0.1,
    ).map(({ lemma }) => lemma);
    expect(new Set(kept)).toEqual(new Set(names));
    for (const name of "abcd")
      expect(kept.filter((lemma) => lemma === name).length).toBeLessThanOrEqual(
        Math.max(1, kept.length / 10),
      );
  });
  fc.assert(property, { seed: 1 });
});
