/** The two models of a search: a strong one that plans, and a cheap one that carries the plans out. */
import type { Config } from "../config/schema.js";
import { type ChatModels, openChatModels } from "../llm/chat-model.js";

export type SearchModels = ChatModels<"strong" | "weak">;

export function openSearchModels(
  { evolve: { strong, weak, unit } }: Config,
  signal?: AbortSignal,
): Promise<SearchModels> {
  return openChatModels("evolve", { strong, weak }, unit, signal);
}
