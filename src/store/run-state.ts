/** Whether a process is working on a run, and if none is, how the last one ended. */
import { addAbortListener } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { TIME_IS_UP } from "../core/abort.js";
import { InputError, messageOf } from "../core/errors.js";
import { isLocked } from "../core/file-lock.js";

export interface RunState {
  state: "running" | "stopped" | "failed" | "finished";
  /** Why it stopped or failed, where that is known. */
  reason?: string;
  /** Its last sign of life, unless it has finished. Times are in milliseconds since 1970. */
  seenAt?: number;
  /** When `run.hours` will stop it. */
  stopsAt?: number;
}

/** state.json. It is no part of run.db, so that another machine can read it while the run writes. */
interface StateFile extends RunState {
  host: string;
  seenAt: number;
  /** Whether it failed on the user's own input. */
  isRefused?: boolean;
}

type Ending = Pick<StateFile, "state" | "reason" | "isRefused">;

const HEARTBEAT_MS = 10_000;
/** Allows for a shared disk's cache, and for clocks that differ. */
const SILENCE_MS = 120_000;

function stopReason({ reason }: AbortSignal): string {
  if (reason === TIME_IS_UP || (reason as Error | undefined)?.name === "TimeoutError")
    return "its time was up";
  return typeof reason === "string" ? `it got ${reason}` : "its program stopped it";
}

/** Keeps state.json up to date while `work` goes on. The caller holds the run's lock. */
export async function recordingState<T>(
  folder: string,
  { signal, stopsAt }: { signal: AbortSignal; stopsAt?: number },
  work: () => Promise<T>,
): Promise<T> {
  const path = join(folder, "state.json");
  const text = (state: RunState): string =>
    JSON.stringify({ ...state, host: hostname(), seenAt: Date.now() });
  let ending: Ending | undefined;
  const write = (): void => {
    try {
      // A full disk has no room for a new file, but the old one's block is there. Spaces cover a longer text.
      if (ending) writeFileSync(path, text(ending).padEnd(512), { flag: "r+" });
      else writeFileAtomic.sync(path, text({ state: "running", stopsAt }), { fsync: false });
    } catch {
      // The run's own writes report a bad disk.
    }
  };
  const end = (how: Ending): void => {
    ending ??= how;
    write();
  };
  write();
  const timer = setInterval(write, HEARTBEAT_MS).unref();
  // At once, since a stop that overruns ends the process.
  const listener = addAbortListener(signal, () => end({ state: "stopped", reason: stopReason(signal) }));
  try {
    const result = await work();
    end({ state: "finished" });
    return result;
  } catch (error) {
    end({ state: "failed", reason: messageOf(error), isRefused: error instanceof InputError });
    throw error;
  } finally {
    clearInterval(timer);
    listener[Symbol.dispose]();
  }
}

function readStateFile(folder: string): StateFile | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, "state.json"), "utf8")) as StateFile;
  } catch {
    return undefined;
  }
}

/** `isOver` is whether the run has all that its settings ask for. */
export function runState(folder: string, isOver: boolean): RunState {
  // The lock comes first: a run that ends writes the file before it lets go.
  const hasLock = isLocked(join(folder, "run.lock"));
  const { state, reason, host, seenAt, stopsAt, isRefused } = readStateFile(folder) ?? {};
  // Some shared disks show a lock only on the machine that took it.
  const isAliveElsewhere = state === "running" && host !== hostname() && Date.now() - seenAt! < SILENCE_MS;
  if (hasLock || isAliveElsewhere) return { state: "running", seenAt, stopsAt };
  // A command that asks a finished run for more may fail before it has stored its settings. One that was refused changed nothing.
  if (state === "failed" && !(isOver && isRefused)) return { state, reason, seenAt };
  if (isOver || state === "finished") return { state: "finished" };
  if (state === "running")
    return { state: "stopped", reason: "its process was killed, or its machine went down", seenAt };
  return { state: "stopped", reason, seenAt };
}
