/** Lean holds each statement to what it means in its own file. */
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { checkAsRead, OwnFiles } from "../../../src/data/own-file.js";
import { readStatements } from "../../../src/data/statements.js";
import { selfPlay } from "../../../src/index.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";
import { nativeWithout, verdictsOf } from "../../support/lean.js";
import { scriptedPolicy } from "../../support/scripted.js";

let verifier;
beforeAll(async () => void (verifier = await nativeWithout([], { timeout: 2 })));
afterAll(() => verifier.close());

async function checked(text: string, { name = "Set.lean", header = "" } = {}) {
  const rows = await new OwnFiles(verifier).confirmAll(
    await readStatements([temporaryFile(name, text)], header),
  );
  const checks = await Promise.all(rows.map((row) => checkAsRead(verifier, row)));
  return Object.fromEntries(rows.map((row, index) => [row.id, { ...row, ...checks[index] }]));
}

/** A command that no reader of text could know, after a proof that is left out with it. */
const HIDDEN = `macro "shadow" name:ident : command => \`(def $name (a b : Nat) := a + b)
namespace Sum
theorem first : True := sorry
shadow min
theorem second : min 1 2 = 1 := sorry
def least := min 1 2
theorem third : least = 1 := sorry
theorem fourth : 1 = 1 := sorry`;

it("sets aside what a slip in cutting has changed, in the type or in a definition", async () => {
  const rows = await checked(HIDDEN);
  expect(Object.values(rows).map(({ verdict }) => verdict)).toEqual([
    "ok",
    "bad-statement",
    "bad-statement",
    "ok",
  ]);
  expect(rows.third.message).toMatch(/^in its own file, it has another type/);
  const { second } = await checked(jsonLines([{ id: "second", statement: HIDDEN }]), { name: "s.jsonl" });
  expect(second.message).toMatch(/^in its own file/);
});

it("keeps a false statement false after `open … in` and a doc comment, and `open … in` to its theorem", async () => {
  const { wrong, opened, after } = await checked(`namespace Cards
def min (a b : Nat) := a * b
open List in
/-- Doc. -/
theorem empty : length ([] : List Nat) = 0 := sorry
theorem wrong : min 4 5 = 4 := sorry
end Cards
theorem proved : min 4 5 = 4 := rfl
open Nat in
/-- Doc. -/
theorem opened : succ 0 = 1 := rfl
theorem after (n : Nat) : succ n = 1 := sorry`);
  const byDecide = ({ header, statement }) => verdictsOf(verifier, header, statement, " decide");
  expect([wrong.verdict, ...(await byDecide(wrong))]).toEqual(["ok", "failed"]);
  expect([opened.verdict, ...(await byDecide(opened))]).toEqual(["ok", "proved"]);
  expect(after.verdict).toBe("bad-statement");
});

it("keeps the lemma that a definition needs, and proves nothing from a statement's own proof", async () => {
  const { needed, goal } = await checked(`theorem needed : 2 < 7 := by decide
def day : Fin 7 := ⟨2, needed⟩
theorem goal : day.val = 2 := sorry`);
  expect(await verdictsOf(verifier, goal.header, goal.statement, " rfl")).toEqual(["proved"]);
  expect(await verdictsOf(verifier, needed.header, needed.statement, " exact needed")).toEqual(["failed"]);
});

it("elaborates all that plain Lean does, and a table's row without auto-bound variables", async () => {
  const rows = await checked(
    `module
public section
def swap (p : α × β) := (p.2, p.1)
private inductive Tree | leaf | node (children : List Tree)
def first : Fin 2 := ⟨0, given⟩
namespace A.B
open Nat in
/-- Doc. -/
private theorem one (n : Nat) : match n with | 0 => True | _ => n < succ n := by split <;> simp
theorem _root_.two (p : γ × γ) (t : Tree) : swap (swap p) = p := rfl
mutual
theorem three : first.val = 0 := rfl
theorem four : 4 = 4 := rfl
end
theorem again : 1 = 1 := by
theorem again : 2 = 2 := sorry
example : first.val = 0 := three`,
    { header: "theorem given : 0 < 2 := by decide" },
  );
  expect(Object.values(rows).map(({ verdict, message }) => verdict === "ok" || message)).toEqual(
    Array(7).fill(true),
  );
  const { t } = await checked(jsonLines([{ statement: "theorem t (x : α) : x = x" }]), { name: "s.jsonl" });
  expect(t.verdict).toBe("bad-statement");
});

