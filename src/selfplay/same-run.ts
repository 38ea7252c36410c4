/** Whether a resumed run is still the same run, and if not, what has changed. */
import { methodChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { DatasetStatement } from "../data/statements.js";
import type { HeldOut } from "../eval/held-out.js";
import type { RunFolder } from "../store/run-folder.js";
import { INPUT_KEYS, inputChanges } from "./inputs.js";
import { compareDatasets, differenceText, isSameDataset } from "./same-dataset.js";
import { storedConfig } from "./settings.js";

export interface Resumption {
  config: Config;
  leanVersion: string;
  ownParts: readonly string[];
  heldOut: HeldOut;
  /** For a run that may not grow: what this command names, if it names any. */
  dataset?: readonly DatasetStatement[];
  /** What else the caller has found to differ. */
  changes?: readonly string[];
}

export async function assertSameRun(
  run: RunFolder,
  { config, leanVersion, ownParts, heldOut, dataset, changes: others = [] }: Resumption,
  notify?: Notify,
): Promise<void> {
  const { store } = run;
  const changes = [
    ...methodChanges(storedConfig(run), config, INPUT_KEYS),
    ...(await inputChanges(run, config, notify)),
    ...others,
  ];
  if (dataset && !isSameDataset(store, dataset, notify))
    changes.push(differenceText(compareDatasets(store, dataset)));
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
