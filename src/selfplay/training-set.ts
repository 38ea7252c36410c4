/** Which statements of its dataset a run takes. */
import { byClass } from "../classes/turns.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Notify } from "../core/notify.js";
import { ALL_SPLITS, isTestSplit } from "../data/splits.js";
import { type DatasetStatement, readDataset } from "../data/statements.js";
import type { HeldOut } from "../eval/held-out.js";

/** Without a trainer, a run still writes shards for one. Only `sampling` is there to measure. */
function withoutTestSplit(config: Config, all: DatasetStatement[], notify: Notify): DatasetStatement[] {
  const kept = all.filter(({ split }) => !isTestSplit(split));
  const count = all.length - kept.length;
  if (count === 0 || config.dataset.split !== undefined) return all;
  if (config.run.method === "sampling") {
    notify(
      `${count} statements are in a test split. Sampling takes them too, so do not train on its shards.`,
    );
    return all;
  }
  if (kept.length === 0)
    throw new InputError(
      "every statement of the dataset is in a test split, which a run leaves out. " +
        "To measure on it, use stp eval or eval.files; to train on it, say --split test.",
    );
  notify(`${count} statements are in a test split, and are left out; --split ${ALL_SPLITS} takes them too.`);
  return kept;
}

/** `rows` stand in for the dataset's files. */
export async function trainingSet(
  config: Config,
  heldOut: HeldOut,
  notify: Notify = () => {},
  rows?: DatasetStatement[],
): Promise<DatasetStatement[]> {
  const all = withoutTestSplit(config, rows ?? (await readDataset(config.dataset, notify)), notify);
  const kept = heldOut.removedFrom(all);
  const held = all.filter((row) => heldOut.has(row)).length;
  const classmates = all.length - kept.length - held;
  const orClass = classmates > 0 ? ", or in the class of one that is" : "";
  if (kept.length === 0)
    throw new InputError(`every statement of the dataset is also in eval.files${orClass}`);
  const withClass = classmates > 0 ? `, with ${classmates} more of their classes` : "";
  if (held > 0) notify(`Left out ${plural(held, "statement")} that eval.files also has${withClass}.`);
  const classes = byClass(kept.filter((row) => !heldOut.hasClass(row.class)));
  if (classes.length > 0 && config.classes.shareSamples)
    notify(
      `${classes.flat().length} statements are in ${classes.length} classes, each of which shares one K.`,
    );
  return kept;
}
