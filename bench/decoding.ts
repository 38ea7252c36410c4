/** Tokens a second from one checkpoint: our batch, our one-at-a-time, and Transformers' `generate`. */
import { execa } from "execa";
import { packagePath } from "../src/core/paths.js";
import { Renderer } from "../src/llm/renderer.js";
import { Decoder } from "../src/policy/onnx/decoder.js";
import { generate } from "../src/policy/onnx/generate.js";
import { openGraph } from "../src/policy/onnx/onnx-graph.js";
import { trainerPython } from "../src/train/python.js";
import type { Workload } from "./workload.js";

export const SAMPLES = 32;
/** Every sample runs to this length on every side, so that none gains by ending early. */
export const NEW_TOKENS = 48;
const PROMPTS = 3;
const SAMPLES_ALONE = 4;

export interface TokenRates {
  batch: number;
  alone: number;
  transformers: number;
}

export async function timeDecoding({ header, groups }: Workload, checkpoint: string): Promise<TokenRates> {
  const graph = await openGraph(checkpoint, "cpu");
  const prompts = groups
    .slice(0, PROMPTS)
    .map(
      ({ statement }) =>
        graph.tokenizer.encode(new Renderer().proverPrompt({ header, statement }).prompt).ids,
    );
  const generation = {
    temperature: 1,
    topP: 1,
    isDone: ({ length }: readonly number[]) => length >= NEW_TOKENS,
  };
  const { signal } = new AbortController();
  const rate = async (calls: number, samples: number): Promise<number> => {
    const start = performance.now();
    for (const prompt of prompts) {
      for (let randomSeed = 0; randomSeed < calls; randomSeed++)
        await generate(new Decoder(graph), prompt, generation, { samples, randomSeed, signal });
    }
    return (1000 * prompts.length * calls * samples * NEW_TOKENS) / (performance.now() - start);
  };
  await new Decoder(graph).advance(prompts.slice(0, 1));
  const [batch, alone] = [await rate(1, SAMPLES), await rate(SAMPLES_ALONE, 1)];
  await graph.session.release();

  const script = packagePath("trainer", "bench_generate.py");
  const request = { checkpoint, prompts, samples: SAMPLES, new_tokens: NEW_TOKENS };
  const { stdout } = await execa(trainerPython(), [script, JSON.stringify(request)]);
  return { batch, alone, transformers: Number(stdout) };
}
