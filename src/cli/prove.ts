/** `stp prove`: a Lean file with the `sorry`s filled that the policy can fill. */
import { statSync } from "node:fs";
import { access, constants, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { closing } from "../core/closing.js";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import { unreadable } from "../core/text-file.js";
import type { Position } from "../core/verifier.js";
import { openPolicy } from "../policy/open-policy.js";
import { FileChecker } from "../prove/file-checker.js";
import { type Filled, HoleFiller } from "../prove/fill-holes.js";
import { projectOf, readLeanFile } from "../prove/lean-file.js";
import { ProgressDisplay } from "../report/progress.js";
import { resolveForSampling } from "../selfplay/settings.js";
import { nativeOptions } from "../verify/local-workers.js";
import { withVerifier } from "../verify/open-verifier.js";
import { assignmentsGiven, commandWithSettings, reportUnusedIn } from "./options.js";
import { notify, warn } from "./output.js";

async function assertWritable(out: string, input: string): Promise<void> {
  const [existing, own] = [statSync(out, { throwIfNoEntry: false }), statSync(input)];
  if (existing?.dev === own.dev && existing.ino === own.ino)
    throw new InputError(`--out ${out} is the input, which is never changed; name another file`);
  if (existing?.isDirectory()) throw new InputError(`--out ${out} is a folder; name a file`);
  await access(existing ? out : dirname(out), constants.W_OK).catch((error: unknown) => {
    throw unreadable(`--out ${out}`, error);
  });
}

function report(path: string, { closed, left, errors }: Filled): void {
  const at = ({ line, column }: Position, text: string): string =>
    `${path}:${line}:${column}: ${text.replaceAll("\n", "\n    ")}`;
  for (const hole of left) notify(at(hole, `left open: ${hole.reason}`));
  if (errors[0])
    warn(
      `the file came with ${plural(errors.length, "error")}. The first:\n${at(errors[0], errors[0].text)}`,
    );
  notify(`Closed ${closed.length} of ${plural(closed.length + left.length, "hole")}.`);
}

export const proveCommand = commandWithSettings("prove", "fill the sorrys of a Lean file", [
  "checkpoint",
  "samples",
  "seed",
  "workers",
  "timeout",
])
  .argument("<file>", "a Lean file, which is never changed")
  .option("--out <file>", "write the result there, and not to standard output")
  .action(async (path: string, { out }: { out?: string }) => {
    const file = await readLeanFile(path);
    if (out !== undefined) await assertWritable(out, path);
    const project = { key: "lean.project", value: projectOf(path), origin: path };
    const config = resolveForSampling([project, ...(await assignmentsGiven(proveCommand))]);
    await reportUnusedIn(proveCommand, ["verify", "queue", "lean", "policy", "repair"]);

    const display = new ProgressDisplay(process.stderr);
    const caller = { config, emit: display.show.bind(display), signal: new AbortController().signal };
    const filled = await closing(
      await FileChecker.open(file, await nativeOptions(config, notify)),
      (checker) =>
        withVerifier(config, notify, async (verifier) =>
          closing(await openPolicy(config, notify), async (policy) => {
            const filler = await HoleFiller.open({ ...caller, verifier, policy }, file, checker);
            await policy.load(config.policy.checkpoint);
            // After each pass, so that an interruption keeps what is closed.
            do if (out !== undefined) await writeFile(out, filler.result().text);
            while (await filler.pass());
            return filler.result();
          }),
        ),
    ).finally(() => display.close());

    if (out === undefined) process.stdout.write(filled.text);
    report(path, filled);
    if (filled.left.some(({ isFault }) => isFault)) process.exitCode = 1;
  });
