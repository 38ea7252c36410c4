/** Rows of a Parquet file: one row group at a time, and only the columns that are asked for. */
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, messageOf } from "../core/errors.js";
import { unreadable } from "../core/text-file.js";
import { type Columns, findColumns, type RawRow } from "./columns.js";

export async function* parquetRows(path: string, columns: Columns): AsyncGenerator<RawRow> {
  const refuse = (error: unknown): never => {
    if (error instanceof Error && "errno" in error) throw unreadable(path, error);
    const advice = "it may be cut short, a Git LFS pointer, or compressed with LZ4";
    throw new InputError(`${path}: cannot be read as Parquet (${messageOf(error)}); ${advice}`);
  };
  const file = await asyncBufferFromFile(path).catch(refuse);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const titles = parquetSchema(metadata).children.map(({ element }) => element.name);
  const found = [...findColumns(path, titles, columns)].map(([name, at]) => ({ name, title: titles[at]! }));
  const source = { file, metadata, compressors, columns: found.map(({ title }) => title) };
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await parquetReadObjects({ ...source, rowStart, rowEnd }).catch(refuse);
    for (const [index, row] of rows.entries()) {
      const fields = found.map(({ name, title }) => [name, plain(row[title])]);
      yield { place: `${path}, row ${rowStart + index + 1}`, value: Object.fromEntries(fields) };
    }
    rowStart = rowEnd;
  }
}

/** As JSON would hold it. A 64-bit integer that no number can hold keeps its digits. */
function plain(cell: unknown): unknown {
  if (typeof cell !== "bigint") return cell ?? null;
  return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell);
}
