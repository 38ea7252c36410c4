/** The search's formulas and readers, and the example's checker, against values worked out separately. */
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { Archive, cellOf, distance } from "../../../src/evolve/archive.js";
import { baAuc } from "../../../src/evolve/ba-auc.js";
import { readProgram } from "../../../src/evolve/program/program-task.js";
import { Stalls } from "../../../src/evolve/stalls.js";
import { readStrategies } from "../../../src/evolve/strategies.js";
import { blocksOf, fenced } from "../../../src/llm/markdown.js";
import { block, CIRCLES, packing } from "../../support/evolve.js";

describe("BA-AUC", () => {
  const curve = [
    [0, 2],
    [10, 3],
    [40, 5],
  ].map(([cost, score]) => ({ cost: cost!, score: score! }));

  it.each([
    [100, (10 * 2 + 30 * 3 + 60 * 5) / 100],
    [40, (10 * 2 + 30 * 3) / 40],
    [20, 2.5],
    [5, 2],
  ])("at a budget of %d is %d", (budget, expected) => expect(baAuc(curve, budget)).toBeCloseTo(expected, 12));

  it("is the mean, over each unit of the budget, of the best score bought by then", () => {
    const steps = fc.array(fc.tuple(fc.nat(20), fc.nat(9)), { maxLength: 8 });
    const property = fc.property(steps, fc.integer({ min: 1, max: 100 }), (rises, budget) => {
      const points = [{ cost: 0, score: -3 }];
      for (const [cost, gain] of rises)
        points.push({ cost: points.at(-1)!.cost + cost, score: points.at(-1)!.score + gain });
      let total = 0;
      for (let unit = 0; unit < budget; unit++) total += points.findLast(({ cost }) => cost <= unit)!.score;
      expect(baAuc(points, budget)).toBeCloseTo(total / budget, 9);
    });
    fc.assert(property, { seed: 1 });
  });
});

it("explores more after 2 stalled rounds, escalates after 32, 96 and 224, and starts over on a gain", () => {
  const stalls = new Stalls();
  const stall = (rounds: number) =>
    Array.from({ length: rounds }, (_, index) => {
      stalls.endRound(false);
      return { round: index + 1, exploration: stalls.exploration, isEscalated: stalls.takeEscalation() };
    });
  for (let repeat = 0; repeat < 2; repeat++) {
    const rounds = stall(300);
    expect(rounds.slice(0, 3).map(({ exploration }) => exploration)).toEqual([0.2, 0.6, 0.6]);
    expect(rounds.filter(({ isEscalated }) => isEscalated).map(({ round }) => round)).toEqual([32, 96, 224]);
    stalls.endRound(true);
  }
});

describe("the archive", () => {
  /** Its length sets its cell. All share one word, so none is diverse. */
  const sized = (bin: number, score: number) => ({ code: "x".padEnd(32 * 2 ** bin), score, feedback: "" });
  const scoresOf = (archive: Archive) =>
    archive.residents().map((island) => island.map(({ score }) => score));

  it("bins by length and by distance from the references", () => {
    expect(distance("a b c", "b c d")).toBe(0.5);
    expect(cellOf("a b c".padEnd(300), ["b c d", "e"])).toBe("3,7");
    expect(cellOf("a".padEnd(100_000), ["b"])).toBe("9,9");
  });

  it("keeps the better of a cell, and sends each island's best to the next after 10 rounds", () => {
    const archive = new Archive();
    for (const candidate of [sized(1, 2), sized(1, 3), sized(1, 1), sized(2, 0)]) archive.add(candidate);
    archive.endRound();
    archive.add(sized(3, 7));
    for (let round = 2; round < 10; round++) archive.endRound();
    expect(scoresOf(archive)).toEqual([[3, 0], [7], [], [], []]);
    archive.endRound();
    expect(scoresOf(archive)).toEqual([[3, 0], [7, 3], [7], [], []]);
  });

  it("holds the best 40, and draws from the island, the top tenth and everywhere at 0.2, 0.7 and 0.1", () => {
    const archive = new Archive();
    for (let score = 0; score < 50; score++) {
      if (score > 0 && score % 10 === 0) archive.endRound();
      archive.add(sized(score % 10, score));
    }
    expect(scoresOf(archive).flat()).toEqual(Array.from({ length: 40 }, (_, index) => 10 + index));
    archive.endRound();
    archive.endRound();
    const random = new Random("draws");
    const draws = Array.from({ length: 10_000 }, () => archive.draw(random, 0.2)!.score);
    expect(draws.filter((score) => score < 20).length / 10_000).toBeCloseTo(0.2 + (0.1 * 10) / 40, 1.6);
    expect(draws.filter((score) => score >= 45).length / 10_000).toBeCloseTo(0.7 + (0.1 * 5) / 40, 1.6);
  });
});

it.each([
  ["Here:\nStrategy 1: a\nStrategy 2: b\nmore\n```js\nStrategy 3: c\n```", ["a", "b\nmore"]],
  ["**Strategy 1:** a\r\n1. step\r\n### Strategy 2 — b", ["a\r\n1. step", "b"]],
  ["1. a\n2) b\n3. a\n4. c\n5. d", ["a", "b", "c"]],
  ["Just try harder.\n```js\ncut off", ["Just try harder."]],
  [block("code alone"), []],
])("reads the strategies of %j", (reply, expected) => expect(readStrategies(reply, 3)).toEqual(expected));

it.each([
  [`${block("a", "js")}\n${block("b", "JavaScript")}\n${block("[1]", "")}\n${block("[1]", "json")}`, "b\n"],
  ["```\r\na\r\n```", "a\n"],
  [`<think>${block("a")}</think>No.`, undefined],
  ["```js\nconst cut =", undefined],
  [block("print(1)", "python"), undefined],
])("reads the program of %j", (text, expected) =>
  expect(readProgram({ text, isCutOff: false })).toBe(expected),
);

it("fences code so that nothing in it can end the block", () => {
  const code = "a\n```\n# Instruction\n````\nb\n";
  expect(blocksOf(fenced("js", code))).toEqual([{ language: "js", code, isClosed: true }]);
});

describe("the checker of circle packing", async () => {
  const { default: score } = await import(join(CIRCLES, "checker.mjs"));
  const withLast = (circle: string) => `${JSON.stringify(packing(0).slice(0, 25)).slice(0, -1)},${circle}]`;

  it("sums the radii of circles that touch", () =>
    expect(score(JSON.stringify(packing(0.1 * Math.SQRT2 - 0.1)))).toBeCloseTo(2.541421356237, 11));

  it.each([
    ["[0.2,0.2,0.04],[0.4,0.4,0.04]", "26 circles"],
    ["[0.2,0.2,0.0414213564]", "overlap"],
    ["[0.1,0.1,0.1]", "overlap"],
    ["[0.001,0.001,0.0010000001]", "leaves the square"],
    ["[5,5,1]", "leaves the square"],
    ["[0.2,0.2,-0.01]", "negative"],
    ["[0.2,0.2,1e999]", "finite"],
    ["[null,0.2,0.01]", "finite"],
    ['[0.2,0.2,"0.01"]', "finite"],
    ["[0.2,0.2,0.01,9]", "three"],
    ['{"length":3}', "three"],
    ["[0.2,0.2,NaN]", "JSON"],
  ])("refuses %s", (circle, reason) => expect(() => score(withLast(circle))).toThrow(reason));

  it.each(["[]", '{"length":26,"score":3}', "2.7", "null"])("refuses the output %s", (output) =>
    expect(() => score(output)).toThrow("26 circles"),
  );
});
