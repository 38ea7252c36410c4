/** The formulas and the archive, against values worked out by hand. */
import { expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { Archive } from "../../../src/formalize/archive.js";
import type { Candidate } from "../../../src/formalize/candidates.js";
import { figuresOf, gini, topTenthShare } from "../../../src/formalize/figures.js";
import { drawIndex, parentWeights } from "../../../src/formalize/parents.js";

const candidate = (statement: string, label: Candidate["label"], origin: Candidate["origin"] = "full") => ({
  statement,
  label,
  origin,
});
const names = ({ islands }: Archive) =>
  islands.map((island) => island.map(({ candidate }) => candidate.statement));
const archiveWith = (settings = {}) =>
  new Archive({ islands: 2, capacity: 40, migrationShare: 0.1, ...settings });

it.each([
  // Median 1.5 and MAD 0.5, so z = ±1: σ(10) = 0.9999546, and 1 + 1.05 × 2 = 3.1.
  { scores: [2, 2, 1, 1], uses: [0, 2, 0, 0], weights: [0.9999546, 0.322566, 0.0000454, 0.0000454] },
  // Median 1 and MAD 0: σ(0) = 0.5 at the median and 1 above it; 0.5 / 2.05 = 0.2439024.
  { scores: [2, 1, 1], uses: [0, 0, 1], weights: [1, 0.5, 0.2439024] },
  // Median 2 and MAD 0: z = −10⁶ below it; 0.5 / 5.2 = 0.0961538.
  { scores: [2, 2, 1], uses: [0, 4, 0], weights: [0.5, 0.0961538, 0] },
])("weighs parents with the scores $scores", ({ scores, uses, weights }) => {
  const island = scores.map((score, index) => ({ score, uses: uses[index]! }));
  expect(parentWeights(island)).toEqual(weights.map((weight) => expect.closeTo(weight, 6)));
});

it("draws in proportion to the weights", () => {
  const random = new Random("draws");
  const counts = [0, 0, 0, 0];
  for (let draw = 0; draw < 20_000; draw++) counts[drawIndex([1, 0, 0.6, 0.4], random)]!++;
  expect(counts[1]).toBe(0);
  expect(counts.map((count) => count / 20_000)).toEqual(
    [0.5, 0, 0.3, 0.2].map((p) => expect.closeTo(p, 1.7)),
  );
});

it("measures how unevenly the statements are spread", () => {
  // The pairs of 0, 1, 2, 5 differ by 1, 2, 5, 1, 4, 3: 2 × 16 / (2 × 4 × 8).
  expect(gini([2, 0, 5, 1])).toBeCloseTo(0.5, 6);
  // Four pairs differ by 7: 2 × 28 / (2 × 5 × 7).
  expect(gini([0, 0, 7, 0, 0])).toBeCloseTo(0.8, 6);
  expect([gini([3, 3, 3]), gini([0, 0]), topTenthShare([0, 0])]).toEqual([0, 0, 0]);
  // A tenth of 10 is the 10 of 1 + … + 10 = 55; a tenth of 11 is rounded up to 11 and 10, of 66.
  const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);
  expect([topTenthShare(upTo(10)), topTenthShare(upTo(11))]).toEqual([10 / 55, 21 / 66]);
});

it("counts a hit for each problem, and only an acceptance as semantic", () => {
  const labels: Candidate["label"][][] = [
    ["accepted", "accepted", "rejected"],
    ["unreadable"],
    [],
    ["accepted"],
  ];
  const results = labels.map((some, index) => ({
    problem: { id: `${index}`, header: "", text: "" },
    search: { candidates: some.map((label) => candidate("", label)), calls: ["seed", "diff"] },
    judgeCalls: some.length,
  }));
  const { search, control, judgeCalls } = figuresOf(results, 2);
  // The pairs of 2, 0, 0, 1 differ by 2, 2, 1, 0, 1, 1: 2 × 7 / (2 × 4 × 3).
  expect(search).toMatchObject({ compileHit: 0.75, semanticHit: 0.5, gini: expect.closeTo(7 / 12, 6) });
  expect(search).toMatchObject({ topTenthShare: 2 / 3, compiled: 5, accepted: 3, unreadable: 1, calls: 8 });
  expect([control, judgeCalls]).toEqual([undefined, 5]);
});

it("deals seeds over the islands, and at capacity drops the most used of the rejected", () => {
  const archive = archiveWith({ capacity: 4 });
  for (const name of "ab") archive.add(candidate(name, "accepted", "seed"));
  for (const name of "cd") archive.add(candidate(name, "rejected", "seed"));
  const [first] = archive.islands;
  first![0]!.uses = 9;
  first![1]!.uses = 1;
  archive.add(candidate("e", "unreadable"), first);
  expect(names(archive)).toEqual([[..."ae"], [..."bd"]]);
});

it("counts each use of a parent, and passes over an empty island", () => {
  const archive = archiveWith();
  archive.add(candidate("a", "rejected"));
  const random = new Random("parents");
  const uses = Array.from({ length: 8 }, () => archive.chooseParent(random).parent.uses);
  expect(uses).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});

it("draws an inspiration from the two best and four others, never the parent", () => {
  const archive = archiveWith({ islands: 1 });
  for (const name of "abcdefgh") archive.add(candidate(name, "rejected"));
  for (const name of "PXY") archive.add(candidate(name, "accepted"));
  const island = archive.islands[0]!;
  const random = new Random("inspirations");
  const drawn = Array.from(
    { length: 6000 },
    () => archive.chooseInspiration(island[8]!, island, random)!.candidate.statement,
  );
  const shares = [..."PXYah"].map((name) => drawn.filter((other) => other === name).length / 6000);
  // A best one is always among the six; another is there half of the time.
  expect(shares).toEqual([0, 1 / 6, 1 / 6, 1 / 12, 1 / 12].map((share) => expect.closeTo(share, 1.5)));
  expect(shares[0]).toBe(0);
});

it("moves a tenth of the children, and neither a seed nor an island's best", () => {
  for (let seed = 0; seed < 50; seed++) {
    const archive = archiveWith();
    const [first, second] = archive.islands;
    for (let index = 0; index < 5; index++) archive.add(candidate("seed", "rejected", "seed"), first);
    for (let index = 0; index < 29; index++) archive.add(candidate("child", "rejected"), first);
    archive.add(candidate("best", "accepted"), first);
    archive.add(candidate("alone", "rejected"), second);
    archive.migrate(new Random(seed));
    expect(names(archive)[1]).toEqual(["alone", "child", "child", "child"]);
    expect(first).toHaveLength(32);
  }
});
