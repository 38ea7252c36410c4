/** The client of one OpenAI-compatible server: what a request holds, and how its reply is read. */
import { z } from "zod";
import { PromptTooLong } from "../../core/policy.js";
import { messagesOf } from "../../data/messages.js";
import type { Prompt } from "../renderer.js";
import type { Reply } from "../replies.js";
import { Endpoint, Rejection } from "./endpoint.js";
import { FEW_RETRIES, withRetries } from "./retries.js";
import { SERVERS } from "./servers.js";
import { FULL_CONTEXT } from "./token-limit.js";

export interface CompletionOptions {
  model: string;
  n: number;
  seed: number;
  temperature: number;
  topP: number;
  maxTokens: number;
}

const CONTEXT_OVERFLOW =
  /context.(length|size|window)|(input|prompt) is (too long|longer)|maximum (model|allowed) length/i;

const text = z.string().nullish();
const tokens = z.number().min(0);
const choice = z.object({
  // A request that was aborted says nothing about the model, and is sent again.
  finish_reason: text.refine((reason) => reason !== "abort" && reason !== "error"),
  text,
  message: z.object({ content: text, reasoning: text, reasoning_content: text }).optional(),
});
const completion = z.object({ choices: z.array(choice).min(1) });
const counted = z.object({
  usage: z.object({
    prompt_tokens: tokens,
    completion_tokens: tokens,
    total_tokens: tokens.catch(0),
    prompt_tokens_details: z
      .object({ cached_tokens: tokens.nullish(), cache_write_tokens: tokens.nullish() })
      .nullish(),
  }),
});
const embeddings = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })),
});
const modelList = z.object({
  data: z.array(
    z.object({
      id: text,
      owned_by: text,
      root: text.catch(undefined),
      parent: text.catch(undefined),
      max_model_len: z.int().min(1).optional().catch(undefined),
    }),
  ),
});
type ListedModel = z.infer<typeof modelList>["data"][number];

export type Usage = z.infer<typeof counted>["usage"];

export function readUsage(json: unknown): Usage | undefined {
  return counted.safeParse(json).data?.usage;
}

/** Reasoning that the server split off is put back, or training would teach the model to skip it. */
function readChoice({ text, message, finish_reason }: z.infer<typeof choice>): Reply {
  const reasoning = message?.reasoning ?? message?.reasoning_content;
  const answer = message ? (message.content ?? "") : z.string().parse(text);
  const whole = reasoning ? `<think>\n${reasoning.trim()}\n</think>\n\n${answer.trimStart()}` : answer;
  return { text: whole, isCutOff: finish_reason === "length" };
}

/** `complete` and `embed` make one attempt, since a retry may have to go to another server or fit a budget. */
export class ModelClient extends Endpoint {
  quirks = SERVERS.hosted;
  protected models: ListedModel[] = [];

  /** Finds the kind of server. One that refuses to list its models counts as hosted. */
  async connect(signal?: AbortSignal): Promise<void> {
    try {
      this.models = await withRetries(() => this.listModels(signal), {
        signal,
        retries: FEW_RETRIES,
      });
      const owner = this.models[0]?.owned_by ?? "";
      this.quirks = Object.values(SERVERS).find((quirks) => quirks.owner === owner) ?? SERVERS.hosted;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
    }
  }

  listModels(signal?: AbortSignal): Promise<ListedModel[]> {
    return this.ask("models", undefined, (json) => modelList.safeParse(json).data?.data ?? [], signal);
  }

  /** In tokens, if the server lists it. An adapter has that of its base model, which comes first. */
  contextOf(model: string): number | undefined {
    return this.models.find(({ id }) => id === model)?.max_model_len ?? this.models[0]?.max_model_len;
  }

  complete(
    prompt: Prompt,
    options: CompletionOptions,
    signal: AbortSignal,
  ): Promise<{ replies: Reply[]; usage?: Usage }> {
    const { model, n, seed, temperature, topP, maxTokens } = options;
    const [route, input] =
      prompt.api === "chat"
        ? ["chat/completions", { messages: messagesOf(prompt), [this.quirks.chatLimitField]: maxTokens }]
        : ["completions", { prompt: prompt.prompt, max_tokens: maxTokens }];
    const sampler = { temperature, top_p: topP, presence_penalty: 0, frequency_penalty: 0 };
    const stop = prompt.stop.length > 0 ? prompt.stop : undefined;
    return this.ask(
      route,
      { model, n, seed, ...input, ...sampler, ...this.quirks.sampler, stop },
      (json) => ({ replies: completion.parse(json).choices.map(readChoice), usage: readUsage(json) }),
      signal,
    ).catch((error: unknown) => {
      const isOverflow =
        error instanceof Rejection &&
        [CONTEXT_OVERFLOW, FULL_CONTEXT].some((pattern) => pattern.test(error.message));
      throw isOverflow ? new PromptTooLong(error.message) : error;
    });
  }

  embed(model: string, input: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const read = (json: unknown): Float32Array[] => {
      const { data } = embeddings.parse(json);
      return input.map((_, place) => Float32Array.from(data.find(({ index }) => index === place)!.embedding));
    };
    return this.ask("embeddings", { model, input, encoding_format: "float" }, read, signal);
  }
}
