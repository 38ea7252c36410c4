/** Step 7: one checkpoint from an iteration's shards. */
import { existsSync } from "node:fs";
import { deriveSeed } from "../../core/random.js";
import { jsonLinesFiles, type Manifest } from "../../data/shard-folder.js";
import { makeCheckpoint } from "../../train/checkpoint.js";
import type { Context } from "../context.js";

/** Returns whether there is a new checkpoint. */
export async function train(context: Context, iteration: number, manifest: Manifest): Promise<boolean> {
  const { config, run, policy, trainer, signal, emit } = context;
  if (!trainer || config.run.method === "sampling") return false;
  if (manifest.rows === 0) {
    const message = `iteration ${iteration} rewarded nothing, so the checkpoint stays as it is`;
    emit({ type: "warning", message });
    return false;
  }
  if (!existsSync(run.checkpoint(iteration))) {
    const shards = jsonLinesFiles(run.shards(iteration), manifest);
    const checkpoint = run.checkpointBefore(iteration);
    const randomSeed = deriveSeed(config.run.seed, "train", iteration);
    const job = { shards, checkpoint, out: run.checkpoint(iteration), randomSeed, signal };
    const work = (): Promise<void> => makeCheckpoint(trainer, job);
    await (policy.lendDevice?.(work) ?? work());
  }
  return true;
}
