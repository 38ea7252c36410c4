/** One row of a statement set. */
import { z } from "zod";
import type { Notify } from "../core/notify.js";
import { withLineFeeds } from "../core/text-file.js";
import type { Theorem } from "../core/theorem.js";
import { commandsOf } from "../lean/commands.js";
import { withoutModule } from "../lean/header.js";
import { withPlainSpaces } from "../lean/source.js";
import { withoutCommentMarks } from "./informal.js";
import { identifier, leanText, parseRow, type Row } from "./rows.js";
import type { Origin } from "./source-file.js";
import { FILE_ID_NAMES, type StatementColumns } from "./statement-columns.js";
import { headerOfWholeFile, splitWholeFile } from "./whole-file.js";

/** A statement as its file has it: perhaps with a proof, and with no id or a repeated one. */
export interface Entry extends Theorem {
  id?: string | number;
  weight: number;
  split?: string;
  class?: string;
  label?: string;
  origin?: Origin;
  /** One of several rows that each hold a tactic of the same statement's proof. */
  isStep?: boolean;
}

export interface Reading {
  /** For statements that have none of their own. */
  header: string;
  /** In place of those that Lean would give a `.lean` file. */
  options?: string;
  columns: StatementColumns;
  /** Collects the names of the columns that the tables have. */
  seenColumns: Set<string>;
  notify?: Notify;
}

/** A spreadsheet writes 2 as `2`, `2.0`, `2,00` or `2E+00`. `2.000` may be two thousand, and is refused. */
const NUMERAL = /^\s*\d+([.,]00?|([.,]\d+)?e\+\d+)?\s*$/i;

export const weight = z
  .preprocess(
    (value) => (typeof value === "string" && NUMERAL.test(value) ? Number(value.replace(",", ".")) : value),
    z.int({ error: ({ input }) => `expected a whole number, not ${JSON.stringify(input)}` }).min(1),
  )
  .default(1);

const schema = z.object({
  split: identifier.optional(),
  // Some sets keep a list of topics or a flag under this name.
  class: z.preprocess(
    (value) => (["object", "boolean"].includes(typeof value) ? undefined : value),
    identifier.optional(),
  ),
  weight,
});

export function hasColumn({ fields, nulls }: Row, name: string): boolean {
  return Object.hasOwn(fields, name) || nulls?.includes(name) === true;
}

/** PutnamBench's export has the word `null` for a problem that is not in Lean. */
function isFilled(field: unknown): boolean {
  return typeof field === "string" ? !["", "null"].includes(field.trim()) : field !== undefined;
}

/** The first of these columns that is filled. */
function cell<T>(row: Row, names: readonly string[], type: z.ZodType<T>): T | undefined {
  const name = names.find((name) => String((row.fields[name] as string | undefined) ?? "").trim() !== "");
  if (name === undefined) return undefined;
  return type.safeParse(row.fields[name]).data ?? parseRow(row, z.object({ [name]: type }))[name];
}

function isLean(field: unknown): boolean {
  return typeof field === "string" && commandsOf(field).some(({ isTheorem }) => isTheorem);
}

/** Tables that were joined have each row's theorem in one of their columns. Prose may begin with `example`, but has no `:=`. */
function columnOf(row: Row, usual: string, { statement, fallbacks }: StatementColumns): string {
  const first = statement.find((name) => hasColumn(row, name)) ?? usual;
  const isTheorem = (field: unknown): boolean => isLean(field) && (field as string).includes(":=");
  if (isFilled(row.fields[first])) return first;
  return fallbacks.find((name) => isTheorem(row.fields[name])) ?? first;
}

/** `usual` is the column of the table's other rows. A row that leaves it out may still have its words in another. */
function statementOf(row: Row, name: string, usual: string): string | undefined {
  const field = row.fields[name];
  if (!isFilled(field) || (name !== usual && !isLean(field))) return undefined;
  return withoutModule(withPlainSpaces(cell(row, [name], leanText)!));
}

function informalOf({ fields }: Row, names: readonly string[]): string | undefined {
  const name = names.find((name) => typeof fields[name] === "string" && isFilled(fields[name]));
  if (name === undefined || (name === "statement" && isLean(fields[name]))) return undefined;
  return withoutCommentMarks(withLineFeeds(fields[name] as string));
}

/** A row with no statement to take is reported, since one among a million should not stop the rest. */
export function entryOf(row: Row, usualColumn: string, reading: Reading): Entry | undefined {
  const { header: defaultHeader, columns, notify } = reading;
  const column = columnOf(row, usualColumn, columns);
  const statement = statementOf(row, column, usualColumn);
  const given = cell(row, columns.header, leanText);
  const header = given && withoutModule(withPlainSpaces(given));
  const names = [...columns.id, ...FILE_ID_NAMES].map((name) => row.fields[name]);
  const file =
    statement === undefined
      ? { doubt: "its statement is empty" }
      : splitWholeFile(statement, names, (own) => headerOfWholeFile(own, header, defaultHeader));
  if (file && "doubt" in file) {
    notify?.(`Warning: ${row.place} is passed over, since ${file.doubt}`);
    return undefined;
  }
  const { split, class: group, weight } = parseRow(row, schema);
  const { label } = row.fields;
  const fileIds = file ? FILE_ID_NAMES.map((name) => identifier.safeParse(row.fields[name] ?? "").data) : [];
  return {
    id: cell(row, columns.id, identifier) ?? fileIds.find(isFilled),
    ...(file ?? { header: header ?? defaultHeader, statement: statement! }),
    weight,
    split: split?.toString(),
    class: group?.toString().trim(),
    label: typeof label === "string" ? label.trim() : undefined,
    informal: informalOf(
      row,
      columns.informal.filter((name) => name !== column),
    ),
    isStep: hasColumn(row, "tactic"),
  };
}
