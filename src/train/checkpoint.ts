/** One training step, into a folder that appears only when the step is done. */
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Config } from "../config/schema.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import { createFolder } from "../data/folders.js";
import { jsonLinesFiles, writeShardFolder } from "../data/shard-folder.js";
import { COLUMNS_WITH_HISTORY, type ShardRow } from "../data/shard-row.js";

export async function makeCheckpoint(trainer: Trainer, job: Omit<TrainingJob, "scratch">): Promise<void> {
  const folder = resolve(job.out);
  const scratch = join(dirname(folder), `.${basename(folder)}.scratch`);
  await mkdir(scratch, { recursive: true });
  await createFolder(folder, (out) => trainer.train({ ...job, out, scratch }));
  await rm(scratch, { recursive: true });
}

/** For rows that are in no shard folder. Returns their number. */
export async function trainOnRows(
  trainer: Trainer,
  rows: Iterable<ShardRow>,
  { shards: layout }: Config,
  job: Pick<TrainingJob, "checkpoint" | "out" | "randomSeed"> & { signal?: AbortSignal },
): Promise<number> {
  const temporary = await mkdtemp(join(tmpdir(), "stp-shards-"));
  try {
    const folder = join(temporary, "shards");
    const manifest = await writeShardFolder(folder, rows, COLUMNS_WITH_HISTORY, {
      ...layout,
      formats: ["jsonl"],
    });
    await makeCheckpoint(trainer, {
      ...job,
      shards: jsonLinesFiles(folder, manifest),
      signal: job.signal ?? new AbortController().signal,
    });
    return manifest.rows;
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}
