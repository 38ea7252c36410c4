/** A prompt as chat messages. */
import type { ShardRow } from "./shard-row.js";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export function messagesOf({ system, prompt }: Pick<ShardRow, "system" | "prompt">): Message[] {
  const user: Message = { role: "user", content: prompt };
  return system === "" ? [user] : [{ role: "system", content: system }, user];
}
