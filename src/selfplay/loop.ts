/**
 * Self-play. Every stage reads from the store, writes to it, and skips what is already there,
 * so running the loop again resumes it.
 */
import { existsSync } from "node:fs";
import { admitStatements } from "./admit.js";
import { isBudgetSpent } from "./budget.js";
import { conjecture } from "./conjecture.js";
import type { Context } from "./context.js";
import { exportShards } from "./export.js";
import { measureHeldOut } from "./held-out.js";
import { Meter } from "./meter.js";
import { prove } from "./prove.js";
import { prune } from "./prune.js";
import { chooseNegations, reportRefutations } from "./refute.js";
import { reward } from "./reward.js";
import { scheduleStatements } from "./schedule.js";
import { searchStuck } from "./search.js";
import { chooseSeeds } from "./seeds.js";
import { budgetCount, whoseTurn } from "./shares.js";
import { summarise } from "./summary.js";
import { train } from "./train.js";
import { carryProofsBack, chooseVariants } from "./variants.js";

/** The dataset statements that are due, any negations and variants, and new conjectures to match the unproved ones. */
async function chooseStatements(context: Context, iteration: number): Promise<number[]> {
  const { config, run } = context;
  const planned = run.store.attempts.of(iteration);
  if (planned.length > 0) return planned.map(({ statementId }) => statementId);
  const standings = run.store.attempts.standings(iteration);
  const { unproved, revisited } = scheduleStatements(standings, config, iteration, (due) =>
    whoseTurn(context, due, iteration),
  );
  const scheduled = new Set(unproved);
  const open = standings.filter(({ statementId }) => scheduled.has(statementId));
  const negations = await chooseNegations(context, open);
  const variants = await chooseVariants(context, open);
  const seeds =
    config.run.method === "stp" && unproved.length > 0 ? await chooseSeeds(context, iteration, unproved) : [];
  return [
    ...unproved,
    ...revisited,
    ...negations,
    ...variants,
    ...(await conjecture(context, iteration, seeds, budgetCount(context, unproved))),
  ];
}

/** Proofs of stuck statements from elsewhere than their own samples. */
async function rescueStuck(context: Context, iteration: number, meter: Meter): Promise<void> {
  const { restate, search } = context.config.additions;
  // A resumed run may have a larger budget or limit, and a proof found now would be missing from these shards.
  if (existsSync(context.run.shards(iteration))) return;
  if (restate) await meter.time("proving", () => carryProofsBack(context, iteration));
  if (search) await meter.time("searching", () => searchStuck(context, iteration));
}

export async function selfPlay(context: Context): Promise<void> {
  const { config, run, policy, signal, emit } = context;
  const { store } = run;
  await prune(context);
  await admitStatements(context);
  for (let iteration = store.finishedIterations().length; iteration < config.run.iterations; iteration++) {
    if (isBudgetSpent(config.run.budget, store.finishedIterations())) break;
    signal.throwIfAborted();
    emit({ type: "iteration-started", iteration });
    const meter = new Meter(context, iteration);

    await meter.time("loading", () => policy.load(run.checkpointBefore(iteration), signal));
    const statements = await meter.time("conjecturing", () => chooseStatements(context, iteration));
    await meter.time("proving", () => prove(context, iteration, statements));
    await rescueStuck(context, iteration, meter);
    const selection = await meter.time("rewarding", () => reward(context, iteration));
    const counts = await meter.time("rewarding", () => summarise(context, iteration, selection));
    const shards = await meter.time("exporting", () => exportShards(context, iteration));
    const trained = await meter.time("training", () => train(context, iteration, shards));
    const heldOut = await meter.time("evaluating", () => measureHeldOut(context, iteration, trained));

    const summary = { ...counts, rows: shards.rows, trained, heldOut, ...meter.cost };
    store.finishIteration(summary);
    run.writeMirrors();
    reportRefutations(context, iteration);
    emit({ type: "iteration-finished", summary });
    await prune(context);
  }
}
