/** Data and shortcuts that the built-in policy's tests share. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/core/paths.js";
import type { Draw } from "../../src/core/policy.js";
import type { ShardRow } from "../../src/data/shard-row.js";
import { Renderer } from "../../src/llm/renderer.js";
import { BuiltinPolicy } from "../../src/policy/builtin/builtin-policy.js";
import { BuiltinTrainer } from "../../src/train/builtin-trainer.js";
import { temporaryFolder } from "./files.js";

export { temporaryFolder };

export const FIRST_CHECKPOINT = packagePath("checkpoints", "builtin");
export const STARTER_HEADER = readFileSync(packagePath("datasets", "starter.header.lean"), "utf8");
export const MATHLIB_STARTER_HEADER = readFileSync(
  packagePath("datasets", "mathlib-starter.header.lean"),
  "utf8",
);
export const signal = new AbortController().signal;

function readDataset<Row>(name: string): Row[] {
  const lines = readFileSync(packagePath("datasets", name), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

export const STARTER = readDataset<{ id: string; statement: string; topic: string }>("starter.jsonl");
export const STARTER_PROOFS = readDataset<{ id: string; statement: string; proof: string }>(
  "starter-proofs.jsonl",
);

export function theorem(signature: string): string {
  return `theorem t ${signature} := by`;
}

export function draw(samples: number, randomSeed = 1): Draw {
  return { samples, randomSeed, signal };
}

export function proofRow(statement: string, proof: string, weight = 1, header = ""): ShardRow {
  return new Renderer().proverRow({ header, statement }, { proof }, { id: "t", iteration: 0, weight });
}

/** The folder of the new checkpoint. */
export async function train(rows: readonly ShardRow[], checkpoint?: string): Promise<string> {
  const shard = join(temporaryFolder(), "shard.jsonl");
  writeFileSync(shard, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const out = temporaryFolder();
  await new BuiltinTrainer().train({ shards: [shard], checkpoint, out, scratch: out, randomSeed: 0, signal });
  return out;
}

export async function loadPolicy(checkpoint = FIRST_CHECKPOINT): Promise<BuiltinPolicy> {
  const policy = new BuiltinPolicy();
  await policy.load(checkpoint);
  return policy;
}

export async function sampleProofs(
  checkpoint: string,
  statement: string,
  samples = 200,
  header = "",
): Promise<string[]> {
  const policy = await loadPolicy(checkpoint);
  return (await policy.prove({ header, statement }, draw(samples))).map(({ proof }) => proof);
}

export function share<T>(items: readonly T[], matches: (item: T) => boolean): number {
  return items.filter(matches).length / items.length;
}
