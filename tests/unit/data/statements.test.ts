import { describe, expect, it } from "vitest";
import { readProofFile } from "../../../src/data/proof-file.js";
import { readStatements } from "../../../src/data/statements.js";
import { statementKey } from "../../../src/lean/statement-text.js";
import { jsonLines, temporaryFile } from "../../support/files.js";

const read = (name: string, content: string | Uint8Array, header = "") =>
  readStatements([temporaryFile(name, content)], header);

const ROWS = [
  { id: "one", statement: "theorem one (n : ℕ) :\n  n = n := by" },
  { id: "two", statement: "theorem two : True := by", header: "import Std" },
];
const CLEAN = [
  { ...ROWS[0], header: "open Nat", weight: 1 },
  { ...ROWS[1], weight: 1 },
];

describe("JSON", () => {
  it.each([
    ["JSON Lines", jsonLines(ROWS)],
    ["an array", JSON.stringify(ROWS, null, 2)],
    ["a byte-order mark, CRLF and blank lines", `\uFEFF\r\n${jsonLines(ROWS).replaceAll("\n", "\r\n \r\n")}`],
    ["no-break spaces", jsonLines(ROWS).replaceAll(" ", "\u00a0")],
    ["CRLF inside a field", jsonLines(ROWS).replace("\\n", "\\r\\n")],
    [
      "other letter case",
      jsonLines(ROWS).replaceAll('"statement"', '"Statement"').replaceAll('"id"', '"ID"'),
    ],
    [
      "nulls",
      jsonLines(
        ROWS.map(({ id, statement, header = null }) => ({
          name: id,
          statement: null,
          formal_statement: statement,
          header,
        })),
      ),
    ],
  ])("reads %s", async (_, content) => {
    expect(await read("set.json", content, "open Nat")).toEqual(CLEAN);
  });

  it.each([
    "",
    " :=",
    ":= by",
    " := sorry",
    " := by\n  sorry\n",
    " := by sorryby",
    " := by\n  simp -- done",
    " := rfl",
  ])("gives one ending to a statement that ends in %j", async (ending) => {
    const claim = "theorem t (k := 1) : let j := k\n  j = j";
    expect((await read("set.jsonl", jsonLines([{ statement: claim + ending }])))[0]!.statement).toBe(
      `${claim} := by`,
    );
  });

  it("keeps rows whose names repeat, and names those that have none", async () => {
    const rows = ["theorem t : True", "theorem t : 1 = 1", "example : 2 = 2"].map((statement) => ({
      statement,
    }));
    expect((await read("set.jsonl", jsonLines(rows))).map(({ id }) => id)).toEqual([
      "t",
      "t#2",
      "set.jsonl:3",
    ]);
  });

  it.each<[string | Uint8Array, RegExp]>([
    [`${jsonLines(ROWS)}\n{"statement": `, /set.jsonl:4: not valid JSON/],
    ['{"id": 1}', /set.jsonl:1: no column is named .*; found id; .* dataset.columns/],
    ['[{"statement": "x"}, {"statement": 5}]', /set.jsonl, row 2: "statement": .*expected string/],
    ['{"statement": "x", "weight": 0.5}', /set.jsonl:1: "weight"/],
    ['{"id": 12345678901234567890, "statement": "x"}', /"id": too large a number/],
    ["5", /set.jsonl:1: expected a JSON object/],
    ["\n", /set.jsonl: holds no statements/],
    [Buffer.from(`\uFEFF${jsonLines(ROWS)}`, "utf16le"), /set.jsonl: not UTF-8/],
    [jsonLines([{ statement: "x".repeat(1_000_001) }]), /longer than the limit of 1000000 characters/],
  ])("names the place of fault %#", async (content, message) => {
    await expect(read("set.jsonl", content)).rejects.toThrow(message);
  });
});

it("tells statements apart by all but name, comments and spacing", () => {
  const key = (statement: string, header = "") => statementKey({ header, statement });
  const original = key('theorem a (x : Nat) : f x "s t" := by');
  expect(key('lemma b(x: Nat):\n  f x "s t" -- note\n := sorry')).toBe(original);
  for (const other of [
    key('theorem a (x : Nat) : fx "s t"'),
    key('theorem a (x : Nat) : f x "s  t"'),
    key('theorem a (x : Nat) : f x "s t"', "open Nat"),
  ])
    expect(other).not.toBe(original);
});

it("reads proofs in each of their shapes", async () => {
  const rows = [
    { id: 1, statement: "s ", proof: "\n p", lemmas: ["l"], other: 0 },
    { id: "b", header: "", statement: "s", proofs: ["p", { proof: "q", lemmas: ["l"] }] },
  ];
  expect(await readProofFile(temporaryFile("p.jsonl", jsonLines(rows)), "h")).toEqual([
    { id: 1, header: "h", statement: "s ", proofs: [{ proof: "\n p", lemmas: ["l"] }] },
    { id: "b", header: "", statement: "s", proofs: [{ proof: " p" }, { proof: " q", lemmas: ["l"] }] },
  ]);
  await expect(readProofFile(temporaryFile("p.jsonl", '{"id": 1, "statement": "s"}'), "")).rejects.toThrow(
    'p.jsonl:1: give either "proof" or "proofs"',
  );
});
