/** Dot products of many rows with the rows of one fixed matrix: on ONNX Runtime where it loads, else in a loop. */
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type * as Ort from "onnxruntime-node";
import { productModel } from "./product-model.js";

export interface Product {
  /** For each of `rows`, its product with each fixed row. */
  times(rows: Float32Array): Promise<Float32Array>;
  release?(): Promise<void>;
}

export type OpenProduct = (fixed: Float32Array, dimensions: number) => Product | Promise<Product>;

export function plainProduct(fixed: Float32Array, dimensions: number): Product {
  const count = fixed.length / dimensions;
  const timesRow = (row: Float32Array, result: Float32Array): void => {
    for (let column = 0; column < count; column++) {
      let sum = 0;
      for (let index = 0, at = column * dimensions; index < dimensions; index++)
        sum += row[index]! * fixed[at++]!;
      result[column] = sum;
    }
  };
  return {
    times: async (rows) => {
      const result = new Float32Array((rows.length / dimensions) * count);
      for (let row = 0; row * dimensions < rows.length; row++) {
        timesRow(rows.subarray(row * dimensions), result.subarray(row * count));
      }
      // Lets a signal be heard.
      return setImmediate(result);
    },
  };
}

export async function onnxProduct(
  ort: typeof Ort,
  fixed: Float32Array,
  dimensions: number,
): Promise<Product> {
  const session = await ort.InferenceSession.create(productModel(fixed, dimensions), {
    intraOpNumThreads: availableParallelism(),
  });
  return {
    times: async (rows) => {
      const { products } = await session.run({
        rows: new ort.Tensor(rows, [rows.length / dimensions, dimensions]),
      });
      return products!.data as Float32Array;
    },
    release: () => session.release(),
  };
}

export const openProduct: OpenProduct = async (fixed, dimensions) => {
  const ort = await import("onnxruntime-node").catch(() => undefined);
  return ort ? onnxProduct(ort, fixed, dimensions) : plainProduct(fixed, dimensions);
};
