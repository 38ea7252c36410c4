/** The settings of `stp evolve`. */
import { z } from "zod";
import { chatModel } from "./chat-settings.js";
import { count, gigabytes } from "./value-types.js";

export const DEFAULT_TOKEN_BUDGET = 1_000_000;

const program = z.strictObject({
  timeout: z.number().positive().max(86_400).default(10).describe("Seconds for one run of a program."),
  memory: gigabytes
    .default(1)
    .describe('Gigabytes (or a size such as "500 MB") that it may take beyond an idle Node.js.'),
  maxOutput: count.max(100_000_000).default(1_000_000).describe("The most bytes that it may print."),
});

export const evolve = z.strictObject({
  unit: z.enum(["tokens", "money"]).default("tokens").describe("What cost is counted in."),
  budget: z
    .number()
    .positive()
    .optional()
    .describe("The most that `stp evolve` may spend. Unset: a million in `tokens`; `money` has no default."),
  maxCalls: count.default(1000).describe("The most calls that it may make, to both models together."),
  coldStart: count.max(100).default(3).describe("The weak model's independent first candidates."),
  strategies: count.max(100).default(3).describe("The strategies asked of the strong model at a time."),
  attempts: count.max(100).default(3).describe("The most attempts in one round of refinement."),
  strong: chatModel({ weight: 2 }).prefault({}),
  weak: chatModel().prefault({}),
  program: program.prefault({}),
});
