/** The k members of each class that are most worth a prover's samples. */
import { passRate, type Tally } from "../reward/pass-rate.js";
import { byClass } from "./turns.js";

export interface Scored extends Tally {
  class?: string;
  /** 1 if it has a proof that was no sample of its own. */
  isRescued?: number;
}

/** The highest pass rate first. Of equals, one with a proof; then the one that has failed least often. */
export function bestFirst(left: Scored, right: Scored): number {
  const failures = ({ samples, correct }: Tally): number => samples - correct;
  return (
    passRate(right) - passRate(left) ||
    (right.isRescued ?? 0) - (left.isRescued ?? 0) ||
    failures(left) - failures(right)
  );
}

/** In their order, with every row that has no class. */
export function representatives<Row extends Scored>(rows: readonly Row[], k: number): Row[] {
  const chosen = new Set(byClass(rows).flatMap((members) => members.toSorted(bestFirst).slice(0, k)));
  return rows.filter((row) => row.class === undefined || chosen.has(row));
}
