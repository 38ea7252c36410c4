/** Finds a REPL that keeps its replies in a buffer, and tells it from one that is only slow. */
import { setTimeout } from "node:timers/promises";
import { InputError } from "../../core/errors.js";
import { spawnChild } from "../../core/exit-with-parent.js";
import type { LocalWorkers } from "../lean-process.js";

/** A new REPL has no environment, so it refuses this without importing anything. */
const REQUEST = '{"cmd": "", "env": 0}\n\n';

/** Far more than pipes hold. A REPL reads on only after it has answered, so to take all this is to have answered. */
const PADDING_BYTES = 8 * 2 ** 20;

/** For a reply that is still on its way through a wrapper script. */
const GRACE_MS = 2000;

/** A REPL that ends, or does not start within `headerTimeout`, passes: its first header will report that. */
export async function assertFlushes(
  executable: string,
  { settings, workspace, sandbox }: LocalWorkers,
): Promise<void> {
  const { child, status, stop } = spawnChild([...sandbox.command, executable], "pipe", {
    cwd: workspace.project,
    env: workspace.environment,
  });
  // The timers need not keep the harness alive: the child does, for as long as they matter.
  const after = (ms: number): Promise<void> => setTimeout(ms, undefined, { ref: false });
  const isSilent = await new Promise<boolean>((resolve) => {
    void Promise.race([status, after(settings.headerTimeout * 1000)]).then(() => resolve(false));
    child.stdout!.on("data", () => resolve(false));
    child.stderr!.resume();
    child.stdin!.on("error", () => resolve(false));
    child.stdin!.write(REQUEST + " ".repeat(PADDING_BYTES), (error) => {
      if (!error) void after(GRACE_MS).then(() => resolve(true));
    });
  });
  await stop();
  if (!isSilent) return;
  throw new InputError(
    `verify.repl: ${executable} reads requests but does not flush its replies, like every REPL before ` +
      "commit 4fc1e6d (Lean 4.9 and older). In its checkout, run `git cherry-pick 4fc1e6d` and `lake build`.",
  );
}
