/** What a call costs, and the most that it could. */
import type { Prices } from "../../config/chat-settings.js";
import { InputError } from "../../core/errors.js";
import type { Usage } from "../server/client.js";

export type CostUnit = "tokens" | "money";

/** Tokens in buckets that do not overlap, or the cost of one token in each. */
export interface Buckets {
  input: number;
  cached: number;
  cacheWrite: number;
  output: number;
}

/** Room for the tokens that a chat template puts around the messages. */
const TEMPLATE_TOKENS = 256;

/** The protocol counts cached tokens within the prompt's, and reasoning within the reply's. */
export function bucketsOf(usage: Usage | undefined): Buckets | undefined {
  // No call has an empty prompt, so that is a server which does not count.
  if (!usage?.prompt_tokens) return undefined;
  const { prompt_tokens: prompt, prompt_tokens_details: details } = usage;
  // Some servers bill reasoning, and count it in the total alone.
  const output = Math.max(usage.completion_tokens, usage.total_tokens - prompt);
  const cached = Math.min(details?.cached_tokens ?? 0, prompt);
  const cacheWrite = Math.min(details?.cache_write_tokens ?? 0, prompt - cached);
  return { input: prompt - cached - cacheWrite, cached, cacheWrite, output };
}

export function ratesOf(name: string, prices: Partial<Prices>, unit: CostUnit): Buckets {
  const { weight = 1, inputPrice, cachedPrice, cacheWritePrice, outputPrice } = prices;
  if (unit === "tokens") return { input: weight, cached: weight, cacheWrite: weight, output: weight };
  if (inputPrice === undefined || outputPrice === undefined)
    throw new InputError(`a budget in money needs ${name}.inputPrice and ${name}.outputPrice`);
  return {
    input: inputPrice / 1e6,
    cached: (cachedPrice ?? inputPrice) / 1e6,
    cacheWrite: (cacheWritePrice ?? inputPrice) / 1e6,
    output: outputPrice / 1e6,
  };
}

export function costOf(usage: Buckets, rates: Buckets): number {
  const buckets = Object.keys(rates) as (keyof Buckets)[];
  return buckets.reduce((total, bucket) => total + usage[bucket] * rates[bucket], 0);
}

/** A token is at least a byte, which bounds a prompt's tokens without the model's tokenizer. */
export function mostPromptCost(text: string, { input, cached, cacheWrite }: Buckets): number {
  return (Buffer.byteLength(text) + TEMPLATE_TOKENS) * Math.max(input, cached, cacheWrite);
}
