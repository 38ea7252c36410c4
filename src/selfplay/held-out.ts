/** How an iteration's checkpoint does on held-out statements. */
import { evaluate } from "../eval/evaluate.js";
import type { SplitResult } from "../reward/pass-at-k.js";
import type { Context } from "./context.js";

export async function measureHeldOut(
  context: Context,
  iteration: number,
  trained: boolean,
): Promise<SplitResult[] | undefined> {
  const { config, run, policy, heldOut, signal } = context;
  if (heldOut.statements.length === 0) return undefined;
  if (trained) await policy.load(run.checkpoint(iteration), signal);
  return evaluate(context, heldOut.statements, config.eval.samples, run.store.evaluations.of(iteration));
}
