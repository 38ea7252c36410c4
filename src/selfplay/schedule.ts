/** Which dataset statements an iteration tries. */
import type { Config } from "../config/schema.js";
import { deriveSeed, Random } from "../core/random.js";
import type { Standing } from "../store/attempt-table.js";

export interface Schedule {
  unproved: number[];
  /** Proved, and tried again. */
  revisited: number[];
}

function isProved({ bestPassRate, isRescued }: Standing): boolean {
  return bestPassRate > 0 || isRescued === 1;
}

/** `admit` may hold back some of those that are due, before the cap applies. */
export function scheduleStatements(
  standings: readonly Standing[],
  config: Config,
  iteration: number,
  admit = (due: Standing[]): Standing[] => due,
): Schedule {
  const { seed } = config.run;
  const { revisitBelow, revisitRate } = config.prove;
  const pause = config.additions.spaceRevisits ? config.reward.window : 1;
  const isDue = (standing: Standing): boolean => {
    const { statementId, bestPassRate, lastTried } = standing;
    if (!isProved(standing)) return true;
    if (iteration - lastTried < pause) return false;
    return (
      bestPassRate < revisitBelow || new Random(seed, "revisit", iteration, statementId).next() < revisitRate
    );
  };
  // Under a cap, those that have waited longest go first, in one seeded order for the whole run.
  const tried = admit(standings.filter(isDue))
    .map((standing) => ({ ...standing, rank: deriveSeed(seed, "rotation", standing.statementId) }))
    .sort((left, right) => left.lastTried - right.lastTried || left.rank - right.rank)
    .slice(0, config.dataset.perIteration);
  const idsOf = (proved: boolean): number[] =>
    tried.filter((standing) => isProved(standing) === proved).map(({ statementId }) => statementId);
  return { unproved: idsOf(false), revisited: idsOf(true) };
}
