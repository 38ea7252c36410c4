/** How a run's last checkpoint within the budget does on `eval.files`. */
import { digestOf } from "../core/digest.js";
import { measure, planSamples } from "../eval/evaluate.js";
import { HeldOut } from "../eval/held-out.js";
import { passAtK } from "../reward/pass-at-k.js";
import type { Caller } from "../sampling/context.js";
import { type Outcome, samplesByEnd } from "../selfplay/budget.js";
import type { StepContext } from "../selfplay/hooks.js";
import { withOpenRun } from "../selfplay/open-run.js";
import { withRun } from "../store/run-folder.js";
import type { PlannedRun } from "./plan.js";
import type { RunResult, Scores } from "./run-result.js";

/** Results are stored where the loop keeps its own, so no statement that either has measured is drawn again. */
async function measureAfter(context: StepContext, iterations: number, digest: string): Promise<void> {
  const { config, run, policy, heldOut, signal } = context;
  const k = config.eval.samples;
  await policy.load(run.checkpointBefore(iterations), signal);
  const plan = await planSamples(context, heldOut.statements, k);
  const measured = await measure(context, plan, { stored: run.store.evaluations.of(iterations - 1) });
  const scores = [...measured].map(([{ id }, tally]): [string, number] => [id, passAtK(tally, k)]);
  run.store.setFacts({ comparedCheckpoint: { digest, passAtK: scores } });
}

/** Once measured it is only read, which starts neither Lean nor a server. */
export async function measureLastCheckpoint(
  { arm, path, given, config }: PlannedRun,
  finished: readonly Outcome[],
  budget: number,
  caller: Caller,
): Promise<RunResult["heldOut"]> {
  const heldOut = await HeldOut.read(config);
  if (heldOut.isEmpty) return undefined;
  const k = config.eval.samples;
  const iterations = samplesByEnd(finished).filter((end) => end <= budget).length;
  const digest = digestOf(heldOut.digest, k, iterations);
  const stored = (): Promise<Scores | undefined> =>
    withRun(path, ({ store }) => {
      const fact = store.fact("comparedCheckpoint");
      return fact?.digest === digest ? new Map(fact.passAtK) : undefined;
    });
  if (!(await stored())) {
    caller.signal.throwIfAborted();
    const which = iterations > 0 ? `the checkpoint of iteration ${iterations - 1}` : "the first checkpoint";
    caller.notify(`Seed ${config.run.seed}, ${arm}: pass@${k} of ${which} on eval.files`);
    await withOpenRun(path, given, caller, (context) => measureAfter(context, iterations, digest));
  }
  return { k, iterations, passAtK: (await stored())! };
}
