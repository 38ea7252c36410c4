/** A resumed run takes the statements that its dataset has gained. */
import type { Assignment } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { InputError, listed } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Notify } from "../core/notify.js";
import { ALL_SPLITS, isTestSplit } from "../data/splits.js";
import { type DatasetStatement, digestOfDataset } from "../data/statements.js";
import type { HeldOut } from "../eval/held-out.js";
import { statementKey } from "../lean/statement-text.js";
import { type DatasetRow, datasetRows, removeDatasetRow } from "../store/dataset-rows.js";
import type { Store } from "../store/store.js";
import { isHeldOutReason } from "./admit.js";
import { compareDatasets, differenceText, isSameDataset } from "./same-dataset.js";
import { trainingSet } from "./training-set.js";

export interface Growth {
  /** Why the run cannot take this dataset, if it cannot. */
  changes: string[];
  /** Once nothing else stands against resuming. */
  apply(): void;
}

/** The ids of a set are unique, but the run may hold other ones, from when it had fewer files. */
function withFreeIds(rows: readonly DatasetStatement[], taken: Set<string>): DatasetStatement[] {
  const asked = new Set(rows.map(({ id }) => id));
  return rows.map((row) => {
    let id = row.id;
    for (let repeat = 2; taken.has(id) || (id !== row.id && asked.has(id)); repeat++)
      id = `${row.id}#${repeat}`;
    taken.add(id);
    return { ...row, id };
  });
}

/** Counted twice, a statement would move the pass rate with nothing new proved. */
function withoutRepeats(
  rows: readonly DatasetStatement[],
  kept: readonly DatasetRow[],
  notify: Notify,
): DatasetStatement[] {
  const keys = new Set(rows.length > 0 ? kept.map(statementKey) : []);
  const isRepeat = (row: DatasetStatement): boolean => keys.size === keys.add(statementKey(row)).size;
  const repeats = new Set(rows.filter(isRepeat));
  const ids = [...repeats].map(({ id }) => id);
  if (ids.length > 0)
    notify(`Leaving out ${plural(ids.length, "new row")} that the run has already: ${listed(ids, 3)}.`);
  return rows.filter((row) => !repeats.has(row));
}

export interface Admission {
  /** Holds statements to the Lean files that they were cut from, as was done with the first ones. */
  confirm: (rows: readonly DatasetStatement[]) => Promise<DatasetStatement[]>;
  /** Whether new rows of a test split may join. */
  takesTests: boolean;
}

/** An older run has `all` without having asked for it, so it counts for new rows only where this command says it. */
export function takesNewTests({ run, dataset }: Config, given: readonly Assignment[]): boolean {
  return (
    run.method === "sampling" ||
    dataset.split !== ALL_SPLITS ||
    given.some(({ key }) => key === "dataset.split")
  );
}

export async function planGrowth(
  store: Store,
  given: readonly DatasetStatement[],
  { confirm, takesTests }: Admission,
  notify: Notify,
): Promise<Growth> {
  const digest = store.fact("datasetDigest");
  if (isSameDataset(store, given, notify))
    // A digest covers those that wait too.
    return { changes: [], apply: () => digest ?? store.growth.setWaiting([]) };

  const unknown = given.filter((row) => row.origin && !store.statements.datasetHas(statementKey(row)));
  const confirmed = new Map((await confirm(unknown)).map((row) => [row.id, row]));
  const difference = compareDatasets(
    store,
    given.map((row) => confirmed.get(row.id) ?? row),
  );
  const advice = difference.changes.removed?.length
    ? ", and a run can only gain statements, so name its earlier files too"
    : "";
  const isChanged = Object.values(difference.changes).some((ids) => ids.length > 0);
  const tests = new Set(
    difference.added.flatMap(({ id, split }) => (!takesTests && isTestSplit(split) ? id : [])),
  );
  const isTaken = ({ id }: DatasetStatement): boolean => !tests.has(id);
  const apply = (): void =>
    store.atomically(() => {
      // A held-out one stays, since it keeps later members of its class out.
      for (const { statementId, reason } of difference.dropped)
        if (!isHeldOutReason(reason) && !store.withheld.hasStatement(statementId))
          removeDatasetRow(store, statementId);
      const kept = datasetRows(store);
      const added = withFreeIds(
        withoutRepeats(difference.added.filter(isTaken), kept, notify),
        new Set(kept.map(({ id }) => id)),
      );
      store.growth.setWaiting(added);
      if (digest !== undefined) store.setFacts({ datasetDigest: digestOfDataset(given.filter(isTaken)) });
      if (tests.size > 0)
        notify(
          `Leaving out ${plural(tests.size, "new row")} of a test split; --split all takes such rows too.`,
        );
      const next = store.finishedIterations().length;
      const iteration = store.hasBegun(next) ? next + 1 : next;
      if (added.length > 0)
        notify(`Adding ${plural(added.length, "statement")} at the start of iteration ${iteration}.`);
    });
  return { changes: isChanged ? [differenceText(difference) + advice] : [], apply };
}

/** A command that names no dataset needs none of its files, but should not pass over what they have gained in silence. */
export async function warnOfUnreadChanges(
  store: Store,
  config: Config,
  heldOut: HeldOut,
  notify: Notify,
): Promise<void> {
  if (config.dataset.files.length === 0) return;
  try {
    if (isSameDataset(store, await trainingSet(config, heldOut))) return;
  } catch (error) {
    if (error instanceof InputError) return;
    throw error;
  }
  notify(
    `Warning: ${listed(config.dataset.files, 3)} no longer gives just the run's statements. ` +
      "The run goes on with its own; to add new ones, name the dataset with --dataset or --config.",
  );
}
