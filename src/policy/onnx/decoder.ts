/** A batch of sequences of one length, advanced a step at a time over a KV cache. */
import type { Tensor } from "onnxruntime-node";
import { InputError } from "../../core/errors.js";
import { integers, ones, type OnnxGraph, runGraph } from "./onnx-graph.js";

const PAST = "past_key_values.";
/** The torch trainer's graphs have a second cache, whose one row serves the whole batch. */
const PROMPT = "prompt_key_values.";

type Cache = [name: string, tensor: Tensor][];

function emptyCache({ ort, session }: OnnxGraph, prefix: string): Cache {
  return session.inputMetadata.flatMap((input) => {
    if (!input.isTensor || !input.name.startsWith(prefix)) return [];
    const shape = [1, Number(input.shape[1]), 0, Number(input.shape[3])];
    const data = input.type === "float16" ? new Uint16Array() : new Float32Array();
    return [[input.name, new ort.Tensor(input.type, data, shape)]];
  });
}

function grownCache(cache: Cache, prefix: string, outputs: Record<string, Tensor>): Cache {
  return cache.map(([name]) => [name, outputs[name.replace(prefix, "present.")]!]);
}

export class Decoder {
  private prompt: Cache;
  private cache: Cache;
  private length = 0;

  /** It starts with one empty sequence. */
  constructor(private readonly graph: OnnxGraph) {
    this.prompt = emptyCache(graph, PROMPT);
    this.cache = emptyCache(graph, PAST);
    if (this.cache.length === 0)
      throw new InputError(`the ONNX model is no decoder with a KV cache: it has no ${PAST}*`);
  }

  /** Appends as many tokens to each sequence, and returns the logits of each one's next token. */
  async advance(tokens: readonly (readonly number[])[]): Promise<Float32Array[]> {
    const { graph, length } = this;
    const [rows, added] = [tokens.length, tokens[0]!.length];
    const positions = tokens.flatMap((row) => row.map((_, index) => length + index));
    const outputs = await runGraph(graph, {
      input_ids: integers(graph, tokens.flat(), [rows, added]),
      attention_mask: ones(graph, rows, length + added),
      position_ids: integers(graph, positions, [rows, added]),
      num_logits_to_keep: integers(graph, [1], []),
      use_cache_branch: new graph.ort.Tensor("bool", [length > 0], [1]),
      ...Object.fromEntries([...this.prompt, ...this.cache]),
    });
    if (length === 0 && this.prompt.length > 0) this.prompt = grownCache(this.prompt, PROMPT, outputs);
    else this.cache = grownCache(this.cache, PAST, outputs);
    this.length += added;
    const { data, dims, type } = outputs.logits!;
    if (!(data instanceof Float32Array))
      throw new InputError(`the ONNX model's logits are ${type}, not float32`);
    const stride = data.length / rows;
    return tokens.map((_, row) => data.subarray((row + 1) * stride - dims.at(-1)!, (row + 1) * stride));
  }

  /** The batch becomes these of its sequences. One may be named twice, or not at all. */
  select(rows: readonly number[]): void {
    this.cache = this.cache.map(([name, tensor]) => {
      const [batch, ...rest] = tensor.dims;
      if (rows.length === batch && rows.every((row, index) => row === index)) return [name, tensor];
      const data = tensor.data as Float32Array | Uint16Array;
      const stride = data.length / batch!;
      const selected = new (data.constructor as Float32ArrayConstructor)(rows.length * stride);
      for (const [index, row] of rows.entries())
        selected.set(data.subarray(row * stride, (row + 1) * stride), index * stride);
      return [name, new this.graph.ort.Tensor(tensor.type, selected, [rows.length, ...rest])];
    });
  }
}
