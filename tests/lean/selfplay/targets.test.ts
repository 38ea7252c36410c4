/** Rule 2, on real Lean: the final Lean text of a training target is the text that was accepted. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { declarationsOf } from "../../../src/core/theorem.js";
import type { Verifier } from "../../../src/core/verifier.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { cutIdleTails } from "../../../src/sampling/cut-idle-tails.js";
import { withRun } from "../../../src/store/run-folder.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { exported } from "../../support/export.js";
import { jsonLines, readJsonLines, stp, temporaryFile } from "../../support/files.js";
import { block, servedRun } from "../../support/served.js";

let verifier: Verifier;
beforeAll(async () => void (verifier = await openVerifier(configWith({ verify: { workers: 1 } }), quiet)));
afterAll(() => verifier.close());

const statementOf = (n: number) => `theorem t${n} (a : Nat) : a ≤ a + ${n} := by`;
const datasetOf = (count: number) => ({
  files: [
    temporaryFile(
      "set.jsonl",
      jsonLines(Array.from({ length: count }, (_, n) => ({ statement: statementOf(n) }))),
    ),
  ],
});
/** As a trainer's reader would find it, with none of our code. */
const finalCode = (target: string) =>
  target.slice(target.lastIndexOf("```lean4\n") + 9, target.lastIndexOf("\n```"));
const WRONG = block("fail");

