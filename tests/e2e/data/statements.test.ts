/** Statement sets as the commands read them. */
import { expect, it } from "vitest";
import { jsonLines, parseLines, stp, temporaryFolder } from "../../support/files.js";

const ROWS = ["mini valid", "mini test", "Test", "contest", undefined].map((split) => ({
  statement: "theorem t : 1 + 1 = 2",
  split,
}));
const HEADER = `noncomputable abbrev P.answer : Nat :=\n  sorry\n-- 18\nnoncomputable def twice := 2 * P.answer\ndef one := 1 -- sorry\n`;

it("selects a split in `statements` and `eval`", async () => {
  const folder = temporaryFolder({ "s.jsonl": jsonLines(ROWS) });
  expect(parseLines((await stp(folder, "statements s.jsonl --split test")).stdout)).toHaveLength(2);
  const { stdout } = await stp(folder, "eval --dataset s.jsonl --split valid --samples 1 --workers 1 --json");
  expect(JSON.parse(stdout)).toMatchObject([{ split: "all", statements: 1 }, { split: "mini valid" }]);
});

it("never admits or proves an answer left as sorry, even where a macro hides it from Lean", async () => {
  const macro = 'macro "answer(" term ")" : term => `(True)\n';
  const rows = [
    { id: "named", header: HEADER, statement: "theorem t : twice = twice := by" },
    { id: "hidden", header: macro, statement: "theorem t : answer(sorry) ↔ True := by" },
    { id: "deeper", header: `${macro}def a := answer(sorry)`, statement: "theorem t : a ↔ True := by" },
    { id: "whole", header: HEADER, statement: "theorem t : one = 1 := by" },
  ];
  const folder = temporaryFolder({ "s.jsonl": jsonLines(rows.map((row) => ({ ...row, proof: " rfl" }))) });
  const verdicts = async (command: string) =>
    parseLines((await stp(folder, `${command} s.jsonl --workers 1`)).stdout).map(({ verdict }) => verdict);
  expect(await verdicts("statements --check")).toEqual([...Array(3).fill("bad-statement"), undefined]);
  expect(await verdicts("verify")).toEqual(["sorry", "bad-statement", "bad-statement", "proved"]);
  expect((await stp(folder, "statements s.jsonl")).stderr).toMatch(/^Warning: named: .*`P.answer`/);
});

it("prints a set that is larger than a pipe holds, whole and in order", async () => {
  const rows = Array.from({ length: 5000 }, (_, id) => ({
    id: `${id}`,
    header: "",
    statement: "example : True := by",
  }));
  const { stdout } = await stp(temporaryFolder({ "s.json": JSON.stringify(rows) }), "statements s.json");
  expect(parseLines(stdout)).toEqual(rows);
});
