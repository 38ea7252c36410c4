/** A prompt as chat messages. */
import type { ShardRow } from "./shard-row.js";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export function messagesOf({
  system,
  history = [],
  prompt,
}: Pick<ShardRow, "system" | "history" | "prompt">): Message[] {
  const turns = [...history, prompt].map((content, turn): Message => ({
    role: turn % 2 ? "assistant" : "user",
    content,
  }));
  return system === "" ? turns : [{ role: "system", content: system }, ...turns];
}
