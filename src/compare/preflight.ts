/** What would stop a comparison hours in, or make it unfair, is found before its first run. */
import { isDeepStrictEqual } from "node:util";
import { settingChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { assertUnused } from "../data/folders.js";
import { readDataset } from "../data/statements.js";
import { HeldOut } from "../eval/held-out.js";
import type { Caller } from "../sampling/context.js";
import { withParts } from "../selfplay/parts.js";
import { asReadBy, assertSameRun } from "../selfplay/same-run.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { openLoopTrainer } from "../train/open-trainer.js";
import { type Plan, type PlannedRun, plannedRun } from "./plan.js";

/** A run may resume with these changed, but what it has played stands as it was. */
function warnOfChanges(run: RunFolder, config: Config, notify: Notify): void {
  const before = run.config;
  const verify = { ...config.verify, cache: before.verify.cache };
  const changes = settingChanges(before, { ...config, run: before.run, verify });
  if (changes.length > 0)
    notify(`Warning: ${run.path} was played with other settings: ${changes.join("; ")}.`);
}

/** Finished runs too, since they are not played again and nothing else would look at them. */
async function checkFolders(runs: readonly PlannedRun[], notify: Notify): Promise<void> {
  const shared = runs[0]!.config;
  const heldOut = await HeldOut.read(shared);
  const all = await readDataset(shared.dataset);
  for (const { path, config } of runs) {
    const check = (run: RunFolder): void => {
      const [leanVersion, ownParts] = [run.store.fact("leanVersion"), run.store.fact("ownParts") ?? []];
      const dataset = heldOut.removedFrom(asReadBy(run, all));
      assertSameRun(run, { config, leanVersion, ownParts, heldOut, dataset });
      warnOfChanges(run, config, notify);
    };
    if (RunFolder.exists(path)) await withRun(path, check);
    else assertUnused(path);
  }
}

function partSettings(config: Config): object {
  const { policy, conjecturer, guide, embedder, trainer, verify, queue, lean, additions } = config;
  const search = additions.search && [config.evolve, config.stuck];
  return {
    policy,
    conjecturer,
    guide,
    embedder,
    trainer,
    verify,
    queue,
    lean,
    search,
    restate: additions.restate,
  };
}

/** Opening parts may start a server, so it is spared where the first run is about to open the same ones. */
async function tryParts({ arm, path, config }: PlannedRun, first: Config, caller: Caller): Promise<void> {
  try {
    openLoopTrainer(config);
    if (RunFolder.exists(path) || isDeepStrictEqual(partSettings(config), partSettings(first))) return;
    await withParts(config, {}, caller, ({ policy }) => policy.load(config.policy.checkpoint, caller.signal));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--arm ${arm}: ${error.message}`) : error;
  }
}

export async function preflight(plan: Plan, caller: Caller): Promise<void> {
  const runs = plan.seeds.map((seed) => plan.arms.map((arm) => plannedRun(plan, arm, seed)));
  await checkFolders(runs.flat(), caller.notify);
  for (const run of runs[0]!) await tryParts(run, runs[0]![0]!.config, caller);
}
