/** The failures that are reported as one message, without a stack trace. */

/** Bad usage or input. The message names the file, line or key. Exit status 2. */
export class InputError extends Error {}

/** A failure while running that the user can act on. Exit status 1. */
export class RunError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** SQLite reports a full disk under several codes, by the file that it was growing, and a quota as a failed write. */
const DISK_FULL = /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|SHMOPEN))$/;

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && "code" in error && DISK_FULL.test(String(error.code));
}

/** The first few names, for a message. */
export function listed(names: readonly string[], shown = 10): string {
  const more = names.length > shown ? ` and ${names.length - shown} more` : "";
  return names.slice(0, shown).join(", ") + more;
}

/** The start of a text that has no name, on one line, for a message. */
export function excerpt(text: string, length = 80): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `"${line.slice(0, length)}${line.length > length ? "…" : ""}"`;
}
