/** Runs a comparison seed by seed, so that one that is stopped has whole seeds to show. */
import { RunError } from "../core/errors.js";
import type { Caller } from "../sampling/context.js";
import { isOver, samplesIn } from "../selfplay/budget.js";
import { startOrResume } from "../selfplay/open-run.js";
import type { IterationSummary } from "../store/iteration-summary.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import type { SeedResult } from "./comparison.js";
import { sharedFirstCheckpoint } from "./first-checkpoint.js";
import { measureLastCheckpoint } from "./last-checkpoint.js";
import { type Plan, type PlannedRun, plannedRun } from "./plan.js";
import { type RunResult, runResultOf } from "./run-result.js";

async function finishedIterations(path: string): Promise<IterationSummary[]> {
  return RunFolder.exists(path) ? withRun(path, ({ store }) => store.finishedIterations()) : [];
}

/** A run that is over is only read, which starts neither Lean nor a server. */
async function finish(run: PlannedRun, caller: Caller): Promise<IterationSummary[]> {
  const { arm, path, given, config } = run;
  const { seed, iterations, budget } = config.run;
  if (!isOver(config.run, await finishedIterations(path))) {
    caller.signal.throwIfAborted();
    const end = budget === undefined ? `iteration ${iterations - 1}` : `${budget} samples`;
    caller.notify(`Seed ${seed}, ${arm}: up to ${end}, in ${path}`);
    await startOrResume(path, given, caller, {}, { checkpoint: await sharedFirstCheckpoint(run) });
  }
  // An earlier command may have asked for more.
  return (await finishedIterations(path)).slice(0, iterations);
}

async function runSeed(plan: Plan, seed: number, caller: Caller): Promise<SeedResult> {
  let budget: number | undefined;
  const runs = new Map<string, RunResult>();
  for (const arm of plan.arms) {
    const run = plannedRun(plan, arm, seed, budget);
    const iterations = await finish(run, caller);
    budget ??= run.config.run.budget ?? samplesIn(iterations);
    if (budget === 0) throw new RunError(`${run.path}: it generated no sample, so there is no budget`);
    const heldOut = await measureLastCheckpoint(run, iterations, budget, caller);
    const result = await withRun(run.path, ({ store }) => runResultOf(store, iterations, budget!));
    runs.set(arm.name, { ...result, heldOut });
  }
  return { seed, budget: budget!, runs };
}

export async function* runSeeds(plan: Plan, caller: Caller): AsyncGenerator<SeedResult> {
  for (const seed of plan.seeds) yield await runSeed(plan, seed, caller);
}
