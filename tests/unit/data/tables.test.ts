/** Columns, nested rows and ids. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readDataset, readEvalFiles, streamDataset } from "../../../src/data/statements.js";
import { configWith } from "../../support/config.js";
import { jsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";

const lean = (name: string) => `theorem ${name} : True := by`;

async function read(name: string, content: string, columns = {}) {
  const warnings: string[] = [];
  const rows = await readDataset({ files: [temporaryFile(name, content)], columns }, (line) =>
    warnings.push(line),
  );
  return { rows, warnings };
}

it.each([
  [
    "s.jsonl",
    jsonLines([
      { statement: "Show a.", formal_statement: lean("a") },
      { statement: "Show b.", formal_statement: null },
    ]),
  ],
  ["s.jsonl", jsonLines([{ statement: "Show a.", lean4_statement: lean("a") }, { statement: "Show b." }])],
  ["s.csv", `statement,formal_statement\nShow a.,${lean("a")}\nShow b., \n`],
])("never reads the words as the statement, in %s (%#)", async (name, content) => {
  expect(await read(name, content)).toEqual({
    rows: [{ id: "a", header: "", statement: lean("a"), weight: 1, informal: "Show a." }],
    warnings: [expect.stringMatching(/:[23] is passed over, since its statement is empty/)],
  });
});

it("finds a theorem beside an empty cell, unless the user named that column", async () => {
  const table = `formal_statement,statement\n${lean("a")},\n,${lean("b")}\n,example: show that 2 is even`;
  const idsOf = async (columns = {}) => (await read("s.csv", table, columns)).rows.map(({ id }) => id);
  expect(await idsOf()).toEqual(["a", "b"]);
  expect(await idsOf({ statement: "formal_statement" })).toEqual(["a"]);
});

it("takes the words out of a doc comment", async () => {
  const { rows } = await read(
    "s.jsonl",
    jsonLines([{ statement: lean("a"), informal_prefix: "/-- Show a. -/\n" }]),
  );
  expect(rows[0]!.informal).toBe("Show a.");
});

describe("the user's own columns", () => {
  const COLUMNS = { statement: "Lean Code", id: "Nr", header: "preamble", informal: "text" };
  const ROW = { Nr: "7", "Lean Code": lean("a"), preamble: "open Nat", text: "In words.", id: "other" };
  const READ = { id: "7", header: "open Nat", statement: lean("a"), weight: 1, informal: "In words." };

  it.each([
    ["s.jsonl", jsonLines([ROW])],
    ["s.csv", `${Object.keys(ROW).join(";")}\n${Object.values(ROW).join(";")}`],
    ["s.json", JSON.stringify({ data: [ROW] })],
  ])("are read from %s, and asked for without the setting", async (name, content) => {
    expect((await read(name, content, COLUMNS)).rows).toEqual([READ]);
    await expect(read(name, content)).rejects.toThrow("dataset.columns");
  });

  it("are refused if no table has one", async () => {
    await expect(read("s.jsonl", jsonLines([ROW]), { ...COLUMNS, header: "prelude" })).rejects.toThrow(
      /dataset.columns.header: .* has no column "prelude"/,
    );
  });

  it.each([
    [ROW, {}],
    [READ, {}],
    [{ ...READ, statement: "Prose.", claim: lean("a") }, { statement: "claim" }],
  ])("need not be those of eval.files (%#)", async (row, columns) => {
    const files = [temporaryFile("held.jsonl", jsonLines([row]))];
    expect(
      await readEvalFiles(configWith({ dataset: { columns: COLUMNS }, eval: { files, columns } })),
    ).toEqual([READ]);
  });
});

describe.each([undefined, 2])("a JSON document, indented by %s", (indent) => {
  const rowsOf = async (document: object) =>
    (await read("s.json", JSON.stringify(document, null, indent))).rows;

  it("gives a row its key as its id, unless it has one", async () => {
    const rows = await rowsOf({ "Ex 1": { theorem: lean("a") }, Theorem: { id: "own", theorem: lean("b") } });
    expect(rows.map(({ id }) => id)).toEqual(["Ex 1", "own"]);
  });

  it("passes its header and its splits on to the rows inside", async () => {
    const sets = { train: [{ statement: lean("a") }], test: [{ statement: lean("b"), header: "open Int" }] };
    expect(await rowsOf({ about: { year: 2025 }, header: "open Nat", sets })).toMatchObject([
      { id: "a", header: "open Nat", split: "train" },
      { id: "b", header: "open Int", split: "test" },
    ]);
  });
});

it("names the file in the id of a name that files share, wherever they lie and however they are read", async () => {
  const FILES = {
    "a/Main.lean": `${lean("goal")}\nexample : True\n${lean("alone")}`,
    "b/Main.lean": `${lean("goal")}\nexample : True`,
    "rows.jsonl": jsonLines(["train", "test"].map((split) => ({ statement: lean("goal"), split }))),
  };
  const IDS = [
    ...["a/Main.lean:goal", "a/Main.lean:2", "alone", "b/Main.lean:goal", "b/Main.lean:2"],
    ...["rows.jsonl:goal", "rows.jsonl:goal#2"],
  ];
  const idsOf = async (dataset: object) => (await readDataset(dataset)).map(({ id }) => id);
  const [folder, moved] = [temporaryFolder(FILES), temporaryFolder(FILES)];
  expect(await idsOf({ files: [folder] })).toEqual(IDS);
  expect(await idsOf({ files: Object.keys(FILES).map((name) => join(moved, name)) })).toEqual(IDS);
  expect(await idsOf({ files: [folder], split: "test" })).toEqual(IDS.slice(-1));
  const streamed = [];
  for await (const { id } of streamDataset({ files: [folder] })) streamed.push(id);
  expect(streamed).toEqual(IDS);
});
