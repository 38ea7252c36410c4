/** One weighted training example. Every row of a run has every column, so that column types never vary. */
import { z } from "zod";
import { parseRow, readRows } from "./rows.js";
import type { Columns, ColumnType } from "./shard-formats.js";

export const shardRowSchema = z.object({
  prompt: z.string(),
  target: z.string(),
  weight: z.number(),
  role: z.enum(["prover", "conjecturer"]),
  /** With `chat`, `system` and `prompt` are messages for the model's chat template. */
  api: z.enum(["completion", "chat"]),
  system: z.string(),
  /** The iteration that drew the sample; -1 for initial data. */
  iteration: z.int(),
  header: z.string(),
  /** The statement that a prover row proves, or the conjecture that a conjecturer row makes. */
  statement: z.string(),
  /** The id of `statement`. */
  id: z.string(),
  /** A prover row's proof of `statement`; a conjecturer row's proof of `seed_statement`. */
  proof: z.string(),
  /** A prover row's helper theorems. */
  lemmas: z.array(z.string()),
  /** The seed of a conjecturer row; empty in a prover row. */
  seed_id: z.string(),
  seed_statement: z.string(),
  seed_lemma: z.string(),
  seed_lemma_statement: z.string(),
  /** Only where samples are repaired: the turns before `prompt`, the user's and the model's in alternation. */
  history: z.array(z.string()).optional(),
});

export type ShardRow = z.infer<typeof shardRowSchema>;

function columnType(field: z.ZodType): ColumnType {
  if (field instanceof z.ZodNumber) return field.format === "safeint" ? "integer" : "float";
  return field instanceof z.ZodArray ? "texts" : "text";
}

export const SHARD_COLUMNS = Object.fromEntries(
  Object.entries(shardRowSchema.omit({ history: true }).shape).map(([name, field]) => [
    name,
    columnType(field),
  ]),
) as Columns<ShardRow>;

export const COLUMNS_WITH_HISTORY: Columns<ShardRow> = { ...SHARD_COLUMNS, history: "texts" };

export async function* readShardRows(files: readonly string[]): AsyncGenerator<ShardRow> {
  for (const file of files) for await (const row of readRows(file)) yield parseRow(row, shardRowSchema);
}
