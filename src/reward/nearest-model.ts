/** An ONNX model of `ranked = top(rows · fixedᵀ + bias, count)`. The field numbers are those of onnx.proto. */

type Field = [number: number, value: number | string | Uint8Array];

const FLOAT = 1;
const INT64 = 7;
const INTEGER_ATTRIBUTE = 2;
const IR_VERSION = 8;
const OPSET = 13;

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

function message(...fields: Field[]): Buffer {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === "number") return Buffer.from([...varint(8 * number), ...varint(value)]);
      const bytes = typeof value === "string" ? Buffer.from(value) : value;
      return [Buffer.from([...varint(8 * number + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

function tensor(name: string, type: number): Buffer {
  return message([1, name], [2, message([1, message([1, type])])]);
}

function node(operator: string, inputs: string[], outputs: string[], ...attributes: Field[]): Buffer {
  const numbered = (number: number, names: string[]): Field[] => names.map((name) => [number, name]);
  return message(...numbered(1, inputs), ...numbered(2, outputs), [4, operator], ...attributes);
}

/**
 * `fixed` is part of the model, so that the runtime packs it for its kernels only once. Ranking there too spares
 * copying all the products out, which would take as long as making them.
 */
export function nearestModel(fixed: Float32Array, dimensions: number): Uint8Array {
  const data = new Uint8Array(fixed.buffer, fixed.byteOffset, fixed.byteLength);
  const transposed = message([1, "transB"], [3, 1], [20, INTEGER_ATTRIBUTE]);
  const graph = message(
    [1, node("Gemm", ["rows", "fixed", "bias"], ["scores"], [5, transposed])],
    [1, node("TopK", ["scores", "count"], ["best", "ranked"])],
    [2, "nearest"],
    [5, message([1, fixed.length / dimensions], [1, dimensions], [2, FLOAT], [8, "fixed"], [9, data])],
    [11, tensor("rows", FLOAT)],
    [11, tensor("bias", FLOAT)],
    [11, tensor("count", INT64)],
    [12, tensor("ranked", INT64)],
  );
  return message([1, IR_VERSION], [7, graph], [8, message([2, OPSET])]);
}
