/** Re-weights conjectures so that together they resemble the unproved statements. */
import { type OpenSearch, openSearch } from "./nearest.js";
import { BLOCK_ROWS, matrixOf, unitRows } from "./vectors.js";

export interface Target {
  vector: Float32Array;
  /** The statement's dataset weight: how many conjectures it gives to. */
  weight: number;
}

/** Runners-up fetched for each target, since its nearest may close earlier in the block. */
const FIRST_SPARES = 7;

/**
 * One weight for each of the n conjectures. Each target in turn gives n/M to each of its `weight` nearest
 * conjectures by cosine, M being the targets' total weight. A conjecture whose weight has passed `cap` is
 * left out of later searches. Of equally near ones, the earlier wins.
 */
export async function matchToTargets(
  conjectures: readonly Float32Array[],
  targets: readonly Target[],
  cap: number,
  { signal, open = openSearch }: { signal?: AbortSignal; open?: OpenSearch } = {},
): Promise<number[]> {
  const count = conjectures.length;
  if (count === 0) return [];
  const dimensions = conjectures[0]!.length;
  const totalWeight = targets.reduce((sum, target) => sum + target.weight, 0);
  // Gifts are counted, not summed, so that rounding cannot close a conjecture that is exactly at the cap.
  const gifts = new Uint32Array(count);
  const weightOf = (received: number): number => (received === 0 ? 0 : (received * count) / totalWeight);
  const bias = new Float32Array(count);
  let openCount = count;
  /** Gives nothing, and says so, if too many of `ranked` have closed. */
  const give = (ranked: Uint32Array, weight: number): boolean => {
    const chosen = ranked.filter((index) => bias[index] === 0).subarray(0, weight);
    if (chosen.length < Math.min(weight, openCount)) return false;
    for (const index of chosen) {
      if (weightOf(++gifts[index]!) <= cap) continue;
      bias[index] = -Infinity;
      openCount--;
    }
    return true;
  };

  // A target's own norm is the same for every conjecture, so it cannot change their order.
  const search = await open(unitRows(conjectures, dimensions), dimensions);
  try {
    for (let start = 0, spares = FIRST_SPARES; start < targets.length;) {
      signal?.throwIfAborted();
      const block = targets.slice(start, start + BLOCK_ROWS);
      const depth = Math.min(count, Math.max(...block.map(({ weight }) => weight)) + spares);
      const vectors = block.map(({ vector }) => vector);
      const ranked = await search.nearest(matrixOf(vectors, dimensions), bias, depth);
      const stuck = block.findIndex(
        ({ weight }, row) => !give(ranked.subarray(row * depth, (row + 1) * depth), weight),
      );
      start += stuck < 0 ? block.length : stuck;
      if (stuck >= 0) spares *= 2;
    }
  } finally {
    await search.release?.();
  }
  return Array.from(gifts, weightOf);
}
