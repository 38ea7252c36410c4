/** How many tokens to ask a server for. Most refuse a request whose prompt and limit together pass their context. */
import type { Prompt } from "../renderer.js";

/** A prompt that leaves fewer than this for its reply is too long. */
const FEWEST_TOKENS = 64;
/** For what a chat template adds to a turn. */
const TEMPLATE_TOKENS = 32;

/** As vLLM, SGLang and OpenAI word a refusal. "At least N input tokens" is no count, but where vLLM stopped counting. */
const CONTEXT = /context length (?:is|of) (?:only )?(\d+)/i;
const PROMPT_TOKENS =
  /(?<!at least )\b(\d+) (?:input tokens|tokens from the input|in (?:the|your) (?:messages|prompt))/i;
const LONGEST_REPLY = /(?:at most (?=\d+ completion tokens)|greater than max_model_len=)(\d+)/i;
/** vLLM cuts the limit to what the prompt leaves, and refuses its own 0 where the prompt fills the context exactly. */
export const FULL_CONTEXT = /max_tokens must be at least 1, got/;

function numberIn(message: string, pattern: RegExp): number | undefined {
  return Number(pattern.exec(message)?.[1]) || undefined;
}

/** No token is shorter than a byte. */
function mostTokens({ system, history = [], prompt }: Prompt): number {
  return Buffer.byteLength(system + history.join("") + prompt) + TEMPLATE_TOKENS * (1 + history.length);
}

export class TokenLimit {
  /** The server's, once it has listed it or named it in a refusal. */
  context = Infinity;

  constructor(private longest: number) {}

  /** A prompt's tokens are overestimated while that costs little of the context, and guessed beyond. */
  first(prompt: Prompt): number {
    const most = mostTokens(prompt);
    const guess = Math.ceil(Math.max(most / 3, Math.min(most, this.context / 16)));
    return Math.min(this.longest, Math.max(FEWEST_TOKENS, this.context - guess));
  }

  /** After a refusal that names the longest reply that the server gives. */
  capped(refused: number, message: string): number | undefined {
    const longest = numberIn(message, LONGEST_REPLY) ?? Infinity;
    return longest < refused ? (this.longest = longest) : undefined;
  }

  /** After a refusal for want of context. Nothing if a lower limit would not help. */
  lowered(prompt: Prompt, refused: number, message: string): number | undefined {
    if (FULL_CONTEXT.test(message)) return undefined;
    const context = numberIn(message, CONTEXT);
    const tokens = numberIn(message, PROMPT_TOKENS);
    this.context = context ?? this.context;
    // Some versions of SGLang refuse a request that fills the context exactly.
    const left = this.context - (tokens ?? 0) - 1;
    if (tokens && left < refused) return left >= FEWEST_TOKENS ? left : undefined;
    if (refused <= FEWEST_TOKENS || (context && refused + mostTokens(prompt) < context)) return undefined;
    if (this.first(prompt) < refused) return this.first(prompt);
    const withMoreRoom = context ? Math.floor(context - 1.25 * (context - refused)) : 0;
    return Math.max(FEWEST_TOKENS, withMoreRoom, Math.floor(refused / 2));
  }
}
