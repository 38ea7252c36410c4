/** What the plot shows of the curves: a band for each arm, and the range of rates that tells them apart. */
import { type Spread, spreadOf } from "./comparison.js";
import { type Curve, rateAt } from "./curve.js";

export type Band = [samples: number, passRate: Spread][];

/** The spread of the curves wherever one of them bends, up to `width`. */
export function bandOf(curves: readonly Curve[], width: number): Band {
  const bends = new Set(curves.flat().map(([samples]) => Math.min(samples, width)));
  return [...bends]
    .sort((left, right) => left - right)
    .map((samples) => [samples, spreadOf(curves.map((curve) => rateAt(curve, samples)))]);
}

/** Each seed's curve less the control's of that seed, so that what the two share cancels. */
export function gapCurves(curves: readonly Curve[], controls: readonly Curve[]): Curve[] {
  return curves.map((curve, seed) => {
    const control = controls[seed]!;
    const bends = [...new Set([...curve, ...control].map(([samples]) => samples))];
    return bends
      .sort((left, right) => left - right)
      .map((samples) => [samples, rateAt(curve, samples) - rateAt(control, samples)]);
  });
}

const STEPS_PER_UNIT = [1000, 500, 200, 100, 50, 20, 10];
const MAX_STEPS = 10;

/** Most of the rise is in the first iteration, where arms are alike, so the axis starts at its end. */
export function rateAxis(
  curves: readonly Curve[],
  width: number,
): { min: number; max: number; interval: number } {
  const start = Math.min(width / 2, Math.max(...curves.map((curve) => curve[1]![0])));
  const low = Math.min(...curves.map((curve) => rateAt(curve, start)));
  const high = Math.max(...curves.map((curve) => rateAt(curve, width)));
  const margin = Math.max((high - low) / 50, 0.001);
  const axes = STEPS_PER_UNIT.map((perUnit) => ({
    perUnit,
    first: Math.floor(Math.max(0, low - margin) * perUnit),
    last: Math.ceil(Math.min(1, high + margin) * perUnit),
  }));
  const { perUnit, first, last } = axes.find(({ first, last }) => last - first <= MAX_STEPS)!;
  return { min: first / perUnit, max: last / perUnit, interval: 1 / perUnit };
}
