/** How many problems got a statement, and how evenly the statements are spread. */
import { sum } from "../core/format.js";
import type { Candidate } from "./candidates.js";
import type { ArmResult, ProblemResult } from "./formalize.js";

export const LABEL = "model-labelled";

export interface ArmFigures {
  /** CH@T: the share of problems with a statement that compiles. */
  compileHit: number;
  /** SH@T: the share with one that the judge accepted. */
  semanticHit: number;
  gini: number;
  topTenthShare: number;
  compiled: number;
  accepted: number;
  acceptedByOrigin: Record<string, number>;
  /** Statements on which the judge gave no opinion that could be read. */
  unreadable: number;
  calls: number;
  callsByPurpose: Record<string, number>;
}

export interface Figures {
  label: typeof LABEL;
  /** Those that have finished. */
  problems: number;
  maxCalls: number;
  judgeCalls: number;
  search: ArmFigures;
  control?: ArmFigures;
}

export function accepted({ candidates }: ArmResult): Candidate[] {
  return candidates.filter(({ label }) => label === "accepted");
}

/** ΣᵢΣⱼ|sᵢ − sⱼ| / (2NΣs + 10⁻⁶), from the ranks. */
export function gini(counts: readonly number[]): number {
  const sorted = counts.toSorted((left, right) => left - right);
  const differences = 2 * sum(sorted.map((value, rank) => value * (2 * rank + 1 - sorted.length)));
  return differences / (2 * sorted.length * sum(sorted) + 1e-6);
}

/** The tenth is rounded up. */
export function topTenthShare(counts: readonly number[]): number {
  const top = counts.toSorted((left, right) => right - left).slice(0, Math.ceil(counts.length / 10));
  return sum(top) / (sum(counts) || 1);
}

function tally(names: readonly string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

function armFigures(arms: readonly ArmResult[]): ArmFigures {
  const counts = arms.map((arm) => accepted(arm).length);
  const candidates = arms.flatMap(({ candidates }) => candidates);
  const calls = arms.flatMap(({ calls }) => calls);
  return {
    compileHit: arms.filter(({ candidates }) => candidates.length > 0).length / arms.length,
    semanticHit: counts.filter((found) => found > 0).length / arms.length,
    gini: gini(counts),
    topTenthShare: topTenthShare(counts),
    compiled: candidates.length,
    accepted: sum(counts),
    acceptedByOrigin: tally(arms.flatMap(accepted).map(({ origin }) => origin)),
    unreadable: candidates.filter(({ label }) => label === "unreadable").length,
    calls: calls.length,
    callsByPurpose: tally(calls),
  };
}

export function figuresOf(results: readonly ProblemResult[], maxCalls: number): Figures {
  const controls = results.flatMap(({ control }) => control ?? []);
  return {
    label: LABEL,
    problems: results.length,
    maxCalls,
    judgeCalls: sum(results.map(({ judgeCalls }) => judgeCalls)),
    search: armFigures(results.map(({ search }) => search)),
    ...(controls.length > 0 ? { control: armFigures(controls) } : {}),
  };
}
