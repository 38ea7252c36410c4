/** Rows of JSON, JSON Lines, CSV and Parquet files, each with the place to name when it is wrong. */
import { z } from "zod";
import { InputError, messageOf } from "../core/errors.js";
import { linesOf, peek, readChunks, withLineFeeds } from "../core/text-file.js";
import { columnName, type Columns, NoStatements, type RawRow } from "./columns.js";
import { nestedRows } from "./nested-rows.js";

export interface Row {
  /** `file:line`, or `file, row n` in a JSON array and in Parquet. */
  place: string;
  /** By name in lower case. Nulls and empty cells are left out. */
  fields: Record<string, unknown>;
  /** The names of those that were left out. */
  nulls?: string[];
}

/** Some tools add the codec inside the file to its name. */
export const PARQUET_NAME = /\.parquet(\.(gz|gzip|snappy|zstd?))?$/i;
export const CSV_NAME = /\.(csv|tsv|txt)(\.gz)?$/i;
/** Enough to hold a table's column names, and any title above them. */
const OPENING_LENGTH = 16_384;

/** Far above any real statement, proof or header, and low enough that Lean parses it at once. */
export const MAX_TEXT_LENGTH = 1_000_000;

export const leanText = z
  .string()
  .max(MAX_TEXT_LENGTH, `longer than the limit of ${MAX_TEXT_LENGTH} characters`)
  .transform(withLineFeeds);

export const identifier = z
  .union([z.string(), z.number()], "expected text or a number")
  .refine(
    (id) => typeof id === "string" || Math.abs(id) <= Number.MAX_SAFE_INTEGER,
    "too large a number; put it in quotes",
  );

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: not valid JSON (${messageOf(error).replace(/\s+/g, " ")})`);
  }
}

export function toRow({ place, value }: RawRow, isFirst = false): Row {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new (isFirst ? NoStatements : InputError)(`${place}: expected a JSON object`);
  }
  const entries = Object.entries(value as Row["fields"]).map(
    ([name, field]) => [columnName(name), field] as const,
  );
  return {
    place,
    fields: Object.fromEntries(entries.filter(([, field]) => field !== null)),
    nulls: entries.filter(([, field]) => field === null).map(([name]) => name),
  };
}

async function* jsonLines(path: string, chunks: AsyncIterable<string>): AsyncGenerator<RawRow> {
  for await (const { place, line } of linesOf(path, chunks)) {
    const text = line.trim();
    if (text !== "") yield { place, value: parseJson(text, place) };
  }
}

/** Each parser is loaded on use, so that other commands start fast. */
async function openRows(path: string, columns?: Columns): Promise<AsyncIterable<RawRow>> {
  if (columns && PARQUET_NAME.test(path))
    return (await import("./parquet-rows.js")).parquetRows(path, columns);
  const [head, chunks] = await peek(readChunks(path), OPENING_LENGTH);
  const opening = head.join("");
  // JSON goes by its content, since an array and JSON Lines are both published as `.json`.
  const bracket = /^\s*(\[|\{(?=(?:.*[[{,])?[ \t]*\n))/.exec(opening)?.[1];
  if (bracket) return (await import("./json-document.js")).documentRows(path, chunks, bracket === "[");
  if (columns && CSV_NAME.test(path) && !/^\s*\{/.test(opening))
    return (await import("./csv-rows.js")).csvRows(path, chunks, opening, columns);
  return jsonLines(path, chunks);
}

/** Without `columns`, JSON alone. */
export async function* readRows(path: string, columns?: Columns): AsyncGenerator<Row> {
  let count = 0;
  for await (const row of await openRows(path, columns)) {
    const nested = count === 0 && columns ? nestedRows(path, row.value, columns) : [];
    for (const one of nested.length > 0 ? nested : [row]) yield toRow(one, count++ === 0);
  }
}

export function parseRow<T>({ place, fields }: Row, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  if (path.length === 0) throw new InputError(`${place}: ${message}`);
  const missing = path.length === 1 && !(path[0]! in fields);
  throw new InputError(`${place}: "${path.join(".")}"${missing ? " is missing" : `: ${message}`}`);
}
