/** The body of a sampling request, and what its reply holds. */
import { z } from "zod";
import type { Config } from "../../config/schema.js";
import type { TokenCount } from "../../core/policy.js";
import { messagesOf } from "../../data/messages.js";
import type { Prompt } from "../renderer.js";
import type { Reply } from "../replies.js";
import type { Quirks } from "./servers.js";

const text = z.string().nullish();

const reply = z.object({
  choices: z
    .array(
      z.object({
        // A request that was aborted says nothing about the model, and is sent again.
        finish_reason: text.refine((reason) => reason !== "abort" && reason !== "error"),
        text,
        message: z.object({ content: text, reasoning: text, reasoning_content: text }).optional(),
      }),
    )
    .min(1),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
});

export const CONTEXT_OVERFLOW = /context.(length|size|window)|(input|prompt) is (too long|longer)/i;

export function completionRequest(
  prompt: Prompt,
  { temperature, topP, maxTokens }: Pick<Config["policy"], "temperature" | "topP" | "maxTokens">,
  quirks: Quirks,
): [route: string, body: object] {
  const stop = prompt.stop.length > 0 ? { stop: prompt.stop } : {};
  const sampler = {
    temperature,
    top_p: topP,
    presence_penalty: 0,
    frequency_penalty: 0,
    ...quirks.sampler,
    ...stop,
  };
  return prompt.api === "chat"
    ? ["chat/completions", { messages: messagesOf(prompt), [quirks.chatLimitField]: maxTokens, ...sampler }]
    : ["completions", { prompt: prompt.prompt, max_tokens: maxTokens, ...sampler }];
}

/** Reasoning that the server split off is put back, or training would teach the model to skip it. */
export function readCompletion(json: unknown): { replies: Reply[]; tokens: TokenCount } {
  const { choices, usage } = reply.parse(json);
  const replies = choices.map(({ text, message, finish_reason }) => {
    const reasoning = message?.reasoning ?? message?.reasoning_content;
    const answer = message ? (message.content ?? "") : z.string().parse(text);
    const whole = reasoning ? `<think>\n${reasoning.trim()}\n</think>\n\n${answer.trimStart()}` : answer;
    return { text: whole, isCutOff: finish_reason === "length" };
  });
  return { replies, tokens: { prompt: usage?.prompt_tokens ?? 0, generated: usage?.completion_tokens ?? 0 } };
}
