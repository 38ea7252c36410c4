/** The two models of a search: a strong one that plans, and a cheap one that carries the plans out. */
import type { Config } from "../config/schema.js";
import { type ChatModels, openChatModels } from "../llm/chat-model.js";

export type Tiers = ChatModels<"strong" | "weak">;

export function openTiers({ evolve: { strong, weak, unit } }: Config, signal?: AbortSignal): Promise<Tiers> {
  return openChatModels("evolve", { strong, weak }, unit, signal);
}
