/** The settings of one chat model that a search pays for. */
import { z } from "zod";
import { keyVariable } from "./model-settings.js";
import { address, count } from "./value-types.js";

const price = z.number().min(0).optional();

const common = z.strictObject({
  url: address.optional().describe("Its OpenAI-compatible server."),
  model: z.string().min(1).optional().describe("Its name there."),
  keyVariable,
  temperature: z.number().min(0).default(1).describe("The sampling temperature."),
  maxTokens: count.default(4096).describe("The most tokens in one reply."),
  timeout: z.number().positive().max(1e6).default(1800).describe("Seconds to wait for a reply."),
});

const priced = common.extend({
  weight: z.number().positive().default(1).describe("What each of its tokens counts for, in `tokens`."),
  inputPrice: price.describe("In `money`, for a million prompt tokens."),
  cachedPrice: price.describe("For a million read from the server's cache. Unset: `inputPrice`."),
  cacheWritePrice: price.describe("For a million written to that cache. Unset: `inputPrice`."),
  outputPrice: price.describe("For a million tokens of reply, reasoning included."),
});

export type Prices = Omit<z.infer<typeof priced>, keyof typeof common.shape>;
export type ChatSettings = z.infer<typeof common> & Partial<Prices>;

/** For a search that counts calls alone. */
export const unpricedChatModel = common;

export function chatModel({ weight = 1 }: { weight?: number } = {}): typeof priced {
  const { description = "" } = priced.shape.weight;
  return priced.extend({ weight: priced.shape.weight.unwrap().default(weight).describe(description) });
}
