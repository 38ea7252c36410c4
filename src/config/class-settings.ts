/** The settings of classes of statements, and of what a run does about statements that stay unproved. */
import { z } from "zod";
import { count } from "./value-types.js";

export const classes = z.strictObject({
  shareSamples: z
    .boolean()
    .default(true)
    .describe("Whether the members of a class take turns at one K. If not, each gets its own."),
  representatives: count
    .optional()
    .describe(
      "k: how many of a class's best members a run tries in an iteration, and `stp eval` chooses. Unset: a run tries all, and `stp eval` chooses one.",
    ),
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
