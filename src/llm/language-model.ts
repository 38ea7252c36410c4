/** What samples replies to a prompt, in this process or on a server. */
import type { Draw, Policy } from "../core/policy.js";
import type { Prompt } from "./renderer.js";
import type { Reply } from "./replies.js";

export interface LanguageModel extends Required<Omit<Policy, "prove" | "conjecture" | "ease">> {
  /** Exactly `draw.samples` replies, any reasoning included. */
  complete(prompt: Prompt, draw: Draw): Promise<Reply[]>;
}
