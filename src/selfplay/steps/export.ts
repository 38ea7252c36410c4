/** Between steps 6 and 7: an iteration's weighted rows, as shards. */
import { existsSync } from "node:fs";
import { methodSettings } from "../../config/method.js";
import type { Config } from "../../config/schema.js";
import { InputError } from "../../core/errors.js";
import { removeFolder } from "../../data/folders.js";
import {
  checkShardFolder,
  type Manifest,
  type Provenance,
  writeShardFolder,
} from "../../data/shard-folder.js";
import type { RunFolder } from "../../store/run-folder.js";
import type { Context } from "../context.js";
import { iterationRows } from "../rows.js";

export function provenanceOf(run: RunFolder, content: string, config: Config): Provenance {
  return { content, leanVersion: run.store.fact("leanVersion"), settings: methodSettings(config) };
}

/** Shards that are there already stay, if they are as their manifest says. */
export async function exportShards(
  { config, run, renderer, signal, emit }: Context,
  iteration: number,
): Promise<Manifest> {
  const folder = run.shards(iteration);
  try {
    if (existsSync(folder)) return await checkShardFolder(folder);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    emit({
      type: "warning",
      message: `${error.message}; the shards of iteration ${iteration} are written again from run.db`,
    });
    await removeFolder(folder);
  }
  const layout = { ...config.shards, signal, formats: ["jsonl" as const, ...config.shards.formats] };
  const provenance = provenanceOf(run, `iteration ${iteration}`, config);
  const rows = iterationRows(run.store, renderer, iteration);
  return writeShardFolder(folder, rows, renderer.columns, layout, provenance);
}

/** Another trainer may read those of finished iterations. A folder that the user has deleted stays so. */
export async function mendShards(context: Context): Promise<void> {
  const { run, signal } = context;
  for (const { iteration } of run.store.finishedIterations()) {
    signal.throwIfAborted();
    if (existsSync(run.shards(iteration))) await exportShards(context, iteration);
  }
}
