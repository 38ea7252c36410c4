/** What one statement gets, and how that is drawn in rounds. */
import type { Helper, Proof } from "../core/theorem.js";
import type { Tally } from "../reward/pass-rate.js";

export interface SamplingPlan {
  samples: number;
  /** The successes at which to stop short of `samples`. */
  stopAt?: number;
  /** Whether it must get no `stopAt`, as when its samples are pooled with others. */
  drawsAll?: boolean;
  /** Proofs that need no policy. They count as samples. */
  given?: Proof[];
  /** Whether an accepted proof loses its padding. */
  cutsIdleTails?: boolean;
  /** Whether repair ends with the first proof. */
  needsOneProof?: boolean;
  /** On offer to the policy. */
  helpers?: Helper[];
}

/**
 * How many to draw next; 0 at the end. No round is larger than the successes still needed, so an attempt stops on the
 * very sample at which drawing one by one would, and the estimate for that rule is unbiased.
 */
export function nextRound({ samples, stopAt = Infinity }: SamplingPlan, drawn: Tally): number {
  return Math.max(0, Math.min(samples - drawn.samples, stopAt - drawn.correct));
}

/** Haldane's estimate, for an attempt that ended on its last success. Plain `correct / samples` would run high. */
export function stoppedPassRate({ samples, correct }: Tally): number {
  return (correct - 1) / (samples - 1);
}