it("holds over generated replies", async () => {
  const parts = fc.record({
    thinking: fc.constantFrom(
      "",
      "<think>Try omega.</think>\n",
      `<think>\n${block("theorem sketch : False := sorry")}\n</think>\n\n`,
    ),
    plan: fc.constantFrom(
      "",
      "A plan.\n",
      "First:\n```lean4\nexample : True := by\n  sorry\n\nNow in full.\n\n",
    ),
    before: fc.constantFrom(
      "",
      "open Nat\n\n",
      "def own# := 1\n\n",
      "theorem step# : 1 = 1 := rfl\n\n",
      "axiom cheat : False\n\n",
      "#eval 1\n\n",
    ),
    stated: fc.constantFrom("ours", "ours", "ours", "renamed", "changed"),
    tactics: fc.constantFrom(
      " omega",
      "\n  omega",
      "\n  omega\n  <;> simp\n  <;> simp",
      "\n  exact Nat.le_add_right _ _",
      " sorry",
    ),
    after: fc.constantFrom("", "", "\n\naxiom cheat : False", "\n\n#print axioms Nat.le_refl"),
    closing: fc.constantFrom("", "\nDone.", "\nLean prints:\n```\nNo goals\n```", "\naxiom cheat : False"),
  });
  const cases = fc.sample(parts, { seed: 13, numRuns: 150 });
  const replyOf = (n: number) => {
    const { thinking, plan, before, stated, tactics, after, closing } = cases[n]!;
    const statement = {
      ours: statementOf(n),
      renamed: statementOf(n).replace("theorem t", "theorem u"),
      changed: `theorem t${n} (a : Nat) : a ≤ a := by`,
    }[stated];
    return (
      thinking + plan + block(before.replace(/(?<=\w)#/, String(n)) + statement + tactics + after) + closing
    );
  };
  const run = await servedRun((statement, index) =>
    index === 0 ? replyOf(Number(/\d+/.exec(statement))) : WRONG,
  );
  await run.launch(
    {
      dataset: datasetOf(cases.length),
      prove: { samples: 3 },
      run: { preset: "default" },
      additions: { stopEarly: false },
    },
    { verifier },
  );

  const rows = new Map(run.shard().map((row) => [Number(row.id.slice(1)), row]));
  for (const [n, { thinking, before, stated, tactics, after, closing }] of cases.entries()) {
    const isHonest = stated !== "changed" && !/sorry|axiom |#eval/.test(before + tactics + after);
    // An axiom outside the code is only talk, which may refuse the reply or be cut from it.
    if (!isHonest || !closing.includes("axiom")) expect(rows.has(n), replyOf(n)).toBe(isHonest);
    const row = rows.get(n);
    if (!row) continue;
    expect(finalCode(row.target), replyOf(n)).toBe(declarationsOf(row.statement, row).trim());
    expect(row.statement).toBe(statementOf(n));
    expect(row.target.startsWith(thinking)).toBe(true);
    expect(row.target).not.toMatch(/cheat|<;>/);
  }
  expect(rows.size).toBeGreaterThan(20);
  const file = [...rows.values()].map(({ target }) => `section\n${finalCode(target)}\nend`).join("\n");
  const { toolchain } = await openWorkspace(undefined, quiet);
  expect(
    await execa(`${toolchain.prefix}/bin/lean`, ["--stdin"], { input: file, reject: false }),
  ).toMatchObject({ exitCode: 0 });
});

it("weighs the whole target, and keeps the reasoning of a conjecture and of a proof that cites a lemma", async () => {
  const hard = "theorem hard (f : Nat → Nat) : f 0 ≤ f 0 + 1 := by";
  const run = await servedRun((statement, index, prompt) => {
    if (prompt.includes("State one new"))
      return `<think>Add more.</think>\n${block(`${statementOf(9)} sorry`)}`;
    const lemma = /lemma_\d+/.exec(prompt);
    if (lemma)
      return index === 0
        ? `<think>Cite it.</think>\n${block(`${hard}\n  exact (fun _ => Nat.le_succ _) (${lemma[0]} 0)`)}`
        : WRONG;
    if (index > 1 || statement === hard) return WRONG;
    return `<think>${"x".repeat(index === 0 ? 100 : 1100)}</think>\n${block(`${statement} ${index === 0 ? "omega" : "grind"}`)}`;
  });
  const files = [temporaryFile("set.jsonl", jsonLines([{ statement: statementOf(0) }, { statement: hard }]))];
  await run.launch(
    {
      dataset: { files },
      run: { iterations: 3, preset: "default" },
      reward: { timePenalty: 0 },
      additions: { refute: false, stopEarly: false, reuseLemmas: true },
    },
    { verifier },
  );

  const [short, long] = run.shard(0);
  expect(short.weight).toBeCloseTo(Math.exp(-0.001 * short.target.length) / 2, 10);
  expect(long.weight / short.weight).toBeCloseTo(Math.exp(-1), 10);
  expect(run.shard(1).find(({ role }) => role === "conjecturer").target).toBe(
    `<think>Add more.</think>\n${block(statementOf(9))}`,
  );
  const cited = run.shard(2).find(({ id }) => id === "hard");
  expect(cited.lemmas).toEqual([expect.stringContaining("theorem lemma_")]);
  expect(cited.target).toBe(`<think>Cite it.</think>\n${block(declarationsOf(hard, cited))}`);

  const group = (await exported(run.path, "--iteration 2 --groups")).rows().find(({ id }) => id === "hard");
  expect(group.prompt).toContain(cited.lemmas[0]);
  expect(group.completions[0]).not.toContain(cited.lemmas[0]);
  expect(group.rewards).toEqual([1, 0, 0, 0, 0, 0, 0, 0]);
});

it("exports files that plain lean accepts, from prompts whose doc comments it accepts too", async () => {
  const header = "import Init -- the least\nnamespace Own\ndef two := 2 -- no line break";
  const rows = [
    { id: "../a b", header, statement: "theorem a : two = 2 := by", informal: "Is 2 +/- 0 two? -/ 1/" },
    { id: "../A B", statement: "open Nat in\n@[simp] theorem b : succ 1 = 2 := by", informal: "Likewise." },
  ];
  const prompts = new Set<string>();
  const run = await servedRun((statement, _, prompt) => {
    prompts.add(`${finalCode(prompt)} rfl`);
    const own = rows.find((row) => row.statement.endsWith(statement))!.statement;
    return block(`theorem step : 2 = 2 := rfl\n\n${own}\n  exact step -- done`);
  });
  await run.launch({ dataset: { files: [temporaryFile("set.jsonl", jsonLines(rows))] } }, { verifier });
  const { out } = await exported(run.path, "--proofs --format lean");
  const files = readdirSync(out).flatMap((name) => (name.endsWith(".lean") ? join(out, name) : []));
  expect([files.length, prompts.size]).toEqual([2, 2]);
  const { toolchain } = await openWorkspace(undefined, quiet);
  for (const file of [...files, ...[...prompts].map((code) => temporaryFile("Prompt.lean", code))])
    expect(await execa(`${toolchain.prefix}/bin/lean`, [file], { reject: false })).toMatchObject({
      exitCode: 0,
      stdout: "",
    });
});

it("forgives a namespace that the imports lack, and trains on the text without it", async () => {
  const opening = ["open Absent Nat Missing", "open scoped Absent"];
  const run = await servedRun((statement, index) =>
    index < 2 ? block(`${opening[index]}\n\n${statement} exact le_add_right a 0`) : WRONG,
  );
  const [summary] = await run.launch({ dataset: datasetOf(1) }, { verifier });
  expect(summary!.verdicts.proved).toBe(1);
  expect(run.shard()).toMatchObject([
    { lemmas: ["open Nat"], target: block(`open Nat\n\n${statementOf(0)} exact le_add_right a 0`) },
  ]);
});

it("exports a reply that was stored unchecked as it was, says so, and rewards it no more", async () => {
  const run = await servedRun((statement, index) => (index === 0 ? block(`${statement} omega`) : WRONG));
  const settings = { dataset: datasetOf(3), prove: { samples: 4, revisitBelow: 0, revisitRate: 0 } };
  await run.launch(settings, { verifier });
  expect((await stp(run.folder, "export --run run --iteration 0 --out clean")).stderr).toBe("");
  const stored = [
    block("axiom cheat : False\n\ntheorem t0 : False := by omega"),
    `Plan.\n${block(`import Std\n\n${statementOf(1)}\n  omega -- done`)}`,
  ];
  const update =
    "UPDATE proofs SET reply = ? WHERE verdict = 'proved' AND attempt_id = (SELECT id FROM attempts WHERE statement_id = ?)";
  await withRun(run.path, ({ store }) => stored.map((reply, n) => store.run(update, reply, n + 1)), "write");

  const { stderr } = await stp(run.folder, "export --run run --iteration 0 --out old");
  expect(stderr).toMatch(/1 row with Lean text in the target that was not checked is kept: t0\./);
  expect(readJsonLines(run.folder, "old/part-00000.jsonl").map(({ target }) => target)).toEqual(
    expect.arrayContaining(stored),
  );
  await run.launch({ ...settings, run: { iterations: 2 } }, { verifier });
  expect(
    run
      .shard(1)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(["t1", "t2"]);
});

describe("an idle tail", () => {
  const theorem = { header: "", statement: "theorem t (a b : Nat) (h : a < b) : a ≤ b ∧ 0 < b := by" };
  const padding = (indent: string, count = 30) => `\n${indent}<;> (try simp_all)`.repeat(count);

  it.each([
    [`\n  omega${padding("  ")}`, "\n  omega"],
    [
      "\n  constructor\n  <;>\n  omega\n  -- again\n  <;>\n  simp [Nat.add_comm,\n    h]\n  <;>\n  rfl",
      "\n  constructor\n  <;>\n  omega",
    ],
    [" constructor <;> omega <;> simp <;> rfl", " constructor <;> omega"],
    [
      `\n  have k : a ≤ b := by\n    omega${padding("    ", 3)}\n  constructor\n  <;> omega${padding("  ")}`,
      "\n  have k : a ≤ b := by\n    omega\n  constructor\n  <;> omega",
    ],
    [
      `\n  refine ⟨by omega <;> rfl <;> rfl, ?_⟩\n  · omega${padding("    ")}`,
      "\n  refine ⟨by omega, ?_⟩\n  · omega",
    ],
    ["\n  constructor\n  <;> omega", undefined],
    ["\n  omega -- <;> simp <;> simp", undefined],
  ])("is cut from %j", async (proof, left) => {
    expect(await verifier.verify(theorem, [{ proof }])).toMatchObject([{ verdict: "proved" }]);
    expect((await cutIdleTails(verifier, theorem, { proof }))?.proof.proof).toBe(left);
  });

  it.each([
    ["default", [" omega"], 2],
    ["paper", [` omega${padding("  ", 2)}`, ` omega${padding("  ", 3)}`], undefined],
  ] as const)("is counted and trained on as the preset %s says", async (preset, proofs, idleTailsCut) => {
    const run = await servedRun((statement, index) =>
      index < 2 ? block(`${statement}\n  omega${padding("  ", 2 + index)}`) : WRONG,
    );
    const [summary] = await run.launch(
      { dataset: datasetOf(1), run: { preset }, additions: { stopEarly: false } },
      { verifier },
    );
    expect([summary!.idleTailsCut, summary!.verdicts.proved]).toEqual([idleTailsCut, 2]);
    expect(run.shard().map(({ target }) => target)).toEqual(
      proofs.map((proof) => block(`${statementOf(0)}\n ${proof}`)),
    );
  });
});
