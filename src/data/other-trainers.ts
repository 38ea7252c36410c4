/** Shards as other trainers want them. */
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Random } from "../core/random.js";
import { type Message, messagesOf } from "./messages.js";
import type { Manifest } from "./shard-folder.js";
import type { Columns, ColumnType } from "./shard-formats.js";
import type { ShardRow } from "./shard-row.js";

export interface MessagesRow extends Pick<ShardRow, "weight" | "role" | "iteration" | "id"> {
  messages: (Message & { loss_scale?: number })[];
}

export const MESSAGES_COLUMNS: Columns<MessagesRow> = {
  messages: "messages",
  weight: "float",
  role: "text",
  iteration: "integer",
  id: "text",
};

export const MS_SWIFT_COLUMNS: Columns<MessagesRow> = { ...MESSAGES_COLUMNS, messages: "json" };

/** A trainer that reads messages learns every turn of the model, the refused ones too. */
export function* withoutCorrections(rows: Iterable<ShardRow>): Generator<ShardRow> {
  for (const row of rows) if (!row.history?.length) yield row;
}

/** ms-swift reads a row's weight from `loss_scale` on its answer. */
export function* asMessages(rows: Iterable<ShardRow>, withLossScale: boolean): Generator<MessagesRow> {
  for (const { target, weight, role, iteration, id, ...prompt } of rows) {
    const answer = {
      role: "assistant" as const,
      content: target,
      ...(withLossScale && { loss_scale: weight }),
    };
    yield { messages: [...messagesOf(prompt), answer], weight, role, iteration, id };
  }
}

/** `count` rows of weight 1, in random order. Each comes within one of as often as its weight asks. */
export function resample(rows: readonly ShardRow[], count: number, random: Random): ShardRow[] {
  const step = rows.reduce((sum, { weight }) => sum + weight, 0) / count;
  const drawn: ShardRow[] = [];
  let ahead = random.next() * step;
  for (const row of rows) {
    for (ahead -= row.weight; ahead < 0 && drawn.length < count; ahead += step)
      drawn.push({ ...row, weight: 1 });
  }
  return random.shuffled(drawn);
}

const FEATURES: Record<ColumnType, string | undefined> = {
  text: "dtype: string",
  texts: "list: string",
  integer: "dtype: int32",
  integers: "list: int32",
  float: "dtype: float64",
  messages: "list: [{ name: role, dtype: string }, { name: content, dtype: string }]",
  json: undefined,
};

/** `datasets` would infer types from the first file, where every list of lemmas may be empty. */
function declaredTypes(columns: Record<string, ColumnType>): string[] {
  if (Object.values(columns).includes("json")) return [];
  const features = Object.entries(columns).map(([name, type]) => `  - { name: ${name}, ${FEATURES[type]} }`);
  return ["dataset_info:", "  features:", ...features];
}

/** Without a card that names the data files, Hugging Face's `datasets` would read the manifest as one of them. */
export async function arrangeForDatasets(
  folder: string,
  { files }: Manifest,
  columns: Record<string, ColumnType>,
): Promise<void> {
  await mkdir(join(folder, "data"));
  const padded = (number: number): string => String(number).padStart(5, "0");
  for (const [index, file] of files.entries()) {
    const name = `data/train-${padded(index)}-of-${padded(files.length)}.${file.format}`;
    await rename(join(folder, file.name), join(folder, name));
    file.name = name;
  }
  const card = [
    "---",
    "configs:",
    "- config_name: default",
    "  data_files:",
    "  - split: train",
    "    path: data/train-*",
    ...declaredTypes(columns),
    "---",
  ];
  await writeFile(join(folder, "README.md"), `${card.join("\n")}\n`);
}
