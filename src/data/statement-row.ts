/** One row of a statement set, under the column names of the published sets. */
import { z } from "zod";
import type { Notify } from "../core/notify.js";
import type { Theorem } from "../core/theorem.js";
import { withPlainSpaces } from "../lean/source.js";
import type { Columns } from "./columns.js";
import { identifier, leanText, parseRow, type Row } from "./rows.js";
import { headerOfWholeFile, splitWholeFile } from "./whole-file.js";

/** A statement as its file has it: perhaps with a proof, and with no id or a repeated one. */
export interface Entry extends Theorem {
  id?: string | number;
  weight: number;
  split?: string;
  class?: string;
  label?: string;
  /** One of several rows that each hold a tactic of the same statement's proof. */
  isStep?: boolean;
}

export interface Reading {
  /** For statements that have none of their own. */
  header: string;
  notify?: Notify;
}

/** The first that is filled counts. Where a set has the first two, `statement` is the informal one. */
const STATEMENT_NAMES = ["formal_statement", "statement", "lean4_statement"];
/** Only of whole files: a bare theorem goes by its own name, and stored runs rely on that. */
const FILE_ID_NAMES = ["problem_id", "uuid", "theorem_name"];

/** A spreadsheet writes 2 as `2`, `2.0`, `2,00` or `2E+00`. `2.000` may be two thousand, and is refused. */
const NUMERAL = /^\s*\d+([.,]00?|([.,]\d+)?e\+\d+)?\s*$/i;

export const weight = z
  .preprocess(
    (value) => (typeof value === "string" && NUMERAL.test(value) ? Number(value.replace(",", ".")) : value),
    z.int({ error: ({ input }) => `expected a whole number, not ${JSON.stringify(input)}` }).min(1),
  )
  .default(1);

const schema = z.object({
  id: identifier.optional(),
  name: identifier.optional(),
  header: leanText.optional(),
  split: identifier.optional(),
  // Some sets keep a list of topics or a flag under this name.
  class: z.preprocess(
    (value) => (["object", "boolean"].includes(typeof value) ? undefined : value),
    identifier.optional(),
  ),
  weight,
});
const statementSchemas = new Map(STATEMENT_NAMES.map((name) => [name, z.object({ [name]: leanText })]));

export const STATEMENT_COLUMNS: Columns = {
  required: STATEMENT_NAMES,
  wanted: [...STATEMENT_NAMES, ...FILE_ID_NAMES, ...Object.keys(schema.shape), "label", "tactic"],
};

export function hasStatementField({ fields, nulls }: Row): boolean {
  return STATEMENT_NAMES.some((name) => name in fields || nulls?.includes(name));
}

/** PutnamBench's export has the word `null` for a problem that is not in Lean. */
function isFilled(field: unknown): boolean {
  return typeof field === "string" ? !["", "null"].includes(field.trim()) : field !== undefined;
}

function statementOf(row: Row): string | undefined {
  const name = STATEMENT_NAMES.find((name) => isFilled(row.fields[name]));
  return name && withPlainSpaces(parseRow(row, statementSchemas.get(name)!)[name]!);
}

/** A row with no statement to take is reported, since one among a million should not stop the rest. */
export function entryOf(row: Row, { header: defaultHeader, notify }: Reading): Entry | undefined {
  const statement = statementOf(row);
  const names = ["id", "name", ...FILE_ID_NAMES].map((name) => row.fields[name]);
  const file =
    statement === undefined ? { doubt: "its statement is empty" } : splitWholeFile(statement, names);
  if (file && "doubt" in file) {
    notify?.(`Warning: ${row.place} is passed over, since ${file.doubt}`);
    return undefined;
  }
  const { id, name, header, split, class: group, weight } = parseRow(row, schema);
  const { label } = row.fields;
  const column = header?.trim() ? withPlainSpaces(header) : undefined;
  const fileIds = file ? FILE_ID_NAMES.map((name) => identifier.safeParse(row.fields[name] ?? "").data) : [];
  return {
    id: id ?? name ?? fileIds.find(isFilled),
    header: file ? headerOfWholeFile(file.header, column, defaultHeader) : (column ?? defaultHeader),
    statement: file?.statement ?? statement!,
    weight,
    split: split?.toString(),
    class: group?.toString().trim(),
    label: typeof label === "string" ? label.trim() : undefined,
    isStep: "tactic" in row.fields || row.nulls?.includes("tactic"),
  };
}
