/** The choice of a parent: good for its island, and seldom used (the paper's Eq. 2). */
import { sum } from "../core/format.js";
import type { Random } from "../core/random.js";

export interface ParentStats {
  /** 1 if it compiles, 2 if the judge accepted it too. */
  score: number;
  /** How often it was a parent. */
  uses: number;
}

const SHARPNESS = 10;
const USE_PENALTY = 1.05;
const LEAST_SPREAD = 1e-6;

function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function parentWeights(island: readonly ParentStats[]): number[] {
  const middle = median(island.map(({ score }) => score));
  const spread = Math.max(median(island.map(({ score }) => Math.abs(score - middle))), LEAST_SPREAD);
  return island.map(({ score, uses }) => {
    // Far below the median the power is infinite, and the weight is 0 as it should be.
    const merit = 1 / (1 + Math.exp((-SHARPNESS * (score - middle)) / spread));
    return merit / (1 + USE_PENALTY * uses);
  });
}

/** An index, drawn in proportion to its weight. */
export function drawIndex(weights: readonly number[], random: Random): number {
  let left = random.next() * sum(weights);
  const index = weights.findIndex((weight) => (left -= weight) < 0);
  return index < 0 ? weights.findLastIndex((weight) => weight > 0) : index;
}
