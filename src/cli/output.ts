/** Results go to standard output; everything else to standard error. */
import { printable } from "../report/printable.js";

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function warn(message: string): void {
  notify(`Warning: ${message}`);
}

export function notify(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}
