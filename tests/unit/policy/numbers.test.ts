/** The arithmetic of sampling, evaluating and resampling. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { resample } from "../../../src/data/other-trainers.js";
import { tokenSampler } from "../../../src/policy/onnx/token-sampler.js";
import { estimate, passAtK } from "../../../src/reward/pass-at-k.js";
import { proofRow } from "../../support/builtin.js";

it.each([
  [1, 1, [100, 400, 200, 300]],
  [0.5, 1, [33, 534, 133, 300]],
  [1, 0.65, [0, 571, 0, 429]],
  [1, 0.3, [0, 1000, 0, 0]],
  [0, 1, [0, 1000, 0, 0]],
])("draws tokens at temperature %d and top-p %d", (temperature, topP, expected) => {
  const pick = tokenSampler(
    Float32Array.from([0.1, 0.4, 0.2, 0.3], (chance) => Math.log(chance) + 50),
    temperature,
    topP,
  );
  const drawn = Array.from({ length: 1000 }, (_, index) => pick((index + 0.5) / 1000));
  expect([0, 1, 2, 3].map((token) => drawn.filter((one) => one === token).length)).toEqual(expected);
});

it("estimates pass@k as counting subsets does", () => {
  // Of the 10 pairs among 5 samples, 3 hold neither of the 2 correct ones.
  expect([1, 2, 3, 4, 5].map((k) => passAtK({ samples: 5, correct: 2 }, k))).toEqual(
    [0.4, 0.7, 0.9, 1, 1].map((value) => expect.closeTo(value, 12)),
  );
  expect(passAtK({ samples: 5, correct: 0 }, 5)).toBe(0);
});

it("gives Wilson's interval", () => {
  const tallies = Array.from({ length: 10 }, (_, index) => ({ samples: 1, correct: Number(index < 8) }));
  expect(estimate(tallies, 1)).toEqual({
    k: 1,
    passRate: 0.8,
    low: expect.closeTo(0.4902, 4),
    high: expect.closeTo(0.9433, 4),
  });
});

it("resamples each row within one of as often as its weight asks", () => {
  const weights = fc.array(fc.integer({ min: 1, max: 999 }), { minLength: 1, maxLength: 30 });
  const property = fc.property(weights, fc.integer({ min: 1, max: 200 }), fc.nat(), (all, count, seed) => {
    const rows = all.map((weight, index) => proofRow(`${index}`, "", weight / 100));
    const drawn = resample(rows, count, new Random(seed));
    expect(drawn.map(({ weight }) => weight)).toEqual(Array(count).fill(1));
    for (const [index, weight] of all.entries()) {
      const times = drawn.filter(({ statement }) => statement === `${index}`).length;
      expect(Math.abs(times - (count * weight) / all.reduce((a, b) => a + b))).toBeLessThan(1.000001);
    }
  });
  fc.assert(property, { seed: 1 });
});
