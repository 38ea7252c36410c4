/** Whether the dataset that a command names is the one that a run has stored, and if not, how it differs. */
import { listed } from "../core/errors.js";
import { groupBy } from "../core/group-by.js";
import type { Notify } from "../core/notify.js";
import type { Theorem } from "../core/theorem.js";
import { type DatasetStatement, digestOfDataset } from "../data/statements.js";
import { commandsOf } from "../lean/commands.js";
import { withoutModule } from "../lean/header.js";
import { maskSource } from "../lean/source.js";
import { nameSpan, statementKey, theoremName } from "../lean/statement-text.js";
import { type DatasetRow, datasetRows } from "../store/dataset-rows.js";
import type { Store } from "../store/store.js";

const AROUND_THEOREMS = /^(import|set_option|mutual|end)$/;

function words(text: string): string {
  return withoutModule(text).replace(/\s+/g, "");
}

/** Each line of a header that was cut from a file is in that file. Any other header is the same throughout. */
function hasHeader(
  { header, origin }: DatasetStatement,
  stored: string,
  files: WeakMap<object, string>,
): boolean {
  if (header === stored) return true;
  if (!origin) return words(header) === words(stored);
  const { file } = origin;
  if (!files.has(file)) files.set(file, words(file.complete(file.text)));
  const lines = stored.replace(/^\s*(public |meta )+import/gm, "import").split("\n");
  return lines.every((line) => files.get(file)!.includes(words(line)));
}

/** From its keyword on. What stands before that may also be read as part of the header. */
function claimOf(statement: string): string {
  return statement.slice(nameSpan(maskSource(statement))?.[0]);
}

/** Equal for statements that differ only in header, name, comments or spacing. */
export function claimKey({ statement }: Theorem): string {
  return statementKey({ header: "", statement: claimOf(statement) });
}

/** Whether a stored header lacks a command of the file, other than a theorem, an import or an option. */
function lacksCommand({ header, origin }: DatasetStatement, stored: string): boolean {
  if (!origin) return false;
  const kept = words(maskSource(stored));
  return commandsOf(header).some(
    ({ isTheorem, keyword, code }) =>
      !isTheorem && !AROUND_THEOREMS.test(keyword) && !/\sin$/.test(code) && !kept.includes(words(code)),
  );
}

/** For a run with no digest. Ids do not count, nor does the lack of a row that Lean never accepted. */
function haveSameRows(
  stored: readonly DatasetRow[],
  given: readonly DatasetStatement[],
  notify?: Notify,
): boolean {
  const files = new WeakMap<object, string>();
  const misread: string[] = [];
  let matched = 0;
  for (const row of stored) {
    const next = given[matched];
    if (next && claimOf(next.statement) === claimOf(row.statement)) {
      if (next.weight !== row.weight || next.class !== row.class || !hasHeader(next, row.header, files))
        return false;
      if (row.status === "ok" && lacksCommand(next, row.header)) misread.push(row.id);
      matched++;
    } else if (row.status === "ok") return false;
  }
  if (misread.length > 0)
    notify?.(
      `Warning: the run stored headers that lack a command of their file (${listed(misread, 3)}). ` +
        "Those statements may mean something else there, so start a new run.",
    );
  return matched === given.length;
}

export function isSameDataset(store: Store, given: readonly DatasetStatement[], notify?: Notify): boolean {
  const digest = store.fact("datasetDigest");
  return digest === undefined
    ? haveSameRows(datasetRows(store), given, notify)
    : digest === digestOfDataset(given);
}

/** A theorem or a definition that is added to a file changes the headers that are cut from it, so Lean's word decides. */
function meansTheSame(given: DatasetStatement, stored: DatasetRow, files: WeakMap<object, string>): boolean {
  if (statementKey(given) === statementKey(stored)) return true;
  if (!given.origin) return words(given.header + given.statement) === words(stored.header + stored.statement);
  if (stored.inFile)
    return stored.inFile.meaning !== undefined && stored.inFile.meaning === given.inFile?.meaning;
  return hasHeader(given, stored.header, files) && !lacksCommand(given, stored.header);
}

export interface Difference {
  added: DatasetStatement[];
  /** Those that were set aside, and are now gone or mended. */
  dropped: DatasetRow[];
  /** The ids of the run's other statements, by what became of them. */
  changes: Record<string, string[]>;
}

/** Rows are paired by what they say, since an id may change when a row or a file is added. */
export function compareDatasets(store: Store, given: readonly DatasetStatement[]): Difference {
  const namedClaim = (row: Theorem): string => `${theoremName(row.statement)} ${claimKey(row)}`;
  const unpaired = new Set(given);
  const alike = groupBy(given, namedClaim);
  const files = new WeakMap<object, string>();
  const pairs = datasetRows(store).map((stored) => {
    const candidates = (alike.get(namedClaim(stored)) ?? []).filter((row) => unpaired.has(row));
    const fits = (row: DatasetStatement): boolean => meansTheSame(row, stored, files);
    const row = candidates.find((one) => one.id === stored.id && fits(one)) ?? candidates.find(fits);
    if (row) unpaired.delete(row);
    return { stored, row };
  });
  const isSetAside = ({ status }: DatasetRow): boolean => (status ?? "ok") !== "ok";
  const missing = pairs.flatMap(({ stored, row }) => (row ? [] : stored));
  const byId = new Map([...unpaired].map((row) => [row.id, row]));
  const lost = groupBy(
    missing.filter((stored) => !isSetAside(stored)),
    (stored) => {
      const row = byId.get(stored.id);
      if (!row) return "removed";
      unpaired.delete(row);
      return row.statement === stored.statement ? "under another header" : "edited";
    },
  );
  const ids = (change: "removed" | "edited" | "under another header"): string[] =>
    (lost.get(change) ?? []).map(({ id }) => id);
  const differing = (field: "weight" | "class" | "label" | "informal"): string[] =>
    pairs.flatMap(({ stored, row }) => (row && row[field] !== stored[field] ? stored.id : []));
  return {
    added: [...unpaired],
    dropped: missing.filter(isSetAside),
    changes: {
      removed: ids("removed"),
      edited: ids("edited"),
      "under another header": ids("under another header"),
      reweighted: differing("weight"),
      "in another class": differing("class"),
      relabelled: differing("label"),
      // A run without a digest stored none.
      "with other informal text": store.fact("datasetDigest") === undefined ? [] : differing("informal"),
    },
  };
}

export function differenceText({ added, changes }: Difference): string {
  const phrases = Object.entries({ added: added.map(({ id }) => id), ...changes }).flatMap(([change, ids]) =>
    ids.length > 0 ? `${change}: ${listed(ids, 3)}` : [],
  );
  const rest = "in order, ids, split, or rows that were set aside";
  return `the dataset's statements or their header differ (${phrases.join("; ") || rest})`;
}
