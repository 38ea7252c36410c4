/** The settings that additions have beside their switches. */
import { z } from "zod";
import { keyVariable } from "./model-settings.js";
import { address, count } from "./value-types.js";

export const guide = z.strictObject({
  model: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A chat model that rates conjectures for `additions.guide`. Unset: embeddings and structure do.",
    ),
  url: address.optional().describe("That model's OpenAI-compatible server."),
  keyVariable,
});

export const stuck = z.strictObject({
  after: z
    .int()
    .min(0)
    .default(1)
    .describe("A statement is stuck once this many iterations have tried it without a proof."),
  variants: count
    .max(16)
    .default(3)
    .describe("The most variants of a stuck statement, for `additions.restate`."),
  budget: z
    .number()
    .positive()
    .optional()
    .describe("The most that `additions.search` may spend in the whole run, in `evolve.unit`."),
  maxCalls: count.default(20).describe("The most model calls of the search for one statement's proof."),
});
