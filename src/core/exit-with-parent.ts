/** Child processes that cannot outlive the harness. */
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { constants } from "node:os";

/**
 * The shell holds the other end of a pipe from the harness. However the harness ends, the pipe closes,
 * and the shell kills its process group: the command, and all that it started. It never reads the command's words.
 */
const EXIT_WITH_PARENT = '{ read -r _ <&3; kill -s KILL 0; } </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

const STDIO = {
  pipe: ["pipe", "pipe", "pipe", "pipe"],
  stderr: ["ignore", 2, 2, "pipe"],
  "pipe-stderr": ["ignore", 2, "pipe", "pipe"],
} satisfies Record<string, SpawnOptions["stdio"]>;

/** How long `"pipe-stderr"` is read after the exit. A daemon that the command started may hold it open for good. */
const DRAIN_MS = 1000;

export interface Child {
  child: ChildProcess;
  /** As a shell reports it: 128 and the signal's number, for a signal. */
  status: Promise<number>;
  stop: () => Promise<void>;
}

/** Whatever it prints that is not piped goes to the harness's standard error. */
export function spawnChild(
  command: readonly string[],
  output: keyof typeof STDIO,
  options: Pick<SpawnOptions, "cwd" | "env"> = {},
): Child {
  const child = spawn("/bin/sh", ["-c", EXIT_WITH_PARENT, "stp", ...command], {
    ...options,
    stdio: STDIO[output],
    detached: true,
  });
  const cut = (): void => void child.stdio[3]?.destroy();
  // A failure to start shows in the status.
  child.on("error", cut).on("exit", cut);
  const status = new Promise<number>((resolve) => {
    const end = (code: number | null, signal: NodeJS.Signals | null): void =>
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1));
    child.on("close", end);
    if (output === "pipe-stderr")
      child.on("exit", (code, signal) => setTimeout(end, DRAIN_MS, code, signal).unref());
  });
  const stop = async (): Promise<void> => {
    cut();
    await status;
  };
  return { child, status, stop };
}
