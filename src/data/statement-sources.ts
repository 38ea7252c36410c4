/** The entries under one path: a table, a `.lean` file, a folder, or one of STP's dataset lists. */
import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../core/errors.js";
import { MAX_ROW_LENGTH, readText, tooLong } from "../core/text-file.js";
import { blocksOf } from "../lean/blocks.js";
import { commandsOf, countTheorems } from "../lean/commands.js";
import { FileHeaders } from "../lean/file-headers.js";
import { mergeHeaders, withoutModule } from "../lean/header.js";
import { withPlainSpaces } from "../lean/source.js";
import { missingColumn, NoStatements } from "./columns.js";
import { MAX_TEXT_LENGTH, parseRow, readRows, type Row } from "./rows.js";
import { optionsOf } from "./source-file.js";
import { filesUnder, isFolder, listedPath } from "./statement-paths.js";
import { type Entry, entryOf, hasColumn, type Reading, weight } from "./statement-row.js";

/** `position` counts from 1 in its file. */
export type Placed = Entry & { file: string; position: number };

const LEAN_NAME = /\.lean(\.gz)?$/i;
/** The Hub keeps a row's split in the name of its shard. */
const SHARD_NAME = /^(\w+)-\d{5}-of-\d{5}/;

const listItem = z.object({ dataset_path: z.string().min(1), weight });

async function* inLeanFile(path: string, reading: Reading): AsyncGenerator<Placed> {
  const text = withoutModule(withPlainSpaces(await readText(path, MAX_ROW_LENGTH)));
  const commands = commandsOf(text);
  const unread = countTheorems(text) - commands.filter(({ isTheorem }) => isTheorem).length;
  if (unread > 0)
    throw new InputError(
      `${path}: cannot find where ${unread} of its theorems begin; start each on a line of its own`,
    );
  const blocks = blocksOf(commands);
  const theorems = blocks.flatMap((block) => block.theorems);
  if (theorems.length === 0) throw new NoStatements(`${path}: holds no statements`);
  const outer = mergeHeaders(reading.options ?? optionsOf(path), reading.header);
  const file = { text, blocks, complete: (own: string): string => mergeHeaders(outer, own) };
  const headers = new FileHeaders(blocks);
  for (const [index, theorem] of theorems.entries()) {
    const [header, statement] = [file.complete(headers.of(theorem)), theorem.source];
    if (Math.max(header.length, statement.length) > MAX_TEXT_LENGTH)
      throw tooLong(`${path}, theorem ${index + 1} or its header`, MAX_TEXT_LENGTH);
    yield { header, statement, weight: 1, origin: { file, theorem }, file: path, position: index + 1 };
  }
}

async function* inListItem(list: string, row: Row, reading: Reading): AsyncGenerator<Placed> {
  const item = parseRow(row, listItem);
  for await (const entry of entriesAt(listedPath(list, row.place, item.dataset_path), reading, false))
    yield { ...entry, weight: entry.weight * item.weight };
}

async function* inRows(path: string, reading: Reading, mayBeList: boolean): AsyncGenerator<Placed> {
  let count = 0;
  let isEmpty = true;
  const { columns, seenColumns } = reading;
  const present = new Set<string>();
  for await (const row of readRows(path, columns)) {
    count++;
    const own = columns.statement.find((name) => hasColumn(row, name));
    const isListItem = "dataset_path" in row.fields && own === undefined;
    if (isListItem) {
      if (!mayBeList) throw new NoStatements(`${path}: a dataset list is read only when named by itself`);
      isEmpty = false;
      yield* inListItem(path, row, reading);
      continue;
    }
    const titles = [...Object.keys(row.fields), ...(row.nulls ?? [])];
    if (own !== undefined) present.add(own);
    const usual = columns.statement.find((name) => present.has(name));
    if (usual === undefined) throw missingColumn(row.place, columns, titles.join(", "));
    for (const title of titles) seenColumns.add(title);
    const entry = entryOf(row, usual, reading);
    isEmpty &&= entry === undefined;
    if (entry) yield { ...entry, file: path, position: count };
  }
  if (isEmpty) throw new NoStatements(`${path}: holds no statements`);
}

async function* inFolder(folder: string, reading: Reading): AsyncGenerator<Placed> {
  let isEmpty = true;
  for (const path of filesUnder(folder)) {
    const split = SHARD_NAME.exec(basename(path))?.[1];
    try {
      for await (const entry of entriesAt(path, reading, false)) {
        isEmpty = false;
        yield { ...entry, split: entry.split ?? split };
      }
    } catch (error) {
      if (!(error instanceof NoStatements)) throw error;
      // A project has many Lean files of definitions alone; a table that is passed over may be a slip.
      if (!LEAN_NAME.test(path)) reading.notify?.(`Warning: passed over ${error.message}`);
    }
  }
  if (isEmpty) throw new InputError(`${folder}: holds no statements`);
}

/** A list inside a folder or another list would read its files twice, or for ever. */
export function entriesAt(path: string, reading: Reading, mayBeList = true): AsyncGenerator<Placed> {
  if (isFolder(path)) return inFolder(path, reading);
  return LEAN_NAME.test(path) ? inLeanFile(path, reading) : inRows(path, reading, mayBeList);
}
