/** The unbiased estimate of pass@k (Chen et al., arXiv 2107.03374), with an interval. */
import type { VerdictCounts } from "../core/verifier.js";
import type { Tally } from "./pass-rate.js";

interface Estimate {
  k: number;
  passRate: number;
  /** A 95% interval for the pass rate on more statements of the same kind. */
  low: number;
  high: number;
}

export interface ClassFigures {
  classes: number;
  /** Those with a proved member. */
  covered: number;
  coverage: number;
  /** Up to the size of the largest class, where it is the coverage. */
  bestOfK: { k: number; coverage: number }[];
}

export interface SplitResult {
  /** `all` comes first, and then each `split` of the set. */
  split: string;
  statements: number;
  /** A sample counts if a repair of it is accepted. */
  passAtK: Estimate[];
  /** If any was repaired: the repairs, and pass@k without them. */
  repairs?: Tally & { firstTries: Estimate[] };
  /** Of all their samples. */
  verdicts?: VerdictCounts;
  /** If any of them has a class. */
  classes?: ClassFigures;
}

const Z_95 = 1.959964;

/** 1, 2, 4 and so on, and the number itself. */
export function doublingUpTo(most: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(most)) }, (_, power) => 2 ** power), most];
}

/** The chance that k of the samples, drawn without replacement, hold a correct one. */
export function passAtK({ samples, correct }: Tally, k: number): number {
  let allWrong = 1;
  for (let drawn = 0; drawn < k && correct > 0; drawn++)
    allWrong *= Math.max(0, samples - correct - drawn) / Math.max(1, samples - drawn);
  return 1 - allWrong;
}

/** Wilson's interval. It is made for values of 0 or 1, which vary most, so here it errs on the wide side. */
export function estimate(tallies: readonly Tally[], k: number): Estimate {
  const count = tallies.length;
  const passRate = tallies.reduce((sum, tally) => sum + passAtK(tally, k), 0) / count;
  const centre = (count * passRate + Z_95 ** 2 / 2) / (count + Z_95 ** 2);
  const radius = (Z_95 * Math.sqrt(count * passRate * (1 - passRate) + Z_95 ** 2 / 4)) / (count + Z_95 ** 2);
  return { k, passRate, low: Math.max(0, centre - radius), high: Math.min(1, centre + radius) };
}
