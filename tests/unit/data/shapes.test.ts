import { describe, expect, it } from "vitest";
import { openAnswer } from "../../../src/data/open-answers.js";
import { readProofFile } from "../../../src/data/proof-file.js";
import { readDataset } from "../../../src/data/statements.js";
import { HeldOut } from "../../../src/eval/held-out.js";
import { configWith } from "../../support/config.js";
import { jsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";

async function read(rows: object[], { header = "", split = undefined as string | undefined } = {}) {
  const warnings: string[] = [];
  const dataset = {
    files: [temporaryFile("s.jsonl", jsonLines(rows))],
    header: temporaryFile("h", header),
    split,
  };
  return { statements: await readDataset(dataset, (line) => warnings.push(line)), warnings };
}

describe("a whole file in a statement field", () => {
  const FILE = `import Std
/- The problem: show a theorem. -/
def one := 1
lemma cheat : False := by sorry
/-- Doc. -/
theorem goal : one = 1 := by
  sorry
#print axioms goal`;

  it.each(["problem_id", "uuid", "theorem_name"])("gives its last theorem, named by %s", async (column) => {
    const { statements } = await read([{ [column]: "p-1", formal_statement: FILE }], { header: "open Int" });
    expect(statements).toMatchObject([
      {
        id: "p-1",
        header: "import Std\ndef one := 1\n",
        statement: "/-- Doc. -/\ntheorem goal : one = 1 := by",
        weight: 1,
      },
    ]);
  });

  it("adds its commands to the header it is given, once", async () => {
    const rows = [
      { lean4_statement: FILE.replace("import Std", "") },
      { statement: FILE, header: "open Nat" },
      { statement: FILE, header: "import Std\n\ndef one := 1" },
    ];
    const { statements } = await read(rows, { header: "import Lean" });
    expect(statements.map(({ header }) => header.trim().split(/\n+/))).toEqual([
      ["import Lean", "def one := 1"],
      ["import Std", "open Nat", "def one := 1"],
      ["import Std", "def one := 1"],
    ]);
  });

  it.each([
    "-- Note.\nopen Nat\n  List in\nset_option maxRecDepth 9 in\n@[simp] theorem t : True",
    "noncomputable def t (G : Type) : G ≃ G",
    "theorem of Fermat, in words -/\ntheorem t : True",
  ])("is not what %j is", async (text) => {
    const { statements } = await read([{ name: "t", formal_statement: `${text} :=` }]);
    expect(statements).toEqual([{ id: "t", header: "", statement: `${text} := by`, weight: 1 }]);
  });

  it("is reported where its last theorem is in doubt, as is an empty one", async () => {
    const { statements, warnings } = await read([
      { statement: "import Std\ntheorem a : True := trivial theorem b : False := sorry" },
      { lean4_statement: "null" },
      { formal_statement: null },
      { uuid: "u", statement: "theorem bare : True" },
    ]);
    expect(statements.map(({ id }) => id)).toEqual(["bare"]);
    expect(warnings).toEqual([
      expect.stringMatching(/s.jsonl:1 is passed over, since not every theorem/),
      expect.stringMatching(/s.jsonl:2 is passed over, since its statement is empty/),
      expect.stringMatching(/s.jsonl:3 is passed over/),
    ]);
  });

  const [OPEN, DONE] = ["theorem hard : False := by sorry\n", "theorem easy : True := trivial\n"];

  it.each([
    ["p", `${OPEN}example : True := trivial`, "hard"],
    ["hard", `${OPEN}${DONE}`, "hard"],
    ["p", `${DONE}${OPEN}`, "hard"],
    ["p", `${OPEN}theorem bare : True`, "bare"],
    ["p", `${OPEN}${DONE}`, undefined],
    ["p", `${DONE}def exercise : 2 + 2 = 5 := sorry`, undefined],
    ["p", `${DONE}example : False := by`, undefined],
  ])("never gives the id %s to a bystander in %j", async (id, statement, expected) => {
    const { statements, warnings } = await read([{ id, statement }, { statement: "theorem other : True" }]);
    const taken = statements.find((row) => row.id === id);
    expect(taken?.statement.split(" ")[1]).toBe(expected);
    expect(warnings).toEqual(expected ? [] : [expect.stringContaining("unclear which declaration")]);
  });

  it("keeps an indented open or option in the header, and not one that is a tactic", async () => {
    const statement = ` open Nat\n set_option autoImplicit true\ntheorem h : 1 = 1 := by\n  open Int in\n  sorry\n open Mod\n theorem t : True`;
    expect((await read([{ statement }])).statements[0]!.header.trim().split(/\s*\n\s*/)).toEqual([
      "open Nat",
      "set_option autoImplicit true",
      "open Mod",
    ]);
  });

  it.each(["open A in\n", "private\n", "@[\n"])("is split after a long run of %j", async (line) => {
    const { statements } = await read([{ statement: `import A\n${line.repeat(90_000)}.\ntheorem t : True` }]);
    expect(statements[0]!.statement).toBe("theorem t : True := by");
  });
});

it("makes one statement of a proof's steps, and keeps other repeats", async () => {
  const rows = ["1 = 1", "2 = 2", "1 = 1"].map((claim) => ({ id: "w", statement: `theorem w : ${claim}` }));
  const ids = async (rows: object[]) => (await read(rows)).statements.map(({ id }) => id);
  expect(await ids(rows.map((row, step) => ({ ...row, tactic: `step ${step}` })))).toEqual(["w", "w#2"]);
  expect(await ids(rows)).toEqual(["w", "w#2", "w#3"]);
});

describe("splits", () => {
  const ROWS = ["mini valid", "mini test", "Test", "contest", undefined].map((split) => ({
    statement: "theorem t : 1 + 1 = 2",
    split,
  }));

  it("selects by the whole name or its last word, and keeps the ids of the whole set", async () => {
    const ids = async (split: string) => (await read(ROWS, { split })).statements.map(({ id }) => id);
    expect(await ids("test")).toEqual(["t#2", "t#3"]);
    expect(await ids("mini test")).toEqual(["t#2"]);
    await expect(ids("dev")).rejects.toThrow('the splits are "mini valid", "mini test", "Test", "contest"');
    await expect(read(ROWS.slice(4), { split: "test" })).rejects.toThrow("no row has a split");
  });

  it("selects held-out statements by their own setting", async () => {
    const files = [temporaryFile("s.jsonl", jsonLines(ROWS))];
    const config = configWith({ dataset: { split: "test" }, eval: { files, split: "valid" } });
    expect((await HeldOut.read(config)).statements).toMatchObject([{ split: "mini valid" }]);
  });
});

describe("answers left as sorry", () => {
  const HEADER = `noncomputable abbrev P.answer : Nat :=\n  sorry\n-- 18\nnoncomputable def twice := 2 * P.answer\ndef one := 1 -- sorry\n`;

  it.each([
    ["theorem t : P.answer.succ = 19 := by", /rests on `P.answer`/],
    ["theorem t (h : twice = 0) : True := by", /rests on `P.answer`/],
    ["theorem t : f answer(sorry) := by", /contains `sorry`/],
    ['/-- P.answer, sorry -/ theorem not_sorry (answer₁ : Nat) : one = "sorry".length := by', /^none$/],
  ])("judges %j", (statement, reason) => {
    expect(openAnswer({ header: HEADER, statement }) ?? "none").toMatch(reason);
  });

  it("are hidden by a later definition of the name, unless Lean could not see them", () => {
    const under = (first: string) =>
      openAnswer({
        header: `namespace P\nabbrev sol := ${first}\nend P\nabbrev sol := 1\n`,
        statement: "theorem t : sol = 1 := by",
      });
    expect([under("sorry"), under("answer(sorry)")]).toEqual([undefined, expect.stringContaining("`sol`")]);
  });

  it("stay in the set, and are named", async () => {
    const { statements, warnings } = await read([
      { lean4_statement: `${HEADER}theorem open_one : twice = 36 :=\nsorry` },
      { lean4_statement: `${HEADER}theorem whole : one = 1 :=\nsorry` },
    ]);
    expect(statements).toHaveLength(2);
    expect(warnings).toEqual([expect.stringMatching(/`sorry` in 1 of 2 statements.*: open_one$/)]);
  });
});

it("passes over a run, an export and a stray list in a dataset's folder", async () => {
  const row = jsonLines([{ statement: "theorem t : True" }]);
  const files = {
    "runs/a/run.db": "",
    "runs/a/x.jsonl": row,
    "out/manifest.json": "{}",
    "out/part-00000.jsonl": row,
  };
  const folder = temporaryFolder({ ...files, "tags.json": '["algebra"]', "sets/s.jsonl": row });
  expect(await readDataset({ files: [folder] })).toHaveLength(1);
});

it("reads proofs from a table that has lost their first space, or has an empty cell", async () => {
  const path = temporaryFile(
    "p.csv",
    "id, statement, proof\na, theorem a : 1 = 1 := by, rfl\nb, theorem b : 1 = 1 := by,\n",
  );
  expect((await readProofFile(path, "")).map(({ proofs }) => proofs[0]!.proof)).toEqual([" rfl", ""]);
});
