/** The figures of a comparison, from the runs of its finished seeds. Lists of values follow the seeds. */
import { mean } from "../core/format.js";
import { BASELINE, controlAmong } from "./arms.js";
import { type Difference, pairedDifference } from "./bootstrap.js";
import { areaOf, type Curve, finalRate, samplesToReach } from "./curve.js";
import type { RunResult, Scores } from "./run-result.js";

export interface SeedResult {
  seed: number;
  budget: number;
  /** By arm. */
  runs: Map<string, RunResult>;
}

export interface Spread {
  mean: number;
  min: number;
  max: number;
  values: number[];
}

/** What it took to reach the rate that another arm has at the budget, with the same seed. */
export interface Effort {
  samples: number;
  shareOfBudget: number;
  /** Of what that arm itself took, which is less than the budget if it levelled off. */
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

/** Of the last checkpoint that was trained within the budget. */
export interface HeldOutResult {
  k: number;
  statements: number;
  passAtK: Spread;
  difference?: Difference;
  /** How many iterations led to that checkpoint. */
  iterations: number[];
}

export interface ArmResult {
  name: string;
  passRate: Spread;
  /** From the control's pass rate. The control has none. */
  difference?: Difference;
  /** The statements first proved after the first iteration. */
  newlyProved: Spread;
  area: Spread;
  leanSeconds: Spread;
  /** Missing where the control proved nothing. */
  toControl?: Reach;
  /** The same for `expert-iteration`, whether or not that is the control. */
  toBaseline?: Reach;
  /** With `eval.files`. */
  heldOut?: HeldOutResult;
  curves: Curve[];
}

export interface Comparison {
  plannedSeeds: number;
  seeds: number[];
  budgets: number[];
  /** Missing until a seed has finished. */
  control?: string;
  /** Those that every run tried, on which the differences rest. */
  statements: number;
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

/** Nothing if the reference is no arm, or proved nothing in some seed. */
function reachOf(arm: string, reference: string, results: readonly SeedResult[]): Reach | undefined {
  if (!results.every(({ runs }) => runs.has(reference) && finalRate(runs.get(reference)!.curve) > 0))
    return undefined;
  const tries = results.map(({ budget, runs }) => {
    const baseline = runs.get(reference)!.curve;
    const target = finalRate(baseline);
    const needed = samplesToReach(runs.get(arm)!.curve, target);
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

/** An arm's scores by seed and statement. One that some run lacks, as after a fault, has no pair and is left out. */
function pairedScores(
  results: readonly SeedResult[],
  scoresOf: (run: RunResult) => Scores | undefined,
): (arm: string) => number[][] {
  const all = results.flatMap(({ runs }) => [...runs.values()].map(scoresOf));
  const common = [...(all[0]?.keys() ?? [])].filter((id) => all.every((scores) => scores?.has(id)));
  return (arm) => results.map(({ runs }) => common.map((id) => scoresOf(runs.get(arm)!)!.get(id)!));
}

export function comparisonOf(results: readonly SeedResult[], plannedSeeds: number): Comparison {
  const names = [...(results[0]?.runs.keys() ?? [])];
  const control = controlAmong(names);
  const proved = pairedScores(results, (run) => run.proved);
  const passAtK = pairedScores(results, (run) => run.heldOut?.passAtK);
  const arms = names.map((name): ArmResult => {
    const runs = results.map((result) => result.runs.get(name)!);
    const curves = runs.map(({ curve }) => curve);
    const differenceIn = (scores: typeof proved): Difference | undefined =>
      name === control ? undefined : pairedDifference(scores(name), scores(control!));
    const heldOut = runs[0]!.heldOut && {
      k: runs[0]!.heldOut.k,
      statements: passAtK(name)[0]!.length,
      passAtK: spreadOf(passAtK(name).map(mean)),
      difference: differenceIn(passAtK),
      iterations: runs.map((run) => run.heldOut!.iterations),
    };
    return {
      name,
      passRate: spreadOf(curves.map(finalRate)),
      difference: differenceIn(proved),
      newlyProved: spreadOf(runs.map(({ newlyProved }) => newlyProved)),
      area: spreadOf(curves.map(areaOf)),
      leanSeconds: spreadOf(runs.map(({ leanSeconds }) => leanSeconds)),
      toControl: reachOf(name, control!, results),
      toBaseline: reachOf(name, BASELINE, results),
      heldOut,
      curves,
    };
  });
  return {
    plannedSeeds,
    seeds: results.map(({ seed }) => seed),
    budgets: results.map(({ budget }) => budget),
    control,
    statements: control === undefined ? 0 : proved(control)[0]!.length,
    arms,
  };
}
