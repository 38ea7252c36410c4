/** The settings of what is added to the published method. */
import { z } from "zod";
import { keyVariable } from "./model-settings.js";
import { address } from "./value-types.js";

const toggle = (description: string, isOn = true): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(isOn).describe(description);

export const additions = z.strictObject({
  refute: toggle("Try the negation of a statement that stays unproved, and retire it once that is proved."),
  screen: toggle(
    "Drop conjectures that repeat an elaborated type, have contradictory hypotheses or restate their seed.",
  ),
  easier: toggle("Also ask for conjectures that are easier than an unproved statement.", false),
  harvest: toggle(
    "Take the goal that a failed proof left open as a conjecture, and finish that proof with it.",
  ),
  guide: toggle("Scale a conjecture's reward by its relevance and simplicity.", false),
  reuseLemmas: toggle("Offer proved conjectures to the prover of an unproved statement."),
  stopEarly: toggle("Draw K in rounds, and stop once no reward decision can change."),
  spaceRevisits: toggle("Try a proved statement again only once its proofs have left `reward.window`."),
  frontier: toggle(
    "Give the samples that `stopEarly` saved to the unproved statements of the next iteration.",
    false,
  ),
  restate: toggle(
    "Spread a stuck statement's samples over equivalent variants, and carry a variant's proof back.",
    false,
  ),
  search: toggle("Hand stuck statements to the proof search of `stp evolve`, within `stuck.budget`.", false),
});

export type Additions = z.infer<typeof additions>;

export const NO_ADDITIONS = Object.fromEntries(
  Object.keys(additions.shape).map((name) => [name, false]),
) as Additions;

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
