/** The rows of a fixed matrix that have the largest product with others: on ONNX Runtime where it loads, else in a loop. */
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type * as Ort from "onnxruntime-node";
import { nearestModel } from "./nearest-model.js";

export interface Search {
  /** For each of `rows`, `count` fixed rows by falling product plus bias. Of equals, the earlier comes first. */
  nearest(rows: Float32Array, bias: Float32Array, count: number): Promise<Uint32Array>;
  release?(): Promise<void>;
}

export type OpenSearch = (fixed: Float32Array, dimensions: number) => Search | Promise<Search>;

export function plainSearch(fixed: Float32Array, dimensions: number): Search {
  const rank = (row: Float32Array, bias: Float32Array, count: number): number[] => {
    const best: { index: number; score: number }[] = [];
    for (let index = 0; index < bias.length; index++) {
      let score = bias[index]!;
      for (let axis = 0, at = index * dimensions; axis < dimensions; axis++)
        score += row[axis]! * fixed[at++]!;
      if (best.length === count && score <= best[count - 1]!.score) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      if (best.length > count) best.pop();
    }
    return best.map(({ index }) => index);
  };
  return {
    nearest: async (rows, bias, count) => {
      const ranked = new Uint32Array((rows.length / dimensions) * count);
      for (let row = 0; row * dimensions < rows.length; row++) {
        ranked.set(rank(rows.subarray(row * dimensions), bias, count), row * count);
        // Lets a signal be heard.
        await setImmediate();
      }
      return ranked;
    },
  };
}

export async function onnxSearch(ort: typeof Ort, fixed: Float32Array, dimensions: number): Promise<Search> {
  const session = await ort.InferenceSession.create(nearestModel(fixed, dimensions), {
    intraOpNumThreads: availableParallelism(),
  });
  return {
    nearest: async (rows, bias, count) => {
      const { ranked } = await session.run({
        rows: new ort.Tensor(rows, [rows.length / dimensions, dimensions]),
        bias: new ort.Tensor(bias),
        count: new ort.Tensor(BigInt64Array.of(BigInt(count))),
      });
      return Uint32Array.from(ranked!.data as BigInt64Array, Number);
    },
    release: () => session.release(),
  };
}

export const openSearch: OpenSearch = async (fixed, dimensions) => {
  const ort = await import("onnxruntime-node").catch(() => undefined);
  return ort ? onnxSearch(ort, fixed, dimensions) : plainSearch(fixed, dimensions);
};
