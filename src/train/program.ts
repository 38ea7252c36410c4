/** Runs a trainer's program to its end. */
import { addAbortListener } from "node:events";
import { readdirSync } from "node:fs";
import { RunError } from "../core/errors.js";
import { spawnChild } from "../core/exit-with-parent.js";
import type { TrainingJob } from "../core/trainer.js";

export async function runTrainer(
  command: readonly string[],
  { out, signal }: TrainingJob,
  env = process.env,
): Promise<void> {
  const { status, stop } = spawnChild(command, "stderr", { env });
  const listener = addAbortListener(signal, () => void stop());
  const code = await status;
  listener[Symbol.dispose]();
  signal.throwIfAborted();
  if (code !== 0) throw new RunError(`the trainer, ${command[0]}, ended with status ${code}`);
  if (readdirSync(out).length === 0) throw new RunError(`the trainer, ${command[0]}, wrote no checkpoint`);
}
