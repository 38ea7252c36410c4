/** Conjectures that aim at what is unsolved, and their reuse, on real Lean. */
import { expect, it } from "vitest";
import { openGoalOf } from "../../../../src/lean/open-goal.js";
import { selfContained } from "../../../../src/sampling/sampler.js";
import { readRating } from "../../../../src/selfplay/additions/guide/guide-model.js";
import { parseLines, readJsonLines, stp } from "../../../support/files.js";
import { check, openTestVerifier } from "../../../support/lean.js";
import { scriptedRun } from "../../../support/scripted.js";
import { startOpenAi } from "../../../support/stand-in-openai.js";
import { cycle, runScript, theorem } from "./support.js";

const TARGET = ": ∀ n : Nat, n < 2 ^ n";
const rarely = (proof: string) => [proof, ...cycle([" fail"], 7)];

/** The exported proofs, each checked again by a process that knows nothing of the run. */
async function exportedProofs(folder: string) {
  await stp(folder, "export --run run --proofs --out proofs");
  const verdicts = parseLines((await stp(folder, "verify proofs/part-00000.jsonl")).stdout);
  return readJsonLines(folder, "proofs/part-00000.jsonl").map((row, index) => ({
    ...row,
    ok: verdicts[index].ok,
  }));
}

it("proves the goal that a failed proof left open, and finishes that proof with it", async () => {
  const { summaries, folder } = await runScript({
    dataset: { target: TARGET },
    proofs: (statement) => [
      statement.includes("open_goal") ? " omega" : "\n  intro n\n  induction n\n  · decide\n  rfl",
    ],
    settings: { run: { iterations: 3 }, additions: { harvest: true } },
  });
  expect(summaries.map(({ proved, funnel }) => [proved, funnel.rewarded])).toEqual([
    [0, 0],
    [0, 0],
    [1, 0],
  ]);
  expect(await exportedProofs(folder)).toMatchObject([
    {
      ok: true,
      proof: expect.stringContaining("· decide\n  (apply lemma_2"),
      lemmas: [expect.stringContaining("omega")],
    },
  ]);
});

it("finishes a proof whose open goal repeats a proved statement", async () => {
  const { summaries, folder } = await runScript({
    dataset: { target: ": True ∧ 2 + 3 = 5", known: ": (2 + 3 = 5)" },
    proofs: (statement) => [statement.includes("known") ? " rfl" : "\n  refine ⟨trivial, ?_⟩\n  fail"],
    settings: { run: { iterations: 3 }, additions: { harvest: true, screen: true } },
  });
  expect(summaries.map(({ proved }) => proved)).toEqual([1, 1, 2]);
  expect((await exportedProofs(folder)).map(({ ok }) => ok)).toEqual([true, true]);
});

it("harvests nothing where no step was taken, or several goals are left", async () => {
  const statement = theorem("t", "(a : Nat) :\n    a = 1 ∧ a = 2");
  const proofs = ["\n  rfl", "\n  constructor\n  rfl", "\n  refine ⟨?_, ?_⟩", "\n  have : a = a := rfl"];
  const verdicts = await check(await openTestVerifier(), "", statement, ...proofs);
  expect(
    verdicts.map(({ message }, index) => openGoalOf(statement, proofs[index]!, message)?.statement),
  ).toEqual([
    ...Array(3).fill(undefined),
    "theorem open_goal (a : Nat) (this : a = a) : a = 1 ∧ a = 2 := by",
  ]);
});

it("rewards an easier conjecture, offers it as a lemma, and exports a proof that stands alone", async () => {
  const { shard, folder } = await runScript({
    dataset: { target: TARGET },
    easier: [theorem("step", "(n : Nat) : n + 1 ≤ 2 ^ n")],
    proofs: (statement, [helper]) =>
      statement.includes("step") ? rarely(" exact Nat.lt_two_pow_self") : [` exact fun n => ${helper} n`],
    settings: { run: { iterations: 3 }, additions: { easier: true, reuseLemmas: true } },
  });
  expect(shard(1).find(({ role }) => role === "conjecturer")).toMatchObject({
    prompt: expect.stringMatching(/<hard theorem>\ntheorem target.*\n<\/hard theorem>\n<easy theorem>$/),
    target: expect.stringMatching(/theorem step.*\n<\/easy theorem>/),
  });
  expect(await exportedProofs(folder)).toMatchObject([
    { ok: true, lemmas: ["theorem lemma_2 (n : Nat) : n + 1 ≤ 2 ^ n := by exact Nat.lt_two_pow_self"] },
  ]);
});

it("adds only the helpers that a proof names outside its comments", () => {
  const offered = ["lemma_1", "lemma_12"].map((name) => ({
    name,
    theorem: `theorem ${name} : True := trivial`,
  }));
  expect(selfContained({ proof: " exact lemma_12 -- lemma_1" }, offered).lemmas).toEqual([
    offered[1]!.theorem,
  ]);
  expect(selfContained({ proof: " exact lemma_123" }, offered).lemmas).toBeUndefined();
});

async function conjecturerWeights(additions: object, guide = {}) {
  const { shard } = await runScript({
    dataset: { seed: ": 1 = 1", small: "(n : Nat) : n < 3", wide: "(x : Int) : x = 1 ∨ x = 2" },
    harder: [
      theorem("plain", "(n : Nat) : n < n + 3"),
      theorem("bloated", "(x : Int) : x = 1 ∨ x = 2 ∨ x = 3 ∨ x = x"),
    ],
    proofs: () => rarely(" omega"),
    settings: { run: { iterations: 2 }, additions, guide },
  });
  const rows = shard(1).filter(({ role }) => role === "conjecturer");
  return Object.fromEntries(rows.map(({ statement, weight }) => [statement.split(" ")[1], weight]));
}

it("moves weight from a bloated conjecture to a plain one, and keeps the total", async () => {
  expect(await conjecturerWeights({})).toEqual({ plain: 1, bloated: 1 });
  const { plain, bloated } = await conjecturerWeights({ guide: true });
  expect(plain).toBeGreaterThan(2 * bloated);
  expect(plain + bloated).toBeCloseTo(2);
});

it("takes a guide model's word over its own", async () => {
  const server = await startOpenAi();
  server.sample = ({ body }) =>
    `**Relevance:** ${JSON.stringify(body).includes("bloated") ? 3 : 1}\nComplexity: 0`;
  const { plain, bloated } = await conjecturerWeights({ guide: true }, { model: "judge", url: server.url });
  expect([plain, bloated]).toEqual([expect.closeTo(0.5), expect.closeTo(1.5)]);
});

it("says so if a guide model is named but the addition is off", async () => {
  const { launch, warnings } = scriptedRun();
  await launch({ settings: { guide: { model: "judge" } } });
  expect(warnings).toContain("guide.model is not used, since additions.guide is off");
});

it("keeps the weights if the guide finds no conjecture relevant", async () => {
  const server = await startOpenAi();
  server.sample = () => "Relevance: 0\nComplexity: 0";
  const weights = await conjecturerWeights({ guide: true }, { model: "judge", url: server.url });
  expect(weights).toEqual({ plain: 1, bloated: 1 });
});

it("reads a rating from the answer alone, and none from junk", () => {
  expect(readRating("<think>Relevance: 1</think>Relevance: 5\nComplexity: 1")).toBeCloseTo(2 / 3);
  expect(readRating("Relevance: 5\nComplexity: 4")).toBe(0);
  for (const junk of ["", "Relevance: 5", "Relevance: 50\nComplexity: 0"])
    expect(readRating(junk)).toBeUndefined();
});
