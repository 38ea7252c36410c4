/** A language model that runs in this process, on ONNX Runtime. */
import { Template } from "@huggingface/jinja";
import pLimit from "p-limit";
import type { Config } from "../../config/schema.js";
import { InputError, messageOf } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { type Draw, PromptTooLong } from "../../core/policy.js";
import { messagesOf } from "../../data/messages.js";
import { type LanguageModel, limitNotice } from "../../llm/language-model.js";
import type { Prompt } from "../../llm/renderer.js";
import type { Reply } from "../../llm/replies.js";
import { Decoder } from "./decoder.js";
import { generate } from "./generate.js";
import { type ModelConfig, type OnnxGraph, openGraph } from "./onnx-graph.js";

function textOf(token: ModelConfig["eos_token"]): string {
  return typeof token === "string" ? token : (token?.content ?? "");
}

function encodePrompt({ tokenizer, config }: OnnxGraph, prompt: Prompt): number[] {
  if (prompt.api === "completion") return tokenizer.encode(prompt.prompt).ids;
  if (typeof config.chat_template !== "string")
    throw new InputError("policy.template is for chat, and the model has no chat template");
  try {
    const text = new Template(config.chat_template).render({
      messages: messagesOf(prompt),
      add_generation_prompt: true,
      bos_token: textOf(config.bos_token),
      eos_token: textOf(config.eos_token),
    });
    return tokenizer.encode(text, { add_special_tokens: false }).ids;
  } catch (error) {
    throw new InputError(`the model's chat template refuses policy.template: ${messageOf(error)}`);
  }
}

export class OnnxModel implements LanguageModel {
  readonly concurrency = 1;
  readonly tokens = { prompt: 0, generated: 0 };
  /** One batch at a time, which bounds the memory and lets the first proofs reach Lean early. */
  private readonly inTurn = pLimit(1);
  private loaded?: { name: string; graph: OnnxGraph };
  private hasLoweredLimit = false;

  constructor(private readonly settings: Config["policy"] & { maxTokens: number; notify?: Notify }) {}

  async load(checkpoint: string | undefined): Promise<void> {
    const name = checkpoint ?? this.settings.model;
    if (name === undefined)
      throw new InputError('policy.kind is "onnx", so set policy.model or policy.checkpoint');
    if (this.loaded?.name === name) return;
    await this.close();
    this.loaded = { name, graph: await openGraph(name, this.settings.device) };
  }

  complete(prompt: Prompt, draw: Draw): Promise<Reply[]> {
    return this.inTurn(async () => {
      draw.signal.throwIfAborted();
      const { name, graph } = this.loaded!;
      const { tokenizer, config } = graph;
      const opening = encodePrompt(graph, prompt);
      const context = config.max_position_embeddings ?? config.n_positions ?? Infinity;
      if (opening.length >= context)
        throw new PromptTooLong(
          `the prompt has ${opening.length} tokens, and the model's context ${context}`,
        );
      const { maxTokens, notify } = this.settings;
      const limit = Math.min(maxTokens, context - opening.length);
      if (limit < maxTokens && !this.hasLoweredLimit) {
        this.hasLoweredLimit = true;
        notify?.(limitNotice(name, context, maxTokens, limit));
      }
      const ends = new Set([config.eos_token_id, tokenizer.token_to_id(textOf(config.eos_token))].flat());
      const decode = (tokens: number[]): string =>
        tokenizer.decode(tokens, { clean_up_tokenization_spaces: false });
      // A stop string has no more tokens than bytes.
      const window = Math.max(1, ...prompt.stop.map((stop) => Buffer.byteLength(stop)));
      const hasEnded = (tokens: readonly number[]): boolean =>
        ends.has(tokens.at(-1)) || prompt.stop.some((stop) => decode(tokens.slice(-window)).includes(stop));
      const isDone = (tokens: readonly number[]): boolean => tokens.length >= limit || hasEnded(tokens);

      const samples = await generate(new Decoder(graph), opening, { ...this.settings, isDone }, draw);
      this.tokens.prompt += opening.length;
      this.tokens.generated += samples.reduce((sum, tokens) => sum + tokens.length, 0);
      // Decoded after the prompt, since some tokenizers drop the space at the start of a text.
      const start = decode(opening).length;
      return samples.map((tokens) => {
        const text = decode([...opening, ...tokens.filter((token) => !ends.has(token))]).slice(start);
        return {
          text: prompt.stop.reduce((kept, stop) => kept.split(stop)[0]!, text),
          isCutOff: !hasEnded(tokens),
        };
      });
    });
  }

  async lendDevice(work: () => Promise<void>): Promise<void> {
    await this.close();
    await work();
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      await this.loaded?.graph.session.release();
      this.loaded = undefined;
    });
  }
}
