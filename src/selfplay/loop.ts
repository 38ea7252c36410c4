/**
 * Self-play. Every step reads from the store, writes to it, and skips what is already there,
 * so running the loop again resumes it.
 */
import { plural } from "../core/format.js";
import { addDatasetRow } from "../store/dataset-rows.js";
import { inheritProofs } from "./inherit.js";
import { existsSync } from "node:fs";
import { evaluate } from "../eval/evaluate.js";
import type { SplitResult } from "../reward/pass-at-k.js";
import { admitStatements } from "./admit.js";
import { isBudgetSpent } from "./budget.js";
import { budgetCount, whoseTurn } from "./class-shares.js";
import type { StepContext } from "./hooks.js";
import { Meter } from "./meter.js";
import { prune } from "./prune.js";
import { conjecture } from "./steps/conjecture.js";
import { rewardConjecturer } from "./steps/conjecturer-reward.js";
import { exportShards, mendShards } from "./steps/export.js";
import { prove } from "./steps/prove.js";
import { rewardProver } from "./steps/prover-reward.js";
import { scheduleStatements } from "./steps/schedule.js";
import { chooseSeeds } from "./steps/seeds.js";
import { train } from "./steps/train.js";
import { summarise } from "./summary.js";
import { countingWaits } from "./waits.js";
import { compareWithHeldOut } from "./withhold.js";

/** New statements join between iterations, so that all the steps of one see the same dataset. */
async function takeNewStatements(context: StepContext, iteration: number): Promise<void> {
  const { store } = context.run;
  if (store.hasBegun(iteration)) return;
  if (store.growth.waitingCount() > 0) {
    store.growth.join(iteration, (row) => addDatasetRow(store, row));
    await admitStatements(context);
  }
  await inheritProofs(context);
}

/** The dataset statements that are due, any that hooks add, and new conjectures to match the unproved ones. */
async function chooseStatements(context: StepContext, iteration: number): Promise<number[]> {
  const { config, run, hooks } = context;
  const planned = run.store.attempts.of(iteration);
  if (planned.length > 0) return planned.map(({ statementId }) => statementId);
  const inherited = new Set(run.store.inheritance.statementIds());
  const dataset = run.store.attempts
    .progressBefore(iteration)
    .filter(({ statementId }) => !inherited.has(statementId))
    .filter((progress) => hooks.every((one) => one.isDue?.(context, iteration, progress) ?? true));
  const { unproved, revisited } = scheduleStatements(dataset, config, iteration, (due) =>
    whoseTurn(context, due, iteration),
  );
  const scheduled = new Set(unproved);
  const open = dataset.filter(({ statementId }) => scheduled.has(statementId));
  const more: number[][] = [];
  for (const one of hooks) more.push((await one.moreStatements?.(context, open)) ?? []);
  const seeds =
    config.run.method === "stp" && unproved.length > 0 ? await chooseSeeds(context, iteration, unproved) : [];
  const conjectures = await conjecture(context, iteration, seeds, budgetCount(context, unproved));
  return [unproved, revisited, ...more, conjectures].flat();
}

async function afterProving(context: StepContext, iteration: number, meter: Meter): Promise<void> {
  // A resumed run may have a larger budget or limit, and a proof found now would be missing from these shards.
  if (existsSync(context.run.shards(iteration))) return;
  for (const hooks of context.hooks)
    await meter.time(hooks.stage ?? "proving", async () => hooks.afterProving?.(context, iteration));
}

/** How the iteration's checkpoint does on `eval.files`. */
async function measureHeldOut(
  context: StepContext,
  iteration: number,
  trained: boolean,
): Promise<SplitResult[] | undefined> {
  const { config, run, policy, heldOut, signal } = context;
  if (heldOut.statements.length === 0 || config.eval.eachIteration === false) return undefined;
  if (trained) await policy.load(run.checkpoint(iteration), signal);
  return evaluate(context, heldOut.statements, config.eval.samples, run.store.evaluations.of(iteration));
}

export async function selfPlay(context: StepContext): Promise<void> {
  const { config, run, policy, signal, emit } = context;
  const { store } = run;
  await prune(context);
  await mendShards(context);
  await compareWithHeldOut(context);
  await admitStatements(context);
  for (let iteration = store.finishedIterations().length; iteration < config.run.iterations; iteration++) {
    const hasGrown = store.growth.waitingCount() > 0 || store.growth.addedIn(iteration) !== undefined;
    if (isBudgetSpent(config.run.budget, store.finishedIterations(), hasGrown)) break;
    signal.throwIfAborted();
    await takeNewStatements(context, iteration);
    emit({ type: "iteration-started", iteration });
    const meter = new Meter(context, iteration);

    await meter.time("loading", () => policy.load(run.checkpointBefore(iteration), signal));
    const statements = await meter.time("conjecturing", () => chooseStatements(context, iteration));
    await meter.time("proving", () => prove(countingWaits(context, meter.waits), iteration, statements));
    await afterProving(context, iteration, meter);
    const selection = await meter.time("rewarding", () => rewardConjecturer(context, iteration));
    await meter.time("rewarding", () => rewardProver(context, iteration));
    const counts = await meter.time("rewarding", () => summarise(context, iteration, selection));
    const shards = await meter.time("exporting", () => exportShards(context, iteration));
    const trained = await meter.time("training", () => train(context, iteration, shards));
    const heldOut = await meter.time("evaluating", () => measureHeldOut(context, iteration, trained));

    const summary = { ...counts, rows: shards.rows, trained, heldOut, ...meter.cost };
    store.finishIteration(summary);
    run.writeMirrors();
    emit({ type: "iteration-finished", summary });
    await prune(context);
  }
  const waiting = store.growth.waitingCount();
  if (waiting === 0) return;
  const limit = store.finishedIterations().length < config.run.iterations ? "run.budget" : "--iterations";
  const message = `the run is over before it could try ${plural(waiting, "new statement")}; raise ${limit} to go on`;
  emit({ type: "warning", message });
}
