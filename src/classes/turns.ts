/** One budget of samples, taken in turn by several statements (FormalEvolve's RR64). */
import { groupBy } from "../core/group-by.js";

/** What each gets when the samples are dealt one at a time, from the first on. */
export function dealInTurn<T>(samples: number, takers: readonly T[]): Map<T, number> {
  return new Map(
    takers.map((taker, place) => [taker, Math.ceil(Math.max(0, samples - place) / takers.length)]),
  );
}

/** The members of each class, in their order. A row without a class is in none. */
export function byClass<Row extends { class?: string }>(rows: readonly Row[]): Row[][] {
  const members = rows.filter((row) => row.class !== undefined);
  return [...groupBy(members, (row) => row.class).values()];
}
