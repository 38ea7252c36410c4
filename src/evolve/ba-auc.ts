/** The budget-aware area under the curve. */

/** The best score from this cost on. A curve starts at cost 0, and its costs never fall. */
export interface Point {
  cost: number;
  score: number;
}

/** The mean of the best score over costs from 0 to the budget. The last score holds to the end. */
export function baAuc(curve: readonly Point[], budget: number): number {
  const share = (cost = budget): number => Math.min(cost, budget) / budget;
  return curve.reduce(
    (area, { cost, score }, index) => area + score * (share(curve[index + 1]?.cost) - share(cost)),
    0,
  );
}
