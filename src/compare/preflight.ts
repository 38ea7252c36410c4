/** What would stop a comparison hours in, or make it unfair, is found before its first run. */
import { isDeepStrictEqual } from "node:util";
import { lastingSettings, settingChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { assertUnused } from "../data/folders.js";
import { ALL_BUT_TEST, isInSplit } from "../data/splits.js";
import { readDataset } from "../data/statements.js";
import { HeldOut } from "../eval/held-out.js";
import type { Caller } from "../sampling/context.js";
import { withParts } from "../selfplay/parts.js";
import { assertSameRun } from "../selfplay/same-run.js";
import {
  ADDITIONS,
  inheritedSettings,
  resolveConfig,
  resolveForSampling,
  storedConfig,
} from "../selfplay/settings.js";
import { trainingSet } from "../selfplay/training-set.js";
import { reportUnused, unusedSettings } from "../selfplay/unused-settings.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { openLoopTrainer } from "../train/open-trainer.js";
import { type Plan, type PlannedRun, plannedRun } from "./plan.js";

/** A run may resume with these changed, but what it has done stands as it was. One that it did not use is no change. */
function warnOfChanges(run: RunFolder, config: Config, notify: Notify): void {
  const stored = lastingSettings(storedConfig(run));
  const unused = unusedSettings(storedConfig(run), stored);
  const current = lastingSettings(config).filter(({ key }) => unused.has(key));
  const before = resolveConfig([...stored.filter(({ key }) => !unused.has(key)), ...current]);
  const verify = { ...config.verify, cache: before.verify.cache };
  const evaluation = { ...config.eval, eachIteration: before.eval.eachIteration };
  const changes = settingChanges(before, { ...config, run: before.run, verify, eval: evaluation });
  if (changes.length > 0) notify(`Warning: ${run.path} was run with other settings: ${changes.join("; ")}.`);
}

/** A resumed run keeps its split, and a new one beside it has the command's. */
async function assertSameSplit(splits: ReadonlySet<string>, { dataset }: Config): Promise<void> {
  if (splits.size === 1) return;
  const [first, ...others] = splits;
  const rows = await readDataset({ ...dataset, split: undefined });
  const other = others.find((name) =>
    rows.some(({ split }) => isInSplit(split, name) !== isInSplit(split, first!)),
  );
  if (other === undefined) return;
  throw new InputError(
    `the runs would take different splits, ${first} and ${other}; give --split as the existing ones have it`,
  );
}

/** Finished runs too, since they are not opened again and nothing else would look at them. */
async function checkFolders(runs: readonly PlannedRun[], notify: Notify): Promise<void> {
  const heldOut = await HeldOut.read(runs[0]!.config);
  const splits = new Set<string>();
  for (const { path, given, config: planned } of runs) {
    const check = async (run: RunFolder): Promise<Config> => {
      const config = resolveForSampling([...inheritedSettings(run), ...given]);
      const [leanVersion, ownParts] = [run.store.fact("leanVersion"), run.store.fact("ownParts") ?? []];
      const dataset = await trainingSet(config, heldOut);
      await assertSameRun(run, { config, leanVersion, ownParts, heldOut, dataset }, notify);
      warnOfChanges(run, config, notify);
      return config;
    };
    if (!RunFolder.exists(path)) assertUnused(path);
    const { dataset } = RunFolder.exists(path) ? await withRun(path, check) : planned;
    splits.add(dataset.split ?? ALL_BUT_TEST);
  }
  await assertSameSplit(splits, runs[0]!.config);
}

/** Whether `first` opens all that `config` does. */
function opensNoMore(config: Config, first: Config): boolean {
  const sections = [
    "policy",
    "repair",
    "conjecturer",
    "guide",
    "embedder",
    "trainer",
    "verify",
    "queue",
    "lean",
    "evolve",
    "stuck",
  ] as const;
  return (
    sections.every((section) => isDeepStrictEqual(config[section], first[section])) &&
    ADDITIONS.every((one) => !one.open || !config.additions[one.name] || first.additions[one.name])
  );
}

/** Opening parts may start a server, so it is spared where the first run is about to open the same ones. */
async function tryParts({ arm, path, config }: PlannedRun, first: Config, caller: Caller): Promise<void> {
  try {
    openLoopTrainer(config);
    if (RunFolder.exists(path) || opensNoMore(config, first)) return;
    await withParts(config, {}, caller, ({ policy }) => policy.load(config.policy.checkpoint, caller.signal));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--arm ${arm}: ${error.message}`) : error;
  }
}

/** A shared setting need only serve some arm. */
function reportUnusedSettings({ arms, shared }: Plan, runs: readonly PlannedRun[], notify: Notify): void {
  const [first, ...others] = runs.map(({ config }) => unusedSettings(config, shared));
  reportUnused(
    [...first!].filter(([key]) => others.every((unused) => unused.has(key))),
    notify,
  );
  for (const [index, { name, settings }] of arms.entries())
    reportUnused(unusedSettings(runs[index]!.config, settings), (line) => notify(`--arm ${name}: ${line}`));
}

export async function preflight(plan: Plan, caller: Caller): Promise<void> {
  const runs = plan.seeds.map((seed) => plan.arms.map((arm) => plannedRun(plan, arm, seed)));
  reportUnusedSettings(plan, runs[0]!, caller.notify);
  await checkFolders(runs.flat(), caller.notify);
  for (const run of runs[0]!) await tryParts(run, runs[0]![0]!.config, caller);
}
