/** How many classes have a proved member. None of this counts toward any statement's own pass rate. */
import { mean } from "../core/format.js";
import { type ClassFigures, doublingUpTo, passAtK } from "./pass-at-k.js";

export interface ClassCount {
  members: number;
  proved: number;
}

/** The chance that k members, drawn without replacement, hold a proved one. A smaller class gives all it has. */
export function bestOfK({ members, proved }: ClassCount, k: number): number {
  return passAtK({ samples: members, correct: proved }, Math.min(k, members));
}

/** Nothing where there is no class. */
export function classFigures(counts: readonly ClassCount[]): ClassFigures | undefined {
  if (counts.length === 0) return undefined;
  const covered = counts.filter(({ proved }) => proved > 0).length;
  const largest = counts.reduce((most, { members }) => Math.max(most, members), 0);
  return {
    classes: counts.length,
    covered,
    coverage: covered / counts.length,
    bestOfK: doublingUpTo(largest).map((k) => ({ k, coverage: mean(counts.map((one) => bestOfK(one, k))) })),
  };
}
