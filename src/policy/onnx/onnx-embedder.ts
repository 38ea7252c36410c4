/** The mean last hidden state of an encoder, such as a sentence-transformers model. */
import { InputError } from "../../core/errors.js";
import type { Embedder } from "../../core/policy.js";
import { integers, ones, type OnnxGraph, runGraph } from "./onnx-graph.js";

/** Some encoders reserve the first positions of those that they declare. */
const RESERVED_POSITIONS = 2;

export class OnnxEmbedder implements Embedder {
  constructor(private readonly graph: OnnxGraph) {
    if (!graph.session.outputNames.includes("last_hidden_state"))
      throw new InputError("embedder.model has no output last_hidden_state, so it is no encoder");
  }

  async embed(statements: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const statement of statements) {
      signal.throwIfAborted();
      vectors.push(await this.embedOne(statement));
    }
    return vectors;
  }

  close(): Promise<void> {
    return this.graph.session.release();
  }

  /** A statement that is longer than the encoder's context is embedded by its start. */
  private async embedOne(statement: string): Promise<Float32Array> {
    const { graph } = this;
    const context = (graph.config.max_position_embeddings ?? Infinity) - RESERVED_POSITIONS;
    const tokens = graph.tokenizer.encode(statement).ids.slice(0, context);
    const shape = [1, tokens.length];
    const outputs = await runGraph(graph, {
      input_ids: integers(graph, tokens, shape),
      attention_mask: ones(graph, 1, tokens.length),
      token_type_ids: integers(
        graph,
        tokens.map(() => 0),
        shape,
      ),
      position_ids: integers(graph, [...tokens.keys()], shape),
    });
    const states = outputs.last_hidden_state!.data as Float32Array;
    const mean = new Float32Array(states.length / tokens.length);
    for (let index = 0; index < states.length; index++)
      mean[index % mean.length]! += states[index]! / tokens.length;
    return mean;
  }
}
