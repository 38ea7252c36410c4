/** Embeddings as matrices, and as neighbours. */
import { RunError } from "../core/errors.js";
import { openSearch, plainSearch } from "./nearest.js";

/** Rows in one matrix product, which bounds the memory. */
export const BLOCK_ROWS = 256;

/** Under this many pairs, a loop ends before ONNX Runtime has started. */
const FEW_PAIRS = 100_000;

export function matrixOf(vectors: readonly Float32Array[], dimensions: number): Float32Array {
  const matrix = new Float32Array(vectors.length * dimensions);
  for (const [row, vector] of vectors.entries()) {
    if (vector.length !== dimensions)
      throw new RunError(`the embedder gave vectors of ${dimensions} and of ${vector.length} dimensions`);
    matrix.set(vector, row * dimensions);
  }
  return matrix;
}

export function unitRows(vectors: readonly Float32Array[], dimensions: number): Float32Array {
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

export function cosine(left: Float32Array, right: Float32Array): number {
  const { length } = left;
  const both = unitRows([left, right], length);
  return both.subarray(length).reduce((sum, value, axis) => sum + value * both[axis]!, 0);
}

/** For each query, the indices of up to `count` of the pool, by falling cosine. */
export async function neighbours(
  pool: readonly Float32Array[],
  queries: readonly Float32Array[],
  count: number,
  signal: AbortSignal,
): Promise<number[][]> {
  const depth = Math.min(count, pool.length);
  if (depth === 0) return queries.map(() => []);
  const dimensions = pool[0]!.length;
  const open = pool.length * queries.length < FEW_PAIRS ? plainSearch : openSearch;
  const search = await open(unitRows(pool, dimensions), dimensions);
  const found: number[][] = [];
  try {
    while (found.length < queries.length) {
      signal.throwIfAborted();
      const block = queries.slice(found.length, found.length + BLOCK_ROWS);
      const ranked = await search.nearest(matrixOf(block, dimensions), new Float32Array(pool.length), depth);
      found.push(...block.map((_, row) => [...ranked.subarray(row * depth, (row + 1) * depth)]));
    }
  } finally {
    await search.release?.();
  }
  return found;
}
