/** Rows that hold failed samples beside correct ones: groups for reinforcement learning, and preference pairs. */
import type { PromptText } from "../core/theorem.js";
import { type Message, messagesOf } from "./messages.js";
import type { Columns } from "./shard-formats.js";

export interface PromptRow extends Omit<PromptText, "history"> {
  id: string;
  /** Of the statement: `dataset`, `conjecture`, `negation` or `variant`. */
  kind: string;
  header: string;
  statement: string;
}

export interface GroupRow extends PromptRow {
  completions: string[];
  rewards: number[];
  verdicts: string[];
}

export interface PairRow extends PromptRow {
  chosen: string;
  rejected: string;
}

type WithMessages<Row, Key extends keyof Row> = Omit<Row, Key> & Record<Key, Message[]>;

const ABOUT = { api: "text", system: "text", kind: "text", header: "text", statement: "text" } as const;

export const GROUP_COLUMNS: Columns<GroupRow> = {
  ...{ id: "text", prompt: "text", completions: "texts", rewards: "integers", verdicts: "texts" },
  ...ABOUT,
};

export const PAIR_COLUMNS: Columns<PairRow> = {
  ...{ id: "text", prompt: "text", chosen: "text", rejected: "text" },
  ...ABOUT,
};

export const GROUP_MESSAGES_COLUMNS: Columns<GroupRow> = { ...GROUP_COLUMNS, prompt: "messages" };

export const PAIR_MESSAGES_COLUMNS: Columns<PairRow> = {
  ...PAIR_COLUMNS,
  ...{ prompt: "messages", chosen: "messages", rejected: "messages" },
};

export function* groupsAsMessages(rows: Iterable<GroupRow>): Generator<WithMessages<GroupRow, "prompt">> {
  for (const row of rows) yield { ...row, prompt: messagesOf(row) };
}

/** TRL's conversational preference format. */
export function* pairsAsMessages(
  rows: Iterable<PairRow>,
): Generator<WithMessages<PairRow, "prompt" | "chosen" | "rejected">> {
  const answer = (content: string): Message[] => [{ role: "assistant", content }];
  for (const row of rows)
    yield { ...row, prompt: messagesOf(row), chosen: answer(row.chosen), rejected: answer(row.rejected) };
}
