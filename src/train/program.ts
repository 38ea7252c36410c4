/** Runs a trainer's program to its end. */
import { addAbortListener } from "node:events";
import { readdirSync } from "node:fs";
import type { Socket } from "node:net";
import { stripVTControlCharacters } from "node:util";
import { RunError } from "../core/errors.js";
import { spawnChild } from "../core/exit-with-parent.js";
import type { TrainingJob } from "../core/trainer.js";

/** Enough to reach past the summary that a launcher prints after its workers' tracebacks. */
const KEPT_STDERR_LENGTH = 32_768;
const MAX_REASON_LENGTH = 300;

/** A Python exception with its message, or the `torch` trainer's own word. */
const STATED_ERROR = /\w(Error|Exception): +\S|^trainer: /;

function lastError(stderr: string): string | undefined {
  const lines = stripVTControlCharacters(stderr).match(/\S.*/g) ?? [];
  const line = lines.findLast((one) => STATED_ERROR.test(one)) ?? lines.at(-1);
  return line?.slice(0, MAX_REASON_LENGTH).trim();
}

export async function runTrainer(
  command: readonly string[],
  { out, signal }: TrainingJob,
  env = process.env,
): Promise<void> {
  const { child, status, stop } = spawnChild(command, "pipe-stderr", { env });
  const stderr = child.stderr as Socket;
  let printed = "";
  stderr.setEncoding("utf8").on("data", (text: string) => {
    process.stderr.write(text);
    printed = (printed + text).slice(-KEPT_STDERR_LENGTH);
  });
  const listener = addAbortListener(signal, () => void stop());
  const code = await status;
  listener[Symbol.dispose]();
  stderr.unref();
  signal.throwIfAborted();
  if (code !== 0) {
    const error = lastError(printed);
    const after = error ? `, after it printed: ${error}` : "";
    throw new RunError(`the trainer, ${command[0]}, ended with status ${code}${after}`);
  }
  if (readdirSync(out).length === 0) throw new RunError(`the trainer, ${command[0]}, wrote no checkpoint`);
}
