/** The user's file, byte for byte, and the Lake project that it is in. */
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { unreadable } from "../core/text-file.js";
import type { Position } from "../core/verifier.js";
import { splitImports } from "../lean/header.js";
import { LAKE_FILES } from "../lean/workspace.js";

const MAX_BYTES = 10_000_000;

export interface LeanFile {
  path: string;
  /** A byte order mark, which Lean is not shown, or nothing. */
  mark: string;
  /** Up to the end of the imports. */
  opening: string;
  /** The rest. Offsets are into this. */
  body: string;
}

export async function readLeanFile(path: string): Promise<LeanFile> {
  try {
    if ((await stat(path)).size > MAX_BYTES)
      throw new InputError(`larger than the limit of ${MAX_BYTES} bytes`);
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await readFile(path));
    if (/\r(?!\n)/.test(text))
      throw new InputError(
        "a line ends in a bare CR, which Lean takes for no line end; save it with LF or CRLF",
      );
    const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const { body } = splitImports(text.slice(mark.length));
    return { path, mark, opening: text.slice(mark.length, text.length - body.length), body };
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The nearest folder above the path that has a lakefile. */
export function projectOf(path: string): string | undefined {
  const folder = dirname(resolve(path));
  if (LAKE_FILES.some((name) => existsSync(join(folder, name)))) return folder;
  return folder === dirname(folder) ? undefined : projectOf(folder);
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...lines.at(-1)!].length };
}

/** Turns Lean's positions in the text into offsets. */
export function offsetsIn(text: string): (position: Position) => number {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return ({ line, column }) => {
    const start = starts[line - 1] ?? text.length;
    return start + [...text.slice(start, starts[line])].slice(0, column).join("").length;
  };
}
