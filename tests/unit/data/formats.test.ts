import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { linesOf, readText } from "../../../src/core/text-file.js";
import { documentRows } from "../../../src/data/json-document.js";
import { readProofFile } from "../../../src/data/proof-file.js";
import { readDataset, readStatements } from "../../../src/data/statements.js";
import { jsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";

const read = (name: string, content: string | Uint8Array) =>
  readStatements([temporaryFile(name, content)], "");

function parquet(rows: Record<string, unknown>[]) {
  const columnData = Object.keys(rows[0]!).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 }));
}

function table(rows: Record<string, unknown>[], delimiter = ",") {
  const cell = (value: unknown) => `"${String(value).replaceAll('"', '""')}"`;
  const lines = [Object.keys(rows[0]!), ...rows.map((row) => Object.values(row).map(cell))];
  return lines.map((cells) => `${cells.join(delimiter)}\n`).join("");
}

const ROWS = [
  { id: "007", header: "", statement: "theorem a (n : ℕ) :\n\n  ∀ k, n + k = k + n := by", weight: 1 },
  { id: "b", header: "open Nat", statement: 'theorem b : "x;\ty" ≠ "" := by', weight: 256 },
  { id: "c", header: "", statement: "theorem c : |1| = 1 := by", weight: 1 },
];
const named = (id: string) => ({ id, statement: `theorem ${id} : True` });

it.each<[string, string, string | Uint8Array]>([
  ["a one-line array", "s.json", JSON.stringify(ROWS)],
  ["indented objects", "s.json", ROWS.map((row) => JSON.stringify(row, null, 2)).join("\n")],
  ["JSON Lines under a table's name", "s.csv", jsonLines(ROWS)],
  ["gzipped JSON Lines", "s.jsonl.gz", gzipSync(jsonLines(ROWS))],
  ["a gzipped array under a plain name", "s.json", gzipSync(`\uFEFF${JSON.stringify(ROWS)}`)],
  ["commas", "s.csv", table(ROWS)],
  ["commas with spaces", "s.csv", table(ROWS, ", ")],
  ["gzipped tabs", "s.TSV.gz", gzipSync(table(ROWS, "\t"))],
  [
    "a spreadsheet's title, semicolons, decimals and empty rows",
    "s.csv",
    `\uFEFFsep=;\nMy set, v2\n\n${table(ROWS, ";")};;;\n\n`
      .replace("statement", "Formal Statement")
      .replace('"256"', "256,00")
      .replaceAll("\n", "\r\n"),
  ],
  ["joined tables", "s.csv", table(ROWS.slice(0, 1)) + table(ROWS.slice(1))],
  [
    "Parquet in row groups",
    "s.parquet",
    parquet(ROWS.map(({ id, weight, ...row }) => ({ ID: id, ...row, weight: BigInt(weight), other: 0.5 }))),
  ],
])("reads %s", async (_, name, content) => {
  expect(JSON.stringify(await read(name, content))).toBe(JSON.stringify(ROWS));
});

it("keeps every digit of a 64-bit id, and the commas of a table with one column", async () => {
  const [row] = await read("s.parquet", parquet([{ id: 2n ** 62n + 1n, statement: "example : True" }]));
  expect(row!.id).toBe("4611686018427387905");
  expect(await read("s.csv", "statement\ntheorem a : ∀ n : Nat, n = n\n")).toMatchObject([
    { statement: "theorem a : ∀ n : Nat, n = n := by" },
  ]);
});

