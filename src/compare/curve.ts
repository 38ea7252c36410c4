/** A run's cumulative pass rate against its samples: linear between the ends of its iterations. */
import { type Outcome, samplesByEnd } from "../selfplay/budget.js";

export type Point = [samples: number, passRate: number];

/** It starts at (0, 0), and its samples never fall. */
export type Curve = Point[];

/** Past its end a curve is level. */
export function rateAt(curve: Curve, samples: number): number {
  const index = curve.findLastIndex(([x]) => x <= samples);
  const [[x0, y0], next] = [curve[index]!, curve[index + 1]];
  return next ? y0 + ((next[1] - y0) * (samples - x0)) / (next[0] - x0) : y0;
}

/** It ends exactly at the budget, whether the run went past that or stopped short of it. */
export function curveOf(iterations: readonly Outcome[], budget: number): Curve {
  const ends = samplesByEnd(iterations);
  const whole: Curve = [
    [0, 0],
    ...ends.map((end, index): Point => [end, iterations[index]!.cumulativePassRate]),
  ];
  return [...whole.filter(([samples]) => samples < budget), [budget, rateAt(whole, budget)]];
}

/** How much of each iteration lies within the budget, and so how much of its gain the curve counts. */
export function sharesWithin(iterations: readonly Outcome[], budget: number): number[] {
  return samplesByEnd(iterations).map((end, index, ends) => {
    const start = ends[index - 1] ?? 0;
    return end <= budget ? 1 : start >= budget ? 0 : (budget - start) / (end - start);
  });
}

export function finalRate(curve: Curve): number {
  return curve.at(-1)![1];
}

/** The area under it over its width: its mean height, from 0 to 1. */
export function areaOf(curve: Curve): number {
  const area = curve.slice(1).reduce((total, [x1, y1], index) => {
    const [x0, y0] = curve[index]!;
    return total + ((x1 - x0) * (y0 + y1)) / 2;
  }, 0);
  return area / curve.at(-1)![0];
}

/** Where it first has that rate, if it ever does. */
export function samplesToReach(curve: Curve, rate: number): number | undefined {
  const index = curve.findIndex(([, y]) => y >= rate);
  if (index <= 0) return curve[index]?.[0];
  const [[x0, y0], [x1, y1]] = [curve[index - 1]!, curve[index]!];
  return x0 + (x1 - x0) * ((rate - y0) / (y1 - y0));
}
