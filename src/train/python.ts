/** The Python environment of the `torch` trainer, in the user's cache folder. */
import { existsSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { digestOf } from "../core/digest.js";
import { InputError, RunError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { cachePath, packagePath } from "../core/paths.js";

const REQUIREMENTS = packagePath("trainer", "requirements.txt");

function environment(): { folder: string; python: string; completionMark: string } {
  const folder = cachePath(`trainer-${digestOf(readFileSync(REQUIREMENTS, "utf8")).slice(0, 12)}`);
  return { folder, python: join(folder, "bin", "python"), completionMark: join(folder, ".complete") };
}

export function trainerPython(): string {
  const { python, completionMark } = environment();
  if (!existsSync(completionMark))
    throw new InputError("the torch trainer is not installed: run `stp setup --trainer`");
  return python;
}

export async function installTrainer(notify: Notify): Promise<string> {
  const { folder, python, completionMark } = environment();
  if (existsSync(completionMark)) return python;
  notify("Installing the trainer's Python packages (once; some minutes)");
  const steps = [
    ["python3", "-m", "venv", "--clear", folder],
    [python, "-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS],
  ];
  for (const [program, ...words] of steps) {
    const { failed, all, shortMessage } = await execa(program!, words, { reject: false, all: true });
    const reason = [shortMessage, ...(all ?? "").split("\n").slice(-5)].join("\n");
    if (failed) throw new RunError(`the trainer needs python3, 3.11 or newer, with venv and pip.\n${reason}`);
  }
  await writeFile(completionMark, "");
  return python;
}
