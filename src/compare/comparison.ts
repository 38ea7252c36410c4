/** The figures of a comparison, from the curves of its finished seeds. Lists of values follow the seeds. */
import { mean } from "../core/format.js";
import { BASELINE } from "./arms.js";
import { areaOf, type Curve, finalRate, samplesToReach } from "./curve.js";

export interface SeedResult {
  seed: number;
  budget: number;
  /** By arm, each cut at the budget. */
  curves: Map<string, Curve>;
}

export interface Spread {
  mean: number;
  min: number;
  max: number;
  values: number[];
}

/** What it took to reach the rate that the baseline has at the budget, with the same seed. */
export interface Effort {
  samples: number;
  shareOfBudget: number;
  /** Of what the baseline itself took, which is less than the budget if it levelled off. */
  shareOfBaseline: number;
}

export interface Reach {
  /** Null for a seed that did not reach it within the budget. */
  values: (Effort | null)[];
  /** Null unless every seed reached it, since the mean of those that did would flatter the arm. */
  mean: Effort | null;
  /** Only where the mean is null: a lower bound on it, with each miss counted at the budget. */
  meanAbove?: Effort;
}

export interface ArmResult {
  name: string;
  passRate: Spread;
  area: Spread;
  /** Missing without the baseline, or where that proved nothing. */
  toBaseline?: Reach;
  curves: Curve[];
}

export interface Comparison {
  plannedSeeds: number;
  seeds: number[];
  budgets: number[];
  arms: ArmResult[];
}

export function spreadOf(values: number[]): Spread {
  return { mean: mean(values), min: Math.min(...values), max: Math.max(...values), values };
}

function meanEffort(efforts: readonly Effort[]): Effort {
  const of = (field: keyof Effort): number => mean(efforts.map((effort) => effort[field]));
  return {
    samples: of("samples"),
    shareOfBudget: of("shareOfBudget"),
    shareOfBaseline: of("shareOfBaseline"),
  };
}

function reachOf(arm: string, results: readonly SeedResult[]): Reach {
  const tries = results.map(({ budget, curves }) => {
    const baseline = curves.get(BASELINE)!;
    const target = finalRate(baseline);
    const needed = samplesToReach(curves.get(arm)!, target);
    const samples = needed ?? budget;
    const shareOfBaseline = samples / samplesToReach(baseline, target)!;
    return {
      isReached: needed !== undefined,
      effort: { samples, shareOfBudget: samples / budget, shareOfBaseline },
    };
  });
  const values = tries.map(({ isReached, effort }) => (isReached ? effort : null));
  const overall = meanEffort(tries.map(({ effort }) => effort));
  return values.includes(null) ? { values, mean: null, meanAbove: overall } : { values, mean: overall };
}

export function comparisonOf(results: readonly SeedResult[], plannedSeeds: number): Comparison {
  const hasTarget = results.every(
    ({ curves }) => curves.has(BASELINE) && finalRate(curves.get(BASELINE)!) > 0,
  );
  const arms = [...(results[0]?.curves.keys() ?? [])].map((name) => {
    const curves = results.map((result) => result.curves.get(name)!);
    return {
      name,
      passRate: spreadOf(curves.map(finalRate)),
      area: spreadOf(curves.map(areaOf)),
      toBaseline: hasTarget ? reachOf(name, results) : undefined,
      curves,
    };
  });
  return {
    plannedSeeds,
    seeds: results.map(({ seed }) => seed),
    budgets: results.map(({ budget }) => budget),
    arms,
  };
}
