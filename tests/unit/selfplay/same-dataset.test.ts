/** What a run keeps of its dataset, and how one without a digest knows it again. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines } from "../../support/files.js";
import { claim, scriptedRun } from "../../support/scripted.js";

const FILE = `def one := 1\ntheorem a : P 1 := trivial\n${claim("b", 2)} sorry`;
const ROWS = [{ statement: "Show c.", formal_statement: claim("c", 4) }];

/** As an older release stored it: with other ids, no theorem in a header, and a row of prose. */
async function olderRun() {
  const run = scriptedRun();
  const write = (file: string, rows: object[]) => {
    writeFileSync(join(run.folder, "Set.lean"), file);
    writeFileSync(join(run.folder, "set.jsonl"), jsonLines(rows));
  };
  const files = ["Set.lean", "set.jsonl"].map((name) => join(run.folder, name));
  const launch = (iterations: number) =>
    run.launch({ settings: { dataset: { files }, run: { iterations } } });
  write(FILE, ROWS);
  await launch(1);
  const age = ({ store }) => {
    store.sql.run("DELETE FROM facts WHERE name = 'datasetDigest'");
    store.sql.run("UPDATE statements SET name = 'b#2', header_id = 1 WHERE name = 'b'");
    store.sql.run("UPDATE headers SET text = 'def one := 1' WHERE id = 1");
    const prose = store.statements.add("dataset", { header: "", statement: "Show d. := by" }, "d");
    store.statements.recordCheck(prose, { verdict: "bad-statement", message: "" });
  };
  await withRun(run.path, age, "write");
  return { ...run, write, launch };
}

it("stores the informal text, and goes on with the ids that it has", async () => {
  const { launch, query, warnings } = await olderRun();
  expect(warnings).toContainEqual(expect.stringContaining("cannot hold 2 statements to the Lean files"));
  expect(query("SELECT informal FROM statement_notes")).toEqual([{ informal: "Show c." }]);
  await launch(2);
  expect(
    query("SELECT name FROM statements WHERE kind = 'dataset' ORDER BY id").map(({ name }) => name),
  ).toEqual([...["a", "b#2", "c", "d"]]);
});

it("names the statements whose stored header lacks a definition, and goes on", async () => {
  const { launch, path, warnings } = await olderRun();
  const lacking = () => warnings.filter((line) => line.includes("lack a command"));
  await launch(2);
  expect(lacking()).toEqual([]);
  await withRun(path, ({ store }) => store.sql.run("UPDATE headers SET text = '\n' WHERE id = 1"), "write");
  expect(await launch(3)).toHaveLength(3);
  expect(lacking()).toEqual([expect.stringContaining("(a, b#2)")]);
});

it.each([
  ["a definition", FILE.replace(":= 1", ":= 2"), ROWS],
  ["a statement", FILE.replace("P 2", "P 3"), ROWS],
  ["a row's header", FILE, [{ ...ROWS[0], header: "open Nat" }]],
  ["the number of rows", FILE, [{ formal_statement: claim("e", 5) }]],
])("refuses a change of %s", async (_, file, rows) => {
  const { launch, write } = await olderRun();
  write(file, rows);
  await expect(launch(2)).rejects.toThrow("cannot resume");
});

it("takes new rows, time after time, and keeps the ids that it has", async () => {
  const { launch, write, query } = await olderRun();
  write(FILE, [...ROWS, { formal_statement: claim("e", 5) }]);
  await launch(2);
  write(FILE, [...ROWS, { formal_statement: claim("e", 5) }, { formal_statement: claim("f", 6) }]);
  await launch(3);
  expect((await launch(4)).map(({ statements }) => statements)).toEqual([3, 4, 5, 5]);
  const names = query("SELECT name FROM statements WHERE kind = 'dataset' ORDER BY id");
  expect(names.map(({ name }) => name)).toEqual(["a", "b#2", "c", "e", "f"]);
});
