/** The settings of `stp evolve`. */
import { z } from "zod";
import { chatModel } from "./chat-settings.js";

export const evolve = z.strictObject({
  unit: z.enum(["tokens", "money"]).default("tokens").describe("What cost is counted in."),
  strong: chatModel({ weight: 2 }).prefault({}),
  weak: chatModel().prefault({}),
});
