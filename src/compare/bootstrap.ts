/** A paired interval for the difference between two arms, by resampling both statements and seeds. */
import { mean, sum } from "../core/format.js";
import { Random } from "../core/random.js";

export interface Difference {
  mean: number;
  /** The ends of a 95% interval. */
  low: number;
  high: number;
  /** Whether that interval holds 0, or too few statements differ for it to be trusted. */
  mayBeChance: boolean;
  /** By seed. */
  values: number[];
}

/** A row for each seed, with a score for each statement. */
type ScoreTable = readonly (readonly number[])[];

const RESAMPLES = 5000;
const TAIL = 0.025;
/** With fewer, even a gain on each of them passes no sign test. */
const FEWEST_DIFFERING = 6;

/** Fractions that cancel leave a rounding error, which must not put an interval on one side of 0. */
function snapped(value: number): number {
  return Math.abs(value) < 1e-12 ? 0 : value;
}

/**
 * Every seed has the same statements, so a resample draws the two independently and takes all their pairs.
 * Drawing statements anew within each seed would count one lucky statement as several.
 */
export function pairedDifference(arm: ScoreTable, control: ScoreTable, resamples = RESAMPLES): Difference {
  const gaps = arm.map((scores, seed) => scores.map((score, index) => score - control[seed]![index]!));
  const statements = gaps[0]!.length;
  // On most statements the arms agree in every seed, and drawing one of those adds nothing.
  const differing = [...gaps[0]!.keys()].filter((index) => gaps.some((row) => row[index] !== 0));
  const random = new Random("bootstrap");
  const means = Float64Array.from({ length: resamples }, () => {
    const rows = gaps.map(() => random.pick(gaps)!);
    let total = 0;
    for (let drawn = 0; drawn < statements; drawn++) {
      const place = random.below(statements);
      if (place < differing.length) for (const row of rows) total += row[differing[place]!]!;
    }
    return snapped(total / statements / rows.length);
  }).sort();
  const outside = Math.floor(TAIL * resamples);
  const [low, high] = [means[outside]!, means[resamples - 1 - outside]!];
  const values = gaps.map((row) => snapped(sum(row) / statements));
  const mayBeChance = !(low > 0 || high < 0) || differing.length < FEWEST_DIFFERING;
  return { mean: snapped(mean(values)), low, high, mayBeChance, values };
}
