/**
 * Drawing K samples in rounds. No round is larger than the successes still needed, so an attempt stops on the very
 * sample at which drawing one by one would, and the estimate for that rule is unbiased.
 */
import type { Config } from "../config/schema.js";
import { pooledPassRate, type Tally } from "./pass-rate.js";

/**
 * The successes at which to stop: one more than settles every decision, since the estimate leaves the last one out.
 * `earlier` holds the statement's other tallies in the reward's window. Nothing where all K are needed.
 */
export function stoppingPoint(
  samples: number,
  earlier: readonly Tally[],
  { prove, reward }: Pick<Config, "prove" | "reward">,
): number | undefined {
  const isSettled = (correct: number): boolean =>
    correct / samples > Math.max(reward.conjectureMaxPassRate, reward.finalMaxPassRate) &&
    correct / samples >= prove.revisitBelow &&
    pooledPassRate([...earlier, { samples, correct }]) >= reward.proverMaxPassRate;
  for (let correct = 1; correct + 1 < samples; correct++) if (isSettled(correct)) return correct + 1;
  return undefined;
}

export interface Quota {
  samples: number;
  stopAt?: number;
}

/** How many to draw next; 0 at the end. */
export function nextRound({ samples, stopAt = Infinity }: Quota, drawn: Tally): number {
  return Math.max(0, Math.min(samples - drawn.samples, stopAt - drawn.correct));
}

/** Haldane's estimate, for an attempt that ended on its last success. Plain `correct / samples` would run high. */
export function stoppedPassRate({ samples, correct }: Tally): number {
  return (correct - 1) / (samples - 1);
}
