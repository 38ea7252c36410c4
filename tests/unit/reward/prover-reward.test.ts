import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { pooledPassRate } from "../../../src/reward/pass-rate.js";
import { finalReward, proverReward } from "../../../src/reward/prover-reward.js";
import { configWith } from "../../support/config.js";

const settings = configWith().reward;
const proof = (length: number, ms = 0, letter = "a") => ({ proof: letter.repeat(length), ms });
const weights = (rows: { weight: number }[]) => rows.map(({ weight }) => weight);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 6));

it("pools samples, not rates", () => {
  expect(
    pooledPassRate([
      { samples: 2, correct: 2 },
      { samples: 30, correct: 6 },
    ]),
  ).toBe(0.25);
  expect(pooledPassRate([])).toBe(0);
});

describe("the prover's reward", () => {
  it("is exp(−0.001 × characters − 0.01 × seconds), shared among distinct proofs", () => {
    const window = [{ samples: 32, correct: 5, proofs: [proof(100, 10_000), proof(950, 5000)] }];
    // e^−0.2 = 0.8187308 and e^−1 = 0.3678794, each halved.
    expect(weights(proverReward(window, settings))).toEqual(near(0.4093654, 0.1839397));
  });

  it("counts characters, lemmas included, and not UTF-16 units", () => {
    const long = { proof: "𝔽".repeat(400), lemmas: ["ℕ".repeat(600)], ms: 0 };
    expect(weights(proverReward([{ samples: 4, correct: 1, proofs: [long] }], settings))).toEqual(
      near(0.3678794),
    );
  });

  it("counts a proof that is found again once, with its first time", () => {
    const window = [0, 90_000].map((ms) => ({ samples: 32, correct: 1, proofs: [proof(1000, ms)] }));
    expect(weights(proverReward(window, settings))).toEqual(near(0.3678794));
  });

  it("needs a pooled pass rate under one half", () => {
    const rewarded = (...correct: number[]) =>
      proverReward(
        correct.map((count) => ({ samples: 32, correct: count, proofs: [proof(1)] })),
        settings,
      ).length;
    expect([rewarded(15), rewarded(16), rewarded(1, 30), rewarded(1, 31)]).toEqual([1, 0, 1, 0]);
  });

  it("gives a statement at most 1 in all, and less to a longer and slower proof", () => {
    const proofs = fc.uniqueArray(fc.record({ proof: fc.string(), ms: fc.nat(200_000) }), {
      selector: (item) => item.proof,
      minLength: 1,
    });
    const property = fc.property(proofs, (found) => {
      const rows = proverReward([{ samples: 1000, correct: found.length, proofs: found }], settings);
      expect(weights(rows).reduce((a, b) => a + b)).toBeLessThanOrEqual(1 + 1e-12);
      for (const a of rows) {
        const worse = rows.filter((b) => b.item.ms >= a.item.ms && b.item.proof.length > a.item.proof.length);
        for (const b of worse) expect(b.weight).toBeLessThan(a.weight);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("the final data", () => {
  const final = (correct: number, isConjecture: boolean, proofs = [proof(500, 99_000)], seed = 0) =>
    finalReward([{ samples: 32, correct, proofs }], isConjecture, settings, new Random(seed));

  it("weighs by length alone, and takes easy dataset statements but no easy conjecture", () => {
    expect(weights(final(32, false))).toEqual(near(0.6065307));
    expect([final(8, true).length, final(9, true).length]).toEqual([1, 0]);
  });

  it("draws 16 distinct proofs by the seed", () => {
    const proofs = Array.from({ length: 30 }, (_, index) => proof(index));
    const lengths = (seed: number) => final(30, false, proofs, seed).map(({ item }) => item.proof.length);
    expect(new Set(lengths(0)).size).toBe(16);
    expect(lengths(0)).toEqual(lengths(0));
    expect(new Set(lengths(0))).not.toEqual(new Set(lengths(1)));
  });
});