it("reads any text alike from every format", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a ,;|\t\n"\\ℕ𝓝') });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1 }), async (texts) => {
      const rows = texts.map((text, index) => ({ id: `r${index}`, statement: "s", proof: ` ${text}.` }));
      const files = { "p.json": JSON.stringify(rows), "p.csv": table(rows, ";"), "p.parquet": parquet(rows) };
      for (const [name, content] of Object.entries(files)) {
        const read = await readProofFile(temporaryFile(name, content), "");
        expect(read.map(({ proofs }) => proofs[0]!.proof)).toEqual(rows.map(({ proof }) => proof));
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

it("joins a line end or a character that falls across two reads", async () => {
  const start = "x".repeat(65_535);
  expect(await readText(temporaryFile("a", `${start}\r\ny\r`))).toBe(`${start}\ny\n`);
  expect(await readText(temporaryFile("a", `${start}ℕ`))).toBe(`${start}ℕ`);
});

const MANY = Array.from({ length: 5000 }, (_, index) => named(`t${index}`));

it.each<[string, string | Uint8Array, RegExp]>([
  ["s.jsonl.gz", gzipSync(jsonLines(ROWS)).subarray(0, -12), /s.jsonl.gz: the gzip data is cut short/],
  ["s.csv.gz", gzipSync(table(MANY)).subarray(0, -12), /s.csv.gz: the gzip data is cut short/],
  ["s.lean.gz", Buffer.from("\x1f\x8bnot gzip at all", "latin1"), /s.lean.gz: the gzip data is damaged/],
  ["s.json", JSON.stringify(ROWS).slice(0, -9), /s.json, row 3: not valid JSON \(the file is cut short/],
  ["s.json", `${JSON.stringify(ROWS)} x`, /s.json, row 4: not valid JSON/],
  ["s.csv", table(ROWS).slice(0, -9), /s.csv:6: a quote is never closed/],
  ["s.csv", "Title\nid,statement\n\na,theorem a : ∀ n, n = n", /s.csv:4: expected 2 cells and found 3/],
  ["s.csv", "id,statement\na,theorem a :\n True", /s.csv:3: expected 2 cells and found 1/],
  ["s.csv", "statement;weight\nx;1.200", /s.csv:2: "weight": expected a whole number, not "1.200"/],
  ["s.csv", "statement,Statement\nx,y", /two columns are named "statement"/],
  ["s.csv", "id,text\n1,x", /no column is named "formal_statement" or .*; found id,text/],
  ["s.parquet", parquet([{ text: "x" }]), /no column is named .*; found text/],
  ["s.parquet", parquet(ROWS).subarray(0, -9), /s.parquet: cannot be read as Parquet/],
])("names what is wrong with %s (%#)", async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

it.each([
  ["line", (chunks: AsyncIterable<string>) => linesOf("f", chunks), "f:1"],
  ["row of an array", (chunks: AsyncIterable<string>) => documentRows("f", chunks, true), "f, row 1"],
])("refuses a %s that never ends", async (_, parse, place) => {
  async function* endless() {
    yield '["';
    for (;;) yield "x".repeat(65_536);
  }
  await expect(parse(endless()).next()).rejects.toThrow(`${place}: longer than the limit of 64000000`);
});

describe("many files", () => {
  it("reads a folder in order of name, without what is not data", async () => {
    const decoy = "theorem decoy : True := sorry";
    const folder = temporaryFolder({
      "b/Two.lean": "theorem two : True := sorry",
      "a.lean.gz": gzipSync("theorem one : True := sorry"),
      "data/train-00001-of-00002.parquet": parquet([named("four")]),
      "data/train-00000-of-00002.parquet": parquet([named("three")]),
      "Defs.lean": "def one := 1",
      "info.json": '{\n"rows": 4}',
      "list.json": '[{"dataset_path": "b"}]',
      ...{ ".lake/A.lean": decoy, ".A.lean": decoy, "lakefile.lean": decoy, "README.md": decoy },
    });
    symlinkSync(folder, join(folder, "b", "loop"));
    const warnings: string[] = [];
    const rows = await readDataset({ files: [folder] }, (line) => warnings.push(line));
    expect(rows.map(({ id, split }) => [id, split])).toEqual([
      ["one", undefined],
      ["two", undefined],
      ["three", "train"],
      ["four", "train"],
    ]);
    expect(warnings).toEqual([expect.stringContaining("info.json"), expect.stringContaining("list.json")]);
  });

  it("stops at a folder with no statements, or with a broken file", async () => {
    const read = (files: Record<string, string>) => readStatements([temporaryFolder(files)], "");
    await expect(read({ "Defs.lean": "def one := 1" })).rejects.toThrow("holds no statements");
    await expect(read({ "a.jsonl": `${jsonLines([named("a")])}{"id": ` })).rejects.toThrow("a.jsonl:2");
  });

  it("follows STP's dataset list from the root above it, with its weights", async () => {
    const folder = temporaryFolder({
      "RL/configs/list.json": JSON.stringify([
        { dataset_path: "assets/a.json", label: ["a"] },
        { dataset_path: "assets/b.jsonl", weight: 256 },
      ]),
      "assets/a.json": JSON.stringify([named("a")]),
      "assets/b.jsonl": jsonLines([named("a"), { ...named("b"), weight: 2 }]),
      "loop.json": '[{"dataset_path": "loop.json"}]',
      "lost.json": '[{"dataset_path": "assets/lost.json"}]',
    });
    const read = (list: string) => readStatements([join(folder, list)], "");
    expect(await read("RL/configs/list.json")).toMatchObject([
      { id: "a.json:a", weight: 1 },
      { id: "b.jsonl:a", weight: 256 },
      { id: "b", weight: 512 },
    ]);
    await expect(read("loop.json")).rejects.toThrow("a dataset list is read only when named by itself");
    await expect(read("lost.json")).rejects.toThrow("lost.json, row 1: cannot find assets/lost.json");
  });
});
