/** A comparison's figures and findings in words, for any table. */
import { count, plural } from "../core/format.js";
import type { Difference } from "./bootstrap.js";
import type { Comparison } from "./comparison.js";

/** Percentage points, with a sign. A figure near 0 gets more digits, since its side of 0 is the point. */
export function points(share: number): string {
  const size = Math.abs(100 * share);
  if (size === 0) return "0.0";
  return `${share < 0 ? "−" : "+"}${size < 0.05 ? size.toPrecision(1) : size.toFixed(1)}`;
}

/** Only the control has no difference. */
export function differenceText(difference?: Difference): string {
  if (!difference) return "control";
  const { mean, low, high } = difference;
  return `${points(mean)} (${points(low)} to ${points(high)})`;
}

function finding(subject: string, control: string, { mean, low, high, mayBeChance }: Difference): string {
  const side = mean > 0 ? "ahead of" : mean < 0 ? "behind" : "level with";
  const reason = low > 0 || high < 0 ? "too few statements differ" : "the interval holds 0";
  const doubt = mean === 0 ? "" : `, but that may be chance: ${reason}`;
  return `${subject} is ${side} ${control}${mayBeChance ? doubt : ", and the interval excludes 0"}.`;
}

/** A sentence for each difference from the control. */
export function findings({ seeds, control, arms }: Comparison): string[] {
  const lines = arms.flatMap(({ name, difference, heldOut }) => [
    ...(difference ? [finding(name, control!, difference)] : []),
    ...(heldOut?.difference
      ? [finding(`On held-out statements, ${name}`, control!, heldOut.difference)]
      : []),
  ]);
  const caveat =
    "With one seed, an interval cannot show how much runs vary, so any difference may be chance.";
  return seeds.length === 1 && lines.length > 0 ? [...lines, caveat] : lines;
}

export function termsText({ plannedSeeds, seeds, budgets }: Comparison): string {
  const budget = [...new Set([Math.min(...budgets), Math.max(...budgets)])].map(count).join(" to ");
  const part = seeds.length < plannedSeeds ? `${seeds.length} of ` : "";
  return `Means over ${part}${plural(plannedSeeds, "seed")}, at a budget of ${budget} samples.`;
}

export const LEAN_TIME_NOTE =
  "Lean CPU is the time of each run's distinct proofs. It leaves out imports, checks of statements, fixed scripts, " +
  "shortening, the search's failed tries and held-out statements.";
