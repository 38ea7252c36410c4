import fc from "fast-check";
import * as ort from "onnxruntime-node";
import { describe, expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { onnxSearch, plainSearch } from "../../../src/reward/nearest.js";
import { BLOCK_ROWS } from "../../../src/reward/vectors.js";
import { matchToTargets, type Target } from "../../../src/reward/wasserstein.js";

/** The method as it is written, in double precision. */
function oneAtATime(conjectures: Float32Array[], targets: Target[]) {
  const total = targets.reduce((sum, { weight }) => sum + weight, 0);
  const all = conjectures.map((vector) => ({ vector, gifts: 0 }));
  const weightOf = ({ gifts }: { gifts: number }) => (gifts * all.length) / total;
  for (const target of targets) {
    const cosine = (vector: Float32Array) =>
      vector.reduce((sum, value, index) => sum + value * target.vector[index]!, 0) / Math.hypot(...vector);
    const open = all.filter((one) => weightOf(one) <= 3).map((one) => ({ one, cosine: cosine(one.vector) }));
    for (const { one } of open.sort((a, b) => b.cosine - a.cosine).slice(0, target.weight)) one.gifts++;
  }
  return all.map(weightOf);
}

describe.each([
  ["ONNX Runtime", (fixed: Float32Array, dimensions: number) => onnxSearch(ort, fixed, dimensions)],
  ["a plain loop", plainSearch],
])("Wasserstein re-weighting on %s", (_, open) => {
  const match = (conjectures: Float32Array[], unproved: Target[]) =>
    matchToTargets(conjectures, unproved, 3, { open });

  const vectors = (...rows: number[][]) => rows.map((row) => Float32Array.from(row));
  const targets = (weight: number, ...rows: number[][]) =>
    vectors(...rows).map((vector) => ({ vector, weight }));

  it("gives 4/3 and 2/3 where two of three statements are nearest the first conjecture", async () => {
    expect(await match(vectors([1, 0], [0, 1]), targets(1, [9, 1], [1, 9], [3, 2]))).toEqual([4 / 3, 2 / 3]);
  });

  it("goes by cosine, not by length", async () => {
    expect(await match(vectors([100, 100], [0.1, 0]), targets(1, [1, 0]))).toEqual([0, 2]);
  });

  it("gives to as many conjectures as a statement weighs", async () => {
    const unproved = [...targets(2, [1, 0]), ...targets(1, [1, 0])];
    expect(await match(vectors([-1, 0], [1, 1], [1, 0]), unproved)).toEqual([0, 1, 2]);
  });

  it("closes a conjecture once it passes the cap, even if all the others point away", async () => {
    const conjectures = vectors([1, 0], [-1, 0], [-1, 0.1], [-1, 0], [-1, 0]);
    expect(await match(conjectures, targets(1, ...Array(5).fill([1, 0])))).toEqual([4, 0, 1, 0, 0]);
  });

  it("gives nothing when nothing is unproved", async () => {
    expect(await match(vectors([1]), [])).toEqual([0]);
  });

  it("hands out n in all, and passes the cap by at most one gift", async () => {
    const rows = fc.array(fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 3, maxLength: 3 }), {
      minLength: 1,
      maxLength: 40,
      size: "max",
    });
    const property = fc.asyncProperty(rows, rows, async (conjectures, unproved) => {
      const weights = await match(vectors(...conjectures), targets(1, ...unproved));
      expect(weights.reduce((a, b) => a + b)).toBeCloseTo(conjectures.length, 9);
      expect(Math.max(...weights)).toBeLessThanOrEqual(3 + conjectures.length / unproved.length + 1e-9);
    });
    await fc.assert(property, { seed: 1 });
  });

  it("equals one target at a time over several blocks, where conjectures close inside a block", async () => {
    const random = new Random("blocks");
    const vector = () =>
      Float32Array.from({ length: 19 }, (_, index) => random.next() - (index < 3 ? 0 : 0.5));
    const conjectures = Array.from({ length: 301 }, vector);
    // Equal vectors must tie exactly, wherever they fall in the runtime's tiles.
    conjectures.fill(conjectures[0]!, 290);
    const unproved = Array.from({ length: 2 * BLOCK_ROWS + 7 }, () => ({
      vector: vector(),
      weight: 1 + random.below(3),
    }));
    const expected = oneAtATime(conjectures, unproved);
    expect(expected.filter((weight) => weight > 3).length).toBeGreaterThan(5);
    expect(await match(conjectures, unproved)).toEqual(expected);
  });

  it("fills equal conjectures in order, further down than a block first looks", async () => {
    const same = (count: number) => vectors(...Array(count).fill([1, 2]));
    const unproved = same(400).map((vector) => ({ vector, weight: 1 }));
    expect(await match(same(400), unproved)).toEqual([...Array(100).fill(4), ...Array(300).fill(0)]);
  });

  it("ends when all have closed", async () => {
    expect(await matchToTargets(vectors([1], [2]), targets(1, [1], [1], [1], [1]), 0.1, { open })).toEqual([
      0.5, 0.5,
    ]);
  });

  it("refuses vectors of two lengths", async () => {
    await expect(match(vectors([1, 0]), targets(1, [1, 0, 0]))).rejects.toThrow("of 2 and of 3 dimensions");
  });
});
