/** A lock among processes. SQLite's ends with its holder, so a killed one leaves nothing to clean up. */
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { InputError } from "./errors.js";

const POLL_MS = 500;
/** Long enough for an `isLocked` to end. */
const PROBE_MS = 300;

export interface FileLock {
  close(): unknown;
}

function tryLock(path: string, timeout = 0): FileLock | undefined {
  const file = new Database(path, { timeout });
  try {
    return file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    file.close();
    if ((error as { code?: string }).code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

export function lockFile(path: string, whenTaken: string): FileLock {
  const lock = tryLock(path, PROBE_MS);
  if (!lock) throw new InputError(whenTaken);
  return lock;
}

/** Creates and writes nothing. */
export function isLocked(path: string): boolean {
  let file: Database.Database | undefined;
  try {
    file = new Database(path, { timeout: 0, readonly: true });
    file.pragma("user_version");
    return false;
  } catch (error) {
    return (error as { code?: string }).code === "SQLITE_BUSY";
  } finally {
    file?.close();
  }
}

/** `onWait` is called once, if the lock is taken. */
export async function waitForLock(
  path: string,
  signal?: AbortSignal,
  onWait?: () => void,
): Promise<FileLock> {
  let lock = tryLock(path);
  if (!lock) onWait?.();
  while (!lock) {
    await setTimeout(POLL_MS, undefined, { signal });
    lock = tryLock(path);
  }
  return lock;
}
