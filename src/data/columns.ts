/** What the readers of each file format share: which columns are asked for, and a row as it was parsed. */
import { InputError } from "../core/errors.js";

export interface Columns {
  /** A table must have one of these. */
  required: readonly string[];
  /** All that are read, the required ones included. */
  wanted: readonly string[];
  /** What the rows in a JSON document take from the objects around them. */
  inherited?: readonly string[];
  /** What to do about a table that has none of `required`. */
  advice?: string;
}

export interface RawRow {
  place: string;
  value: unknown;
}

/** The file can be read, but holds something else. In a folder it is passed over. */
export class NoStatements extends InputError {}

export function columnName(title: string): string {
  return title
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

export function missingColumn(path: string, { required, advice }: Columns, found: string): NoStatements {
  const names = required.map((name) => `"${name}"`).join(" or ");
  const fault = `${path}: no column is named ${names}; found ${found.slice(0, 200) || "none"}`;
  return new NoStatements(advice ? `${fault}; ${advice}` : fault);
}

/** The position of each wanted column that a table has, by its name. */
export function findColumns(path: string, titles: readonly string[], columns: Columns): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [position, name] of titles.map(columnName).entries()) {
    if (positions.has(name)) throw new InputError(`${path}: two columns are named "${name}"`);
    if (columns.wanted.includes(name)) positions.set(name, position);
  }
  if (columns.required.some((name) => positions.has(name))) return positions;
  throw missingColumn(path, columns, titles.join(", "));
}
