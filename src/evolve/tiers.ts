/** The two models of a search: a strong one that plans, and a cheap one that carries the plans out. */
import type { Config } from "../config/schema.js";
import { ChatModel } from "../llm/chat-model.js";

export interface Tiers {
  strong: ChatModel;
  weak: ChatModel;
  close(): Promise<void>;
}

export async function openTiers({ evolve }: Config, signal?: AbortSignal): Promise<Tiers> {
  const strong = await ChatModel.open("evolve.strong", evolve.strong, evolve.unit, signal);
  try {
    const weak = await ChatModel.open("evolve.weak", evolve.weak, evolve.unit, signal);
    return { strong, weak, close: async () => void (await Promise.all([strong.close(), weak.close()])) };
  } catch (error) {
    await strong.close();
    throw error;
  }
}
