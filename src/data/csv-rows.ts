/** Rows of a table as spreadsheets save it. Every cell is text. */
import { pipeline } from "node:stream";
import { CsvError, type Info, parse } from "csv-parse";
import { InputError } from "../core/errors.js";
import { MAX_ROW_LENGTH } from "../core/text-file.js";
import { columnName, type Columns, findColumns, missingColumn, type RawRow } from "./columns.js";

const DELIMITERS = ["\t", ";", ",", "|"];
/** For a table of one column, whose commas are Lean's own. */
const NO_DELIMITER = "\0";

interface Layout {
  /** Where the line of column names starts. A title may stand above it. */
  start: number;
  linesAbove: number;
  delimiter: string;
  /** A space follows each delimiter. */
  isPadded: boolean;
}

/** By the column names alone: Lean text is full of every delimiter, so counting them would mislead. */
function findLayout(path: string, opening: string, columns: Columns): Layout {
  const isRequired = (title: string): boolean =>
    columns.required.includes(columnName(title.replaceAll('"', "")));
  let start = 0;
  for (const [linesAbove, line] of opening.split("\n").entries()) {
    const delimiter = [...DELIMITERS, NO_DELIMITER].find(
      (mark) => (line.includes(mark) || mark === NO_DELIMITER) && line.split(mark).some(isRequired),
    );
    if (delimiter) return { start, linesAbove, delimiter, isPadded: line.includes(`${delimiter} `) };
    start += line.length + 1;
  }
  throw missingColumn(path, columns, opening.trim().split("\n", 1)[0]!);
}

async function* from(start: number, chunks: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    if (start < chunk.length) yield chunk.slice(start);
    start = Math.max(0, start - chunk.length);
  }
}

function faultOf({ code, message }: CsvError): string {
  if (code === "CSV_QUOTE_NOT_CLOSED") return "a quote is never closed; the file may be cut short";
  if (code === "CSV_MAX_RECORD_SIZE") return `longer than the limit of ${MAX_ROW_LENGTH} characters`;
  return `not valid CSV (${message.split(":", 1)[0]})`;
}

export async function* csvRows(
  path: string,
  chunks: AsyncIterable<string>,
  opening: string,
  columns: Columns,
): AsyncGenerator<RawRow> {
  const { start, linesAbove, delimiter, isPadded } = findLayout(path, opening, columns);
  // The parser runs ahead of its reader, so it counts the lines itself.
  let nextLine = linesAbove + 1;
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    trim: isPadded,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MAX_ROW_LENGTH,
    on_record: (cells: string[], { lines }: Info) => {
      const place = `${path}:${nextLine}`;
      nextLine = linesAbove + lines + 1;
      return [place, ...cells];
    },
  });
  const records = pipeline(from(start, chunks), parser, () => undefined);
  let table: { titles: string[]; positions: Map<string, number> } | undefined;
  try {
    for await (const [place, ...cells] of records as AsyncIterable<[string, ...string[]]>) {
      const { titles, positions } = (table ??= {
        titles: cells,
        positions: findColumns(path, cells, columns),
      });
      // Files that were joined repeat their column names.
      if (cells.every((cell, position) => cell.trim() === "" || cell === titles[position])) continue;
      const isShort = [...positions.values()].some((position) => position >= cells.length);
      if (isShort || cells.slice(titles.length).some((cell) => cell.trim() !== "")) {
        const advice = "put quotes around a cell that holds a delimiter or a line break";
        throw new InputError(
          `${place}: expected ${titles.length} cells and found ${cells.length}; ${advice}`,
        );
      }
      const fields = [...positions].map(([name, at]) => [name, cells[at]!.trim() === "" ? null : cells[at]]);
      yield { place, value: Object.fromEntries(fields) };
    }
  } catch (error) {
    throw error instanceof CsvError ? new InputError(`${path}:${nextLine}: ${faultOf(error)}`) : error;
  }
}
