/** Child processes that cannot outlive the harness. */
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { constants } from "node:os";

/**
 * The shell holds the other end of a pipe from the harness. However the harness ends, the pipe closes,
 * and the shell kills its process group: the command, and all that it started. It never reads the command's words.
 */
const EXIT_WITH_PARENT = '{ read -r _ <&3; kill -s KILL 0; } </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

export interface Child {
  child: ChildProcess;
  /** As a shell reports it: 128 and the signal's number, for a signal. */
  status: Promise<number>;
  stop: () => Promise<void>;
}

/** With `"stderr"`, all that it prints goes to the harness's standard error. */
export function spawnChild(
  command: readonly string[],
  output: "pipe" | "stderr",
  options: Pick<SpawnOptions, "cwd" | "env"> = {},
): Child {
  const child = spawn("/bin/sh", ["-c", EXIT_WITH_PARENT, "stp", ...command], {
    ...options,
    stdio: output === "pipe" ? ["pipe", "pipe", "pipe", "pipe"] : ["ignore", 2, 2, "pipe"],
    detached: true,
  });
  const cut = (): void => void child.stdio[3]?.destroy();
  // A failure to start shows in the status.
  child.on("error", cut).on("exit", cut);
  const status = new Promise<number>((resolve) =>
    child.on("close", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1))),
  );
  const stop = async (): Promise<void> => {
    cut();
    await status;
  };
  return { child, status, stop };
}
