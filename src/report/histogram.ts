/** Pass rates in bins that lie wholly inside or wholly outside a rewarded band. */
import { passRate } from "../reward/pass-rate.js";
import type { TallyCount } from "../store/iteration-counts.js";

/** Pass rates over 0 and up to `max`. */
export interface Band {
  max: number;
  includesMax: boolean;
}

export interface Bin {
  /** A value or an interval, in per cent. */
  label: string;
  rewarded: boolean;
  statements: number;
}

/** Eighths divide the usual numbers of samples evenly. */
const EDGES = Array.from({ length: 9 }, (_, index) => index / 8);

function inPercent(share: number): number {
  return Number((100 * share).toFixed(2));
}

/** 0 and 1 have bins of their own. A rate on any other edge falls on the side that the band's end does. */
export function histogram(tallies: readonly TallyCount[], { max, includesMax }: Band): Bin[] {
  const bin = (label: string, rewarded: boolean, holds: (rate: number) => boolean): Bin => ({
    label,
    rewarded,
    statements: tallies.reduce((sum, tally) => sum + (holds(passRate(tally)) ? tally.statements : 0), 0),
  });
  const edges = [...new Set([...EDGES, max])].sort((left, right) => left - right);
  const intervals = edges.slice(1).map((high, index) => {
    const low = edges[index]!;
    const [hasLow, hasHigh] = [!includesMax && low > 0, includesMax && high < 1];
    return bin(
      `${hasLow ? "[" : "("}${inPercent(low)}, ${inPercent(high)}${hasHigh ? "]" : ")"}`,
      high <= max,
      (rate) => (rate > low && rate < high) || (hasLow && rate === low) || (hasHigh && rate === high),
    );
  });
  return [
    bin("0", false, (rate) => rate === 0),
    ...intervals,
    bin("100", includesMax && max === 1, (rate) => rate === 1),
  ];
}
