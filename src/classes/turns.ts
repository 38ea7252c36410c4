/** One budget of samples, taken in turn by several statements (FormalEvolve's RR64). */

/** What each gets when the samples are dealt one at a time, from the first on. */
export function dealInTurn<T>(samples: number, takers: readonly T[]): Map<T, number> {
  return new Map(
    takers.map((taker, place) => [taker, Math.ceil(Math.max(0, samples - place) / takers.length)]),
  );
}

/** The members of each class, in their order. A row without a class is in none. */
export function byClass<Row extends { class?: string }>(rows: readonly Row[]): Row[][] {
  const classes = new Map<string, Row[]>();
  for (const row of rows) {
    if (row.class === undefined) continue;
    if (!classes.has(row.class)) classes.set(row.class, []);
    classes.get(row.class)!.push(row);
  }
  return [...classes.values()];
}
