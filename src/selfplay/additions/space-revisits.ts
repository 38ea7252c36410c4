/** A proved statement's proofs are trained on for a whole window, so trying it again sooner adds little. */
import type { Addition } from "../hooks.js";
import { isProved } from "../steps/schedule.js";

export const spaceRevisits: Addition = {
  order: 80,
  isDefault: true,
  summary: "Try a proved statement again only once its proofs have left `reward.window`.",
  isScheduling: true,

  isDue: ({ config }, iteration, progress) =>
    !isProved(progress) || iteration - progress.lastTried >= config.reward.window,
};
