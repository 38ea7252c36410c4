/** An ONNX model of one step, `products = rows · fixedᵀ`. The field numbers are those of onnx.proto. */

type Field = [number: number, value: number | string | Uint8Array];

const FLOAT = 1;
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

function floatTensor(name: string): Buffer {
  return message([1, name], [2, message([1, message([1, FLOAT])])]);
}

/** `fixed` is part of the model, so that the runtime packs it for its kernels once and not for every block. */
export function productModel(fixed: Float32Array, dimensions: number): Uint8Array {
  const data = new Uint8Array(fixed.buffer, fixed.byteOffset, fixed.byteLength);
  const constant = message(
    [1, fixed.length / dimensions],
    [1, dimensions],
    [2, FLOAT],
    [8, "fixed"],
    [9, data],
  );
  const transposed = message([1, "transB"], [3, 1], [20, INTEGER_ATTRIBUTE]);
  const node = message([1, "rows"], [1, "fixed"], [2, "products"], [4, "Gemm"], [5, transposed]);
  const graph = message(
    [1, node],
    [2, "product"],
    [5, constant],
    [11, floatTensor("rows")],
    [12, floatTensor("products")],
  );
  return message([1, IR_VERSION], [7, graph], [8, message([2, OPSET])]);
}
