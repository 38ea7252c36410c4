/** What samples replies to a prompt, in this process or on a server. */
import type { Draw, Policy } from "../core/policy.js";
import type { Prompt } from "./renderer.js";
import type { Reply } from "./replies.js";

export interface LanguageModel extends Required<
  Omit<Policy, "prove" | "repair" | "conjecture" | "ease" | "isMinimal">
> {
  /** Exactly `draw.samples` replies, any reasoning included. */
  complete(prompt: Prompt, draw: Draw): Promise<Reply[]>;
}

/** For the first sample that gets fewer tokens than `policy.maxTokens` or the template gives. */
export function limitNotice(model: string, context: number, wanted: number, given: number): string {
  const cause = context < Infinity ? `has a context of ${context} tokens` : "refuses more";
  return `policy.maxTokens is lowered from ${wanted} to what fits each prompt, ${given} for the first, since ${model} ${cause}.`;
}
