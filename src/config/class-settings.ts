/** The settings of classes of statements. */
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
