/** A lock among processes. SQLite's ends with its holder, so a killed one leaves nothing to clean up. */
import Database from "better-sqlite3";
import { InputError } from "./errors.js";

export interface FileLock {
  close(): unknown;
}

export function lockFile(path: string, whenTaken: string): FileLock {
  const file = new Database(path, { timeout: 0 });
  try {
    return file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    file.close();
    throw (error as { code?: string }).code === "SQLITE_BUSY" ? new InputError(whenTaken) : error;
  }
}
