/** Whether the dataset that a command names is the one that a run has stored. */
import { listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { type DatasetStatement, digestOfDataset } from "../data/statements.js";
import { commandsOf } from "../lean/commands.js";
import { withoutModule } from "../lean/header.js";
import { maskSource } from "../lean/source.js";
import { nameSpan } from "../lean/statement-text.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Store } from "../store/store.js";

type Stored = StoredStatement & { class?: string };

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
  store: Store,
  stored: readonly Stored[],
  given: readonly DatasetStatement[],
  notify?: Notify,
): boolean {
  const accepted = new Set(store.sql.column("SELECT id FROM statements WHERE status = 'ok'"));
  const files = new WeakMap<object, string>();
  const misread: string[] = [];
  let matched = 0;
  for (const row of stored) {
    const next = given[matched];
    if (next && claimOf(next.statement) === claimOf(row.statement)) {
      if (next.weight !== row.weight || next.class !== row.class || !hasHeader(next, row.header, files))
        return false;
      if (accepted.has(row.id) && lacksCommand(next, row.header)) misread.push(row.name);
      matched++;
    } else if (accepted.has(row.id)) return false;
  }
  if (misread.length > 0)
    notify?.(
      `Warning: the run stored headers that lack a command of their file (${listed(misread, 3)}). ` +
        "Those statements may mean something else there, so start a new run.",
    );
  return matched === given.length;
}

/** What differs, if anything does. */
export function datasetChange(
  store: Store,
  given: readonly DatasetStatement[],
  notify?: Notify,
): string | undefined {
  const digest = store.fact("datasetDigest");
  if (digest === digestOfDataset(given)) return undefined;
  const members = store.classes.members();
  const stored = store.statements
    .where("kind = 'dataset'")
    .map((row) => ({ ...row, class: members.get(row.id)?.class }));
  if (digest === undefined && haveSameRows(store, stored, given, notify)) return undefined;
  const before = new Map(stored.map((row) => [row.name, row]));
  const now = new Set(given.map(({ id }) => id));
  const differing = (field: "statement" | "header" | "weight" | "class"): string[] =>
    given
      .filter((row) => before.has(row.id) && before.get(row.id)![field] !== row[field])
      .map(({ id }) => id);
  const changes = Object.entries({
    added: [...now].filter((id) => !before.has(id)),
    removed: [...before.keys()].filter((id) => !now.has(id)),
    edited: differing("statement"),
    "under another header": differing("header"),
    reweighted: differing("weight"),
    "in another class": differing("class"),
  }).flatMap(([change, ids]) => (ids.length > 0 ? `${change}: ${listed(ids, 3)}` : []));
  const rest = "in order, split, label or informal text";
  return `the dataset's statements or their header differ (${changes.join("; ") || rest})`;
}
