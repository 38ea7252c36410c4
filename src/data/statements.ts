/** Statement sets: each statement with one ending and an id of its own. */
import type { Config } from "../config/schema.js";
import { digestOf, digestOfList } from "../core/digest.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { readText } from "../core/text-file.js";
import { withoutModule } from "../lean/header.js";
import { withPlainSpaces } from "../lean/source.js";
import { withoutProof } from "../lean/statement-text.js";
import { columnName } from "./columns.js";
import { openAnswer } from "./open-answers.js";
import type { CutStatement } from "./own-file.js";
import { MAX_TEXT_LENGTH } from "./rows.js";
import { isInSplit } from "./splits.js";
import { STARTER } from "./starter.js";
import { type OwnColumns, statementColumns } from "./statement-columns.js";
import { nameOf, sharedNames, StatementIds } from "./statement-ids.js";
import { entriesAt, type Placed } from "./statement-sources.js";

export interface DatasetStatement extends CutStatement {
  /** Unique in its set. */
  id: string;
  /** How many conjectures it gives to in the Wasserstein step. */
  weight: number;
  split?: string;
  /** Statements of one class are wordings of one problem. None of them is known to imply another. */
  class?: string;
  /** Who says that it belongs to its class. */
  label?: string;
}

interface Source {
  paths: readonly string[];
  /** For statements that have none of their own. */
  header: string;
  options?: string;
  columns?: OwnColumns;
  /** The setting that names `columns`, if each of them has to be in some table. */
  columnsSetting?: string;
  classes?: boolean;
  split?: string;
}

/** A slice keeps alive the whole file that it was cut from. */
function detached<T>(value: T): T {
  return structuredClone(value);
}

/** The steps of one proof become one entry. */
async function* entriesOf(source: Source, notify?: Notify): AsyncGenerator<Placed> {
  const header = withoutModule(withPlainSpaces(source.header));
  const reading = {
    header,
    options: source.options,
    columns: statementColumns(source.columns),
    seenColumns: new Set<string>(),
    notify,
  };
  const stepsSeen = new Set<string>();
  for (const path of source.paths) {
    for await (const entry of entriesAt(path, reading)) {
      const statement = withoutProof(entry.statement);
      if (entry.isStep) {
        const key = digestOf(nameOf(entry), entry.header, statement, entry.split);
        if (stepsSeen.has(key)) continue;
        stepsSeen.add(key);
      }
      yield { ...entry, statement };
    }
  }
  if (source.columnsSetting === undefined || reading.seenColumns.size === 0) return;
  for (const [role, title] of Object.entries(source.columns ?? {})) {
    if (title !== undefined && !reading.seenColumns.has(columnName(title)))
      throw new InputError(
        `${source.columnsSetting}.${role}: ${source.paths.join(", ")} has no column "${title}"`,
      );
  }
}

function statementOf(entry: Placed, id: string, readsClasses = true): DatasetStatement {
  const { header, statement, weight, split, label, informal, origin } = entry;
  const membership = readsClasses && entry.class && { class: entry.class, ...(label && { label }) };
  // A resumed run compares a digest of these, so the order of the keys is fixed.
  return {
    ...{ id, header, statement, weight },
    ...(split && { split }),
    ...membership,
    ...(informal && { informal }),
    ...(origin && { origin }),
  };
}

/** Ids are given first, so that a statement has the same one in every selection. */
async function* ofSplit(
  statements: AsyncIterable<DatasetStatement>,
  wanted: string,
  paths: readonly string[],
): AsyncGenerator<DatasetStatement> {
  const others = new Set<string>();
  let isEmpty = true;
  for await (const statement of statements) {
    if (isInSplit(statement.split, wanted)) {
      isEmpty = false;
      yield statement;
    } else if (statement.split !== undefined) others.add(statement.split);
  }
  if (!isEmpty) return;
  const names = listed([...others].map((split) => `"${split}"`));
  const found = names ? `the splits are ${names}` : "no row has a split";
  throw new InputError(`${paths.join(", ")}: no statement is in the split "${wanted}"; ${found}`);
}

/** `findShared` is asked once the first entry is there. */
function statementsOf(
  source: Source,
  entries: AsyncIterable<Placed> | Iterable<Placed>,
  findShared: (first: Placed) => Promise<Map<string, string>>,
): AsyncGenerator<DatasetStatement> {
  async function* all(): AsyncGenerator<DatasetStatement> {
    let ids: StatementIds | undefined;
    for await (const entry of entries) {
      ids ??= new StatementIds(await findShared(entry));
      yield statementOf(entry, ids.next(entry), source.classes);
    }
  }
  return source.split === undefined ? all() : ofSplit(all(), source.split, source.paths);
}

/** Rows with the same header share one copy of it. */
async function collect(source: Source, notify?: Notify): Promise<DatasetStatement[]> {
  const headers = new Map<string, string>();
  const entries: Placed[] = [];
  for await (const { origin, header: own, ...entry } of entriesOf(source, notify)) {
    const header = headers.get(own) ?? detached(own);
    headers.set(header, header);
    entries.push({ ...detached(entry), header, origin });
  }
  const statements: DatasetStatement[] = [];
  for await (const one of statementsOf(source, entries, () => sharedNames(entries))) statements.push(one);
  const open = notify ? statements.filter(openAnswer).map(({ id }) => id) : [];
  if (open.length > 0)
    notify?.(
      `Warning: an answer is still \`sorry\` in ${open.length} of ${statements.length} statements, which cannot count as proved: ${listed(open)}`,
    );
  return statements;
}

/** Without any file, the starter set. */
async function sourceOf({ files, header, split, classes, columns }: Config["dataset"]): Promise<Source> {
  const [paths, headerFile] =
    files.length > 0 ? [files, header] : [[STARTER.statements], header ?? STARTER.header];
  const text = headerFile === undefined ? "" : await readText(headerFile, MAX_TEXT_LENGTH);
  return { paths, header: text, columns, columnsSetting: "dataset.columns", classes, split };
}

export function readStatements(
  paths: readonly string[],
  header: string,
  options?: string,
): Promise<DatasetStatement[]> {
  return collect({ paths, header, options });
}

/** It holds no rows in memory, and so reads a folder or a list twice: first for the names that its files share. */
export async function* streamDataset(
  dataset: Config["dataset"],
  notify?: Notify,
): AsyncGenerator<DatasetStatement> {
  const source = await sourceOf(dataset);
  const isAlone = ({ file }: Placed): boolean => source.paths.every((path) => path === file);
  yield* statementsOf(source, entriesOf(source, notify), (first) =>
    sharedNames(isAlone(first) ? [] : entriesOf(source)),
  );
}

/** `notify` hears of what is passed over, and of statements that wait for an answer. Those stay in the set. */
export async function readDataset(dataset: Config["dataset"], notify?: Notify): Promise<DatasetStatement[]> {
  return collect(await sourceOf(dataset), notify);
}

/** Without `eval.columns`, they may have the dataset's own columns or the usual ones. */
export async function readEvalFiles(config: Config, notify?: Notify): Promise<DatasetStatement[]> {
  const { files, split, columns } = config.eval;
  if (files.length === 0) return [];
  const source = await sourceOf({ ...config.dataset, files, split });
  const own = Object.values(columns).some(Boolean)
    ? { columns, columnsSetting: "eval.columns" }
    : { columnsSetting: undefined };
  return collect({ ...source, ...own }, notify);
}

/** Of what was read, whatever Lean has made of it since. */
export function digestOfDataset(dataset: readonly DatasetStatement[]): string {
  return digestOfList(dataset.map((statement) => ({ ...statement, origin: undefined })));
}
