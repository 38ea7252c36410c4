/** Between steps 6 and 7: an iteration's weighted rows, as shards. */
import { existsSync } from "node:fs";
import { methodSettings } from "../../config/method.js";
import type { Config } from "../../config/schema.js";
import { type Manifest, type Provenance, readManifest, writeShardFolder } from "../../data/shard-folder.js";
import { SHARD_COLUMNS } from "../../data/shard-row.js";
import type { RunFolder } from "../../store/run-folder.js";
import type { Context } from "../context.js";
import { iterationRows } from "../rows.js";

export function provenanceOf(run: RunFolder, content: string, config: Config): Provenance {
  return { content, leanVersion: run.store.fact("leanVersion"), settings: methodSettings(config) };
}

export async function exportShards(
  { config, run, renderer, signal }: Context,
  iteration: number,
): Promise<Manifest> {
  const folder = run.shards(iteration);
  if (existsSync(folder)) return readManifest(folder);
  const layout = { ...config.shards, signal, formats: ["jsonl" as const, ...config.shards.formats] };
  const provenance = provenanceOf(run, `iteration ${iteration}`, config);
  const rows = iterationRows(run.store, renderer, iteration);
  return writeShardFolder(folder, rows, SHARD_COLUMNS, layout, provenance);
}
