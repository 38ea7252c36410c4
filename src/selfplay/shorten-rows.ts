/** Shortening takes Lean's time, so it is for the proofs that the prover may be rewarded for. */
import { pooledPassRate } from "../reward/pass-rate.js";
import type { Sampler } from "../sampling/sampler.js";
import type { Attempt } from "../store/attempt-table.js";
import type { Context } from "./context.js";
import type { Hooks } from "./hooks.js";

function mayBeRewarded(
  { config: { reward }, run }: Context,
  attempt: Attempt,
  { plan, log }: Sampler,
): boolean {
  // The reward of a negation, or of a class's member, does not follow its own pass rate.
  if (plan.drawsAll) return true;
  const tally = log.tally();
  if (tally.correct === plan.stopAt) return false;
  const { statementId, iteration } = attempt;
  const window = [
    ...run.store.attempts.tallies(statementId, iteration - reward.window + 1, iteration - 1),
    tally,
  ];
  // The earlier attempts leave the window before this one does.
  return window.some((_, first) => pooledPassRate(window.slice(first)) < reward.proverMaxPassRate);
}

export const SHORTEN_ROWS: Hooks = {
  async replaceProofs(context, attempt, sampler) {
    const proofs = context.run.store.attempts.proofsOf(attempt.id);
    return proofs.length > 0 && mayBeRewarded(context, attempt, sampler) ? sampler.shortened(proofs) : [];
  },
};
