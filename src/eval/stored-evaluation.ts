/** An evaluation whose samples are kept: the one iteration of a run folder. It draws what `measure` would. */
import { createWriteStream } from "node:fs";
import { rename } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Sampling } from "../sampling/context.js";
import { withinBudget } from "../sampling/faults.js";
import { storedLog } from "../sampling/sample-log.js";
import type { Sampler } from "../sampling/sampler.js";
import { drawAndCheck } from "../sampling/work.js";
import type { Attempt } from "../store/attempt-table.js";
import { type DatasetRow, datasetRows } from "../store/dataset-rows.js";
import type { RunFolder } from "../store/run-folder.js";
import type { Store } from "../store/store.js";
import {
  dealSamples,
  firstTriesOf,
  type Measured,
  resultOf,
  samplerFor,
  withoutPassedOver,
} from "./evaluate.js";

interface Task {
  row: DatasetRow;
  attempt: Attempt;
  samples: number;
}

/** An attempt for each statement that elaborates. One that met a fault may join them on resuming. */
function planTasks({ config }: Sampling, store: Store): Task[] {
  const rows = datasetRows(store).filter(({ status }) => status === "ok");
  const planned = (): Map<number, Attempt> =>
    new Map(store.attempts.of(0).map((attempt) => [attempt.statementId, attempt]));
  const before = planned();
  store.attempts.plan(
    0,
    rows.map(({ statementId }) => statementId).filter((id) => !before.has(id)),
  );
  const attempts = planned();
  return [...dealSamples(config, rows, config.prove.samples)].map(([row, samples]) => ({
    row,
    samples,
    attempt: attempts.get(row.statementId)!,
  }));
}

/**
 * `start` is called only if there is something to draw, and returns what to call as each attempt ends.
 * A statement that is passed over, or lost to a fault, stays unfinished, so that resuming tries it again.
 */
export async function measureStored(
  context: Sampling,
  store: Store,
  start: () => Promise<(attempt: Attempt) => void>,
): Promise<Measured<DatasetRow>> {
  const tasks = planTasks(context, store);
  const pending = tasks.filter(({ attempt }) => attempt.correct === null);
  const onEnd = pending.length > 0 ? await start() : undefined;
  const samplerOf = ({ row, samples, attempt }: Task): Sampler =>
    samplerFor(context, row, samples, storedLog(store, attempt));
  const check = async (task: Task): Promise<void> => {
    if (task.samples > 0 && task.attempt.samples === null) return;
    await samplerOf(task).check();
    store.attempts.finish(task.attempt, firstTriesOf(resultOf(storedLog(store, task.attempt))));
  };
  const work = { pending, total: tasks.length, nameOf: ({ row }: Task) => row.id };
  const lost = await withinBudget(context, "evaluating", work, (some, guard) =>
    drawAndCheck(context, "evaluating", some, {
      draw: guard((task) => samplerOf(task).draw()),
      check: (task) => guard(check)(task).then(() => onEnd?.(task.attempt)),
    }),
  );
  const tried = tasks.filter((task) => !lost.has(task));
  return withoutPassedOver(
    new Map(tried.map(({ row, attempt }) => [row, resultOf(storedLog(store, attempt))])),
    new Map(tasks.map(({ row, samples }) => [row, samples])),
  );
}

/** A line for each statement, with its distinct correct proofs. `stp verify` reads it. */
export async function writeResults(
  { store, results }: RunFolder,
  measured: Measured<DatasetRow>,
): Promise<void> {
  function* lines(): Generator<string> {
    for (const [{ id, split, header, statement, statementId }, result] of measured) {
      const found = store.attempts.outcomes(statementId, 0, 0).flatMap(({ proofs }) => proofs);
      const proofs = found.map(({ proof, lemmas }) => ({ proof, lemmas }));
      yield `${JSON.stringify({ id, split, solved: proofs.length > 0, ...result, header, statement, proofs })}\n`;
    }
  }
  await pipeline(lines, createWriteStream(`${results}.partial`));
  await rename(`${results}.partial`, results);
}
