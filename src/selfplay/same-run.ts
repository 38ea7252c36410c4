/** Whether a resumed run is still the same run, and if not, what has changed. */
import { methodChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { digestOfList } from "../core/digest.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { DatasetStatement } from "../data/statements.js";
import type { HeldOut } from "../eval/held-out.js";
import type { RunFolder } from "../store/run-folder.js";
import type { Store } from "../store/store.js";
import { INPUT_KEYS, inputChanges } from "./inputs.js";
import { storedConfig } from "./settings.js";

export interface Resumption {
  config: Config;
  leanVersion: string;
  ownParts: readonly string[];
  heldOut: HeldOut;
  /** What this command names, if it names any. */
  dataset?: readonly DatasetStatement[];
}

function datasetChange(store: Store, given: readonly DatasetStatement[]): string {
  const members = store.classes.members();
  const before = new Map(
    store.statements
      .where("kind = 'dataset'")
      .map((row) => [row.name, { ...row, class: members.get(row.id)?.class }]),
  );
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
  return `the dataset's statements or their header differ (${changes.join("; ") || "in order, split or label"})`;
}

export async function assertSameRun(
  run: RunFolder,
  { config, leanVersion, ownParts, heldOut, dataset }: Resumption,
  notify?: Notify,
): Promise<void> {
  const { store } = run;
  const changes = [
    ...methodChanges(storedConfig(run), config, INPUT_KEYS),
    ...(await inputChanges(run, config, notify)),
  ];
  if (dataset && digestOfList(dataset) !== store.fact("datasetDigest"))
    changes.push(datasetChange(store, dataset));
  const trainedOn =
    heldOut.statements.length > 0 ? store.statements.where("kind IN ('dataset', 'variant')") : [];
  const leaked = trainedOn.filter((row) => heldOut.has(row)).map(({ name }) => name);
  if (leaked.length > 0)
    changes.push(`eval.files now hold statements that the run trains on (${listed(leaked, 3)})`);
  if (leanVersion !== store.fact("leanVersion"))
    changes.push(`Lean was ${store.fact("leanVersion")} and is now ${leanVersion}`);
  const [before, now] = [store.fact("ownParts") ?? [], ownParts].map((parts) => parts.join(", ") || "none");
  if (before !== now) changes.push(`the parts plugged in by a program were ${before} and are now ${now}`);
  if (changes.length > 0) {
    throw new InputError(
      `${run.path}: cannot resume, since ${changes.join("; ")}. Undo that, or name a new folder.`,
    );
  }
}
