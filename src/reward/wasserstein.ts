/** Re-weights conjectures so that together they resemble the unproved statements. */
import { RunError } from "../errors.js";
import { type OpenProduct, openProduct } from "./matrix-product.js";

export interface Target {
  vector: Float32Array;
  /** The statement's dataset weight: how many conjectures it gives to. */
  weight: number;
}

/** Targets in one matrix product, which bounds the memory. */
export const BLOCK_ROWS = 256;

function matrixOf(vectors: readonly Float32Array[], dimensions: number): Float32Array {
  const matrix = new Float32Array(vectors.length * dimensions);
  for (const [row, vector] of vectors.entries()) {
    if (vector.length !== dimensions)
      throw new RunError(`the embedder gave vectors of ${dimensions} and of ${vector.length} dimensions`);
    matrix.set(vector, row * dimensions);
  }
  return matrix;
}

function unitRows(vectors: readonly Float32Array[], dimensions: number): Float32Array {
  const matrix = matrixOf(vectors, dimensions);
  for (let start = 0; start < matrix.length; start += dimensions) {
    const row = matrix.subarray(start, start + dimensions);
    let squares = 0;
    for (let index = 0; index < dimensions; index++) squares += row[index]! ** 2;
    const norm = Math.sqrt(squares) || 1;
    for (let index = 0; index < dimensions; index++) row[index]! /= norm;
  }
  return matrix;
}

/** -1 if none is left. */
function nearestOpen(similarities: Float32Array, isClosed: Uint8Array): number {
  let nearest = -1;
  let best = -Infinity;
  for (let index = 0; index < similarities.length; index++) {
    if (similarities[index]! > best && !isClosed[index]) {
      best = similarities[index]!;
      nearest = index;
    }
  }
  return nearest;
}

/**
 * One weight for each of the n conjectures. Each target in turn gives n/M to each of its `weight` nearest
 * conjectures by cosine, M being the targets' total weight. A conjecture whose weight has passed `cap` is
 * left out of later searches. Of equally near ones, the earlier wins.
 */
export async function matchToTargets(
  conjectures: readonly Float32Array[],
  targets: readonly Target[],
  cap: number,
  { signal, open = openProduct }: { signal?: AbortSignal; open?: OpenProduct } = {},
): Promise<number[]> {
  const count = conjectures.length;
  if (count === 0) return [];
  const dimensions = conjectures[0]!.length;
  const totalWeight = targets.reduce((sum, target) => sum + target.weight, 0);
  // Gifts are counted, not summed, so that rounding cannot close a conjecture that is exactly at the cap.
  const gifts = new Uint32Array(count);
  const weightOf = (received: number): number => (received === 0 ? 0 : (received * count) / totalWeight);
  const isClosed = new Uint8Array(count);
  const give = (similarities: Float32Array, weight: number): void => {
    for (let given = 0; given < weight; given++) {
      const nearest = nearestOpen(similarities, isClosed);
      if (nearest < 0) return;
      similarities[nearest] = -Infinity;
      isClosed[nearest] = Number(weightOf(++gifts[nearest]!) > cap);
    }
  };

  // A target's own norm is the same for every conjecture, so it cannot change their order.
  const product = await open(unitRows(conjectures, dimensions), dimensions);
  try {
    for (let start = 0; start < targets.length; start += BLOCK_ROWS) {
      signal?.throwIfAborted();
      const block = targets.slice(start, start + BLOCK_ROWS);
      const vectors = block.map(({ vector }) => vector);
      const similarities = await product.times(matrixOf(vectors, dimensions));
      block.forEach(({ weight }, row) => give(similarities.subarray(row * count, (row + 1) * count), weight));
    }
  } finally {
    await product.release?.();
  }
  return Array.from(gifts, weightOf);
}
