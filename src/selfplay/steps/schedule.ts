/** Which dataset statements step 3 tries: the unproved, and some of the proved. */
import type { Config } from "../../config/schema.js";
import { deriveSeed, Random } from "../../core/random.js";
import type { StatementProgress } from "../../store/attempt-table.js";

export interface Schedule {
  unproved: number[];
  /** Proved, and tried again. */
  revisited: number[];
}

export function isProved({ bestPassRate, isRescued }: StatementProgress): boolean {
  return bestPassRate > 0 || isRescued === 1;
}

/** `admit` may hold back some of those that are due, before the cap applies. */
export function scheduleStatements(
  dataset: readonly StatementProgress[],
  config: Config,
  iteration: number,
  admit = (due: StatementProgress[]): StatementProgress[] => due,
): Schedule {
  const { seed } = config.run;
  const { revisitBelow, revisitRate } = config.prove;
  const isDue = (progress: StatementProgress): boolean => {
    const { statementId, bestPassRate } = progress;
    if (!isProved(progress)) return true;
    return (
      bestPassRate < revisitBelow || new Random(seed, "revisit", iteration, statementId).next() < revisitRate
    );
  };
  // Under a cap, those that have waited longest go first, in one seeded order for the whole run.
  const tried = admit(dataset.filter(isDue))
    .map((progress) => ({ ...progress, rank: deriveSeed(seed, "rotation", progress.statementId) }))
    .sort((left, right) => left.lastTried - right.lastTried || left.rank - right.rank)
    .slice(0, config.dataset.perIteration);
  const idsOf = (proved: boolean): number[] =>
    tried.filter((progress) => isProved(progress) === proved).map(({ statementId }) => statementId);
  return { unproved: idsOf(false), revisited: idsOf(true) };
}
