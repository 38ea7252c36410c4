/** A model on ONNX Runtime, with its tokenizer. The runtime is optional, so it is loaded on use. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import * as tokenizers from "@huggingface/tokenizers";
import type * as Ort from "onnxruntime-node";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import { locateModel } from "./model-folder.js";

/** The package's own types do not resolve under NodeNext. */
export interface Tokenizer {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
  decode(ids: number[], options: { clean_up_tokenization_spaces: boolean }): string;
  token_to_id(token: string): number | undefined;
}

/** What we read of config.json, generation_config.json and tokenizer_config.json. */
export interface ModelConfig {
  eos_token_id?: number | number[] | null;
  max_position_embeddings?: number;
  n_positions?: number;
  eos_token?: string | { content: string };
  bos_token?: string | { content: string };
  chat_template?: string;
}

export interface OnnxGraph {
  ort: typeof Ort;
  session: Ort.InferenceSession;
  tokenizer: Tokenizer;
  config: ModelConfig;
}

async function importRuntime(): Promise<typeof Ort> {
  try {
    return await import("onnxruntime-node");
  } catch (error) {
    const remedy = "Install it with: ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node";
    throw new InputError(`onnxruntime-node does not load (${messageOf(error)}). ${remedy}`);
  }
}

export async function openGraph(name: string, device: "cpu" | "cuda"): Promise<OnnxGraph> {
  const ort = await importRuntime();
  const { folder, graph } = await locateModel(name);
  const read = async (file: string): Promise<string | undefined> =>
    existsSync(join(folder, file)) ? readFile(join(folder, file), "utf8") : undefined;
  const json = async (file: string): Promise<ModelConfig> =>
    JSON.parse((await read(file)) ?? "{}") as ModelConfig;
  try {
    const tokenizerConfig = await json("tokenizer_config.json");
    const { Tokenizer } = tokenizers as unknown as {
      Tokenizer: new (model: object, config: object) => Tokenizer;
    };
    const config = {
      ...(await json("config.json")),
      ...(await json("generation_config.json")),
      ...tokenizerConfig,
    };
    config.chat_template = (await read("chat_template.jinja")) ?? config.chat_template;
    // With one provider named, a missing one is an error and not a slow run on the CPU.
    const session = await ort.InferenceSession.create(graph, {
      executionProviders: [device],
      intraOpNumThreads: availableParallelism(),
      logSeverityLevel: 3,
    });
    return { ort, session, tokenizer: new Tokenizer(await json("tokenizer.json"), tokenizerConfig), config };
  } catch (error) {
    const hint = "CUDA needs its libraries, cuDNN, and the provider from: npm rebuild onnxruntime-node";
    throw new InputError(
      `${name} does not load on ${device}: ${messageOf(error).trim()}${device === "cuda" ? `\n${hint}` : ""}`,
    );
  }
}

export function integers({ ort }: OnnxGraph, values: readonly number[], shape: number[]): Ort.Tensor {
  return new ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);
}

export function ones({ ort }: OnnxGraph, rows: number, columns: number): Ort.Tensor {
  return new ort.Tensor("int64", new BigInt64Array(rows * columns).fill(1n), [rows, columns]);
}

/** Runs the graph on those of the `offered` inputs that it has. */
export function runGraph(
  { session }: OnnxGraph,
  offered: Record<string, Ort.Tensor>,
): Promise<Record<string, Ort.Tensor>> {
  const unknown = session.inputNames.find((name) => !(name in offered));
  if (unknown !== undefined)
    throw new InputError(`the ONNX model has an input that stp does not know: ${unknown}`);
  return session
    .run(Object.fromEntries(session.inputNames.map((name) => [name, offered[name]!])))
    .catch((error: unknown) => {
      throw new RunError(`the ONNX model fails: ${messageOf(error)}`);
    });
}
