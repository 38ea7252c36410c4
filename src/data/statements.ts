/** Statement sets: each statement with one ending and an id of its own. */
import type { Config } from "../config/schema.js";
import { digestOf } from "../core/digest.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { readText } from "../core/text-file.js";
import type { Theorem } from "../core/theorem.js";
import { withPlainSpaces } from "../lean/source.js";
import { theoremName, withoutProof } from "../lean/statement-text.js";
import { openAnswer } from "./open-answers.js";
import { MAX_TEXT_LENGTH } from "./rows.js";
import { STARTER } from "./starter.js";
import { entriesAt } from "./statement-sources.js";

export interface DatasetStatement extends Theorem {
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

/** A slice keeps alive the whole file that it was cut from. */
function detached(text: string): string {
  return structuredClone(text);
}

/** A statement without an id takes its theorem's name. A repeated id gets `#2`, `#3` and so on. */
async function* statementsAt(
  paths: readonly string[],
  defaultHeader: string,
  readsClasses = true,
  notify?: Notify,
): AsyncGenerator<DatasetStatement> {
  const repeats = new Map<string, number>();
  const stepsSeen = new Set<string>();
  for (const path of paths) {
    for await (const entry of entriesAt(path, { header: withPlainSpaces(defaultHeader), notify })) {
      const { header, weight, split, label } = entry;
      const membership =
        readsClasses && entry.class ? { class: detached(entry.class), ...(label ? { label } : {}) } : {};
      const name = detached(
        String(entry.id ?? "").trim() || (theoremName(entry.statement) ?? entry.position),
      );
      const statement = withoutProof(entry.statement);
      if (entry.isStep) {
        const key = digestOf(name, header, statement, split);
        if (stepsSeen.has(key)) continue;
        stepsSeen.add(key);
      }
      let id = name;
      while (repeats.has(id)) {
        repeats.set(name, repeats.get(name)! + 1);
        id = `${name}#${repeats.get(name)}`;
      }
      repeats.set(id, 1);
      // A resumed run compares a digest of these, so the order of the keys is fixed.
      yield { id, header, statement, weight, ...(split ? { split } : {}), ...membership };
    }
  }
}

/** Ids are given first, so that a statement has the same one in every selection. */
async function* ofSplit(
  statements: AsyncIterable<DatasetStatement>,
  wanted: string,
  paths: readonly string[],
): AsyncGenerator<DatasetStatement> {
  // STP calls its splits "miniF2F test" and the like.
  const spaced = (split: string): string => ` ${split.trim().toLowerCase()}`;
  const others = new Set<string>();
  let isEmpty = true;
  for await (const statement of statements) {
    if (statement.split === undefined) continue;
    if (spaced(statement.split).endsWith(spaced(wanted))) {
      isEmpty = false;
      yield statement;
    } else others.add(statement.split);
  }
  if (!isEmpty) return;
  const names = listed([...others].map((split) => `"${split}"`));
  const found = names ? `the splits are ${names}` : "no row has a split";
  throw new InputError(`${paths.join(", ")}: no statement is in the split "${wanted}"; ${found}`);
}

/** Rows with the same header share one copy of it. */
async function collect(statements: AsyncIterable<DatasetStatement>): Promise<DatasetStatement[]> {
  const headers = new Map<string, string>();
  const all: DatasetStatement[] = [];
  for await (const row of statements) {
    const header = headers.get(row.header) ?? detached(row.header);
    headers.set(header, header);
    all.push({ ...row, header, statement: detached(row.statement) });
  }
  return all;
}

export function readStatements(paths: readonly string[], defaultHeader: string): Promise<DatasetStatement[]> {
  return collect(statementsAt(paths, defaultHeader));
}

/** Without any file, the starter set. */
export async function* streamDataset(
  { files, header, split, classes }: Config["dataset"],
  notify?: Notify,
): AsyncGenerator<DatasetStatement> {
  const [paths, headerFile] =
    files.length > 0 ? [files, header] : [[STARTER.statements], header ?? STARTER.header];
  const defaultHeader = headerFile === undefined ? "" : await readText(headerFile, MAX_TEXT_LENGTH);
  const statements = statementsAt(paths, defaultHeader, classes, notify);
  yield* split === undefined ? statements : ofSplit(statements, split, paths);
}

/** `notify` hears of what is passed over, and of statements that wait for an answer. Those stay in the set. */
export async function readDataset(dataset: Config["dataset"], notify?: Notify): Promise<DatasetStatement[]> {
  const statements = await collect(streamDataset(dataset, notify));
  const open = notify ? statements.filter(openAnswer).map(({ id }) => id) : [];
  if (open.length > 0)
    notify?.(
      `Warning: an answer is still \`sorry\` in ${open.length} of ${statements.length} statements, which cannot count as proved: ${listed(open)}`,
    );
  return statements;
}
