/** A statement field that holds a whole Lean file, as a header and its last theorem. */
import { mergeHeaders, splitImports } from "../lean/source.js";
import { proofStart } from "../lean/statement-text.js";
import type { Theorem } from "../theorem.js";
import { type Command, commandsOf, countTheorems, theoremsAmong } from "./lean-file.js";

/** `open … in` is part of a statement, and a `theorem` with no proof is prose that slipped out of a comment. */
function standsAlone({ code, isTheorem }: Command): boolean {
  if (isTheorem) return proofStart(code) < code.length;
  return !(/^\s*(?:open|set_option)\s/.test(code) && /\sin$/.test(code));
}

/** Nothing where no command stands before the theorem, and `unclear` where the last one may have been missed. */
export function splitWholeFile(text: string): Theorem | "unclear" | undefined {
  const commands = commandsOf(text);
  const last = commands.findLastIndex(({ isTheorem }) => isTheorem);
  if (last < 0 || !commands.slice(0, last).some(standsAlone)) return undefined;
  const theorems = theoremsAmong(commands);
  return countTheorems(text) > theorems.length ? "unclear" : theorems.at(-1);
}

/** `own` is what the file has before its theorem. With imports it is complete, and needs no default. */
export function headerOfWholeFile(own: string, column: string | undefined, defaultHeader: string): string {
  if (column === undefined) return splitImports(own).imports ? own : mergeHeaders(defaultHeader, own);
  // Where the column repeats the file's opening, its definitions must not be made twice.
  const words = (header: string): string =>
    commandsOf(header)
      .flatMap(({ code }) =>
        code
          .trim()
          .split(/\s+/)
          .map((word) => `${word} `),
      )
      .join("");
  return words(column) && words(own).startsWith(words(column)) ? own : mergeHeaders(column, own);
}