it("loses no later statement to a wrong or endless proof, and proves nothing from one", async () => {
  const rows = await checked(`theorem good : 0 < 3 := by decide
theorem wrong : 3 < 3 := by omega
set_option maxHeartbeats 0 in
theorem endless : True := by repeat skip
@[simp] theorem unproved (n : Nat) : n * n = n := sorry
theorem leaning (n : Nat) : n * n + 1 = n + 1 := by simp
def last : Fin 3 := ⟨3, wrong⟩
theorem resting : last.val = 3 := rfl
def broken : Nat := "text"
theorem goal : 0 < 3 ∧ True := sorry`);
  expect(rows.resting.message).toContain("rests on a failed proof");
  expect(rows.leaning.header.match(/theorem \w+/g)).toEqual(["theorem good"]);
  expect(rows.goal.verdict).toBe("ok");
  const { header, statement } = rows.endless;
  expect(await verdictsOf(verifier, header, statement, " have := good; trivial", " exact endless")).toEqual([
    "proved",
    "failed",
  ]);
});

it("shares the first commands of two headers only as far as they are the same", async () => {
  const opening = "def a := 1\ndef b := 2\ndef c := 3\n";
  const cIs = (header: string, value: number) =>
    verdictsOf(verifier, header, `example : c = ${value} := by`, " rfl");
  expect(
    [await cIs(opening, 3), await cIs(`${opening}  + 1\n`, 4), await cIs(`${opening}def d := 4`, 3)].flat(),
  ).toEqual(Array(3).fill("proved"));
});

it("gives a definition's meaning anew where a header redefines it", async () => {
  const meanings = [];
  for (const last of ["def c := a", "def c := b", "def other := 0\ndef c := a"]) {
    const header = `def a := 1\ndef b := 2\nopen Nat\n${last}`;
    meanings.push((await verifier.checkStatement({ header, statement: "example : c = c := by" })).meaning);
  }
  expect(meanings.map((meaning) => meaning === meanings[0])).toEqual([true, false, true]);
});

it("keeps reordered and flipped copies out of shards, as rows, conjectures and helpers", async () => {
  const copy = (name: string) => `theorem ${name} (v u : Nat) (g : 40 > v) (f : u ≤ v) : u ≠ 50 := by`;
  const folder = temporaryFolder({
    "Held.lean": "theorem held (m n : Nat) (h : m ≤ n) (k : n < 40) : 50 ≠ m := sorry",
    "Set.lean": [copy("row"), "theorem helped : 1 < 3 := by", "theorem plain : 1 < 4 := by"]
      .concat([1, 2].map((n) => `theorem hard${n} (n : Nat) : n * n = ${n} := by`))
      .map((statement) => `${statement} sorry`)
      .join("\n"),
  });
  await selfPlay({
    run: join(folder, "run"),
    policy: {
      load: async () => {},
      prove: async ({ statement }) => [
        { proof: " omega", lemmas: statement.includes("helped") ? [`${copy("step")} omega`] : [] },
        ...Array(3).fill({ proof: " fail" }),
      ],
      conjecture: async (_, { samples }) =>
        Array.from({ length: samples }, (_, at) => (at % 2 ? copy("guess") : "theorem fresh : 1 < 5 := by")),
    },
    verifier,
    settings: {
      dataset: { files: [join(folder, "Set.lean")] },
      eval: { files: [join(folder, "Held.lean")], samples: 4 },
      run: { iterations: 2, preset: "paper" },
      prove: { samples: 4 },
    },
  });
  const rows = [0, 1].flatMap((at) =>
    readJsonLines(folder, `run/shards/iteration-000${at}/part-00000.jsonl`),
  );
  expect(new Set(rows.map(({ statement }) => statement.split(" ")[1]))).toEqual(new Set(["plain", "fresh"]));
  expect(JSON.stringify(rows)).not.toContain("≠");
});

it("keeps a run to the same checks, and a held-out theorem out of its headers", async () => {
  const folder = temporaryFolder({
    "Set.lean": `theorem secret (n : Nat) : n + 0 = n := rfl\ntheorem open_to_all : 2 = 2 := rfl\n${HIDDEN}`,
    "Held.lean": "theorem held (k : Nat) : k + 0 = k := sorry",
  });
  await selfPlay({
    run: join(folder, "run"),
    policy: scriptedPolicy,
    verifier,
    settings: {
      dataset: { files: [join(folder, "Set.lean")] },
      eval: { files: [join(folder, "Held.lean")], samples: 1 },
      run: { iterations: 1, method: "sampling" },
      prove: { samples: 1 },
    },
  });
  const kept = await withRun(join(folder, "run"), ({ store }) => store.statements.where("status = 'ok'"));
  expect(kept.map(({ name }) => name)).toEqual(["open_to_all", "first", "fourth"]);
  expect(kept[2]!.header.match(/theorem \w+/g)).toEqual(["theorem open_to_all"]);
});
