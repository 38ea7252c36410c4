/** The entries under one path: a table, a `.lean` file, a folder, or one of STP's dataset lists. */
import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../core/errors.js";
import { MAX_ROW_LENGTH, readText, tooLong } from "../core/text-file.js";
import { countTheorems, splitLeanFile } from "../lean/commands.js";
import { mergeHeaders } from "../lean/header.js";
import { withPlainSpaces } from "../lean/source.js";
import { NoStatements } from "./columns.js";
import { MAX_TEXT_LENGTH, parseRow, readRows, type Row } from "./rows.js";
import { filesUnder, isFolder, listedPath } from "./statement-paths.js";
import {
  type Entry,
  entryOf,
  hasStatementField,
  type Reading,
  STATEMENT_COLUMNS,
  weight,
} from "./statement-row.js";

/** `position` names an entry that has no other name. */
export type Placed = Entry & { position: string };

const LEAN_NAME = /\.lean(\.gz)?$/i;
/** The Hub keeps a row's split in the name of its shard. */
const SHARD_NAME = /^(\w+)-\d{5}-of-\d{5}/;

const listItem = z.object({ dataset_path: z.string().min(1), weight });

function positionIn(path: string, count: number): string {
  return `${basename(path)}:${count}`;
}

async function* inLeanFile(path: string, reading: Reading): AsyncGenerator<Placed> {
  const text = withPlainSpaces(await readText(path, MAX_ROW_LENGTH));
  const theorems = splitLeanFile(text);
  const unread = countTheorems(text) - theorems.length;
  if (unread > 0)
    throw new InputError(
      `${path}: cannot find where ${unread} of its theorems begin; start each on a line of its own`,
    );
  if (theorems.length === 0) throw new NoStatements(`${path}: holds no statements`);
  let header = "";
  for (const [index, { header: own, statement }] of theorems.entries()) {
    if (Math.max(own.length, statement.length) > MAX_TEXT_LENGTH)
      throw tooLong(`${path}, theorem ${index + 1} or its header`, MAX_TEXT_LENGTH);
    if (own !== theorems[index - 1]?.header) header = mergeHeaders(reading.header, own);
    yield { header, statement, weight: 1, position: positionIn(path, index + 1) };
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
  for await (const row of readRows(path, STATEMENT_COLUMNS)) {
    count++;
    const isListItem = "dataset_path" in row.fields && !hasStatementField(row);
    if (isListItem) {
      if (!mayBeList) throw new NoStatements(`${path}: a dataset list is read only when named by itself`);
      isEmpty = false;
      yield* inListItem(path, row, reading);
      continue;
    }
    if (!hasStatementField(row)) {
      const Fault = count === 1 ? NoStatements : InputError;
      throw new Fault(`${row.place}: no "statement" or "formal_statement"`);
    }
    const entry = entryOf(row, reading);
    isEmpty &&= entry === undefined;
    if (entry) yield { ...entry, position: positionIn(path, count) };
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
