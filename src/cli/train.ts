/** `stp train`: one training step, outside a run. */
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { deriveSeed } from "../core/random.js";
import { assertUnused } from "../data/folders.js";
import type { ShardRow } from "../data/shard-row.js";
import { Renderer } from "../llm/renderer.js";
import { auditedRows, iterationRows } from "../selfplay/rows.js";
import { finalData, initialData } from "../selfplay/steps/final-retraining.js";
import { withRun } from "../store/run-folder.js";
import { trainOnRows } from "../train/checkpoint.js";
import { openTrainer } from "../train/open-trainer.js";
import { collect, commandWithSettings, configOf, reportUnusedIn } from "./options.js";
import { notify, print, warn } from "./output.js";
import { configOver, finishedIteration } from "./run-options.js";

interface Options {
  initial?: string[];
  iteration?: string;
  final?: boolean;
  run?: string;
  out: string;
}

async function train(
  config: Config,
  out: string,
  gather: () => Promise<Iterable<ShardRow>> | Iterable<ShardRow>,
  start: { checkpoint?: string; randomSeed: number } = {
    randomSeed: deriveSeed(config.run.seed, "train from scratch"),
  },
): Promise<void> {
  const trainer = openTrainer(config);
  if (!trainer) throw new InputError('trainer.kind is "none", so there is nothing to train with');
  assertUnused(out);
  const rows = await trainOnRows(trainer, auditedRows(await gather(), "left out", warn), config, {
    ...start,
    out,
  });
  print(`Trained on ${rows} rows; the checkpoint is in ${out}`);
}

export const trainCommand: Command = commandWithSettings("train", "run one training step", [
  "header",
  "workers",
])
  .addOption(
    new Option(
      "--initial <path>",
      "from the base model, on a file of proofs or a folder of shards; may be repeated",
    )
      .argParser(collect)
      .conflicts(["iteration", "final", "run"]),
  )
  .addOption(
    new Option(
      "--iteration <n>",
      "on that iteration's rows, from the checkpoint that sampled them",
    ).conflicts("final"),
  )
  .option("--final", "from the base model, on a run's final re-training data")
  .option("--run <folder>", "the run's folder, for --iteration and --final")
  .requiredOption("--out <folder>", "a new or empty folder")
  .action(async ({ initial, iteration: given, final, run: path, out }: Options) => {
    if (initial !== undefined) {
      const config = await configOf(trainCommand);
      await reportUnusedIn(trainCommand, ["trainer"]);
      const trainer = { ...config.trainer, initialData: initial.map((file) => resolve(file)) };
      return train(config, out, () => initialData({ ...config, trainer }, notify));
    }
    if (path === undefined || (!final && given === undefined))
      throw new InputError(
        "say what to train on: --initial PATH, or --run DIR with --iteration N or --final",
      );
    await withRun(path, async (run) => {
      const config = await configOver(run, trainCommand);
      if (given === undefined) return train(config, out, () => finalData(run, config, notify));
      const iteration = finishedIteration(run, given);
      const randomSeed = deriveSeed(config.run.seed, "train", iteration);
      const rows = iterationRows(run.store, await Renderer.open(config), iteration);
      await train(config, out, () => rows, { checkpoint: run.checkpointBefore(iteration), randomSeed });
    });
  });
