/** A statement field that holds a whole Lean file, as a header and the theorem that it poses. */
import type { Theorem } from "../core/theorem.js";
import { blocksOf, isUnproved } from "../lean/blocks.js";
import { type Command, commandsOf, countTheorems } from "../lean/commands.js";
import { FileHeaders } from "../lean/file-headers.js";
import { mergeHeaders, splitImports } from "../lean/header.js";
import { maskSource } from "../lean/source.js";
import { proofStart, theoremName } from "../lean/statement-text.js";
import type { Origin } from "./source-file.js";

/** `open … in` is part of a statement, and a `theorem` with no proof is prose that slipped out of a comment. */
function standsAlone({ code, isTheorem }: Command): boolean {
  if (isTheorem) return proofStart(code) < code.length;
  return !(/^\s*(?:open|set_option)\s/.test(code) && /\sin$/.test(code));
}

/** The one of these names, else the last named one; but none where another declaration looks more like the task. */
function posed(commands: readonly Command[], names: readonly unknown[]): Command | undefined {
  const theorems = commands.filter(({ isTheorem }) => isTheorem);
  const named = theorems.filter(({ source }) => theoremName(source) !== undefined);
  const byName = named.findLast(({ source }) => names.includes(theoremName(source)));
  if (byName) return byName;
  const last = named.at(-1) ?? theorems.at(-1)!;
  const isFollowed = commands.slice(commands.indexOf(last) + 1).some(isUnproved);
  return isFollowed || (!isUnproved(last) && theorems.some(isUnproved)) ? undefined : last;
}

/** Nothing where no command stands before the last theorem. `names` are those that the row gives it. */
export function splitWholeFile(
  text: string,
  names: readonly unknown[],
  complete: (own: string) => string = (own) => own,
): (Theorem & { origin?: Origin }) | { doubt: string } | undefined {
  const commands = commandsOf(text);
  const last = commands.findLastIndex(({ isTheorem }) => isTheorem);
  const hasLater = commands.slice(last + 1).some(isUnproved);
  if (last < 0 || !(hasLater || commands.slice(0, last).some(standsAlone))) return undefined;
  if (countTheorems(text) > commands.filter(({ isTheorem }) => isTheorem).length)
    return { doubt: "not every theorem in it starts a line" };
  const target = posed(commands, names);
  if (!target) return { doubt: "it is unclear which declaration it poses; give the row that theorem's name" };
  const blocks = blocksOf(commands.slice(0, commands.indexOf(target) + 1));
  const theorem = blocks.at(-1)?.theorems.at(-1);
  if (theorem?.line !== target.line) return { doubt: "its theorem comes after `#exit`" };
  const own = new FileHeaders(blocks).of(theorem);
  const squeezed = (source: string): string => maskSource(source).replace(/\s+/g, "");
  // Where the header is all that comes before the theorem, and has no proof to fail, the file can tell Lean no more.
  const isUncut = countTheorems(own) === 0 && squeezed(text).startsWith(squeezed(own + theorem.source));
  const origin = isUncut ? undefined : { file: { text, blocks, complete }, theorem };
  return { header: complete(own), statement: theorem.source, origin };
}

/** `own` is what the file has before its theorem. With imports it is complete, and needs no default. */
export function headerOfWholeFile(own: string, column: string | undefined, defaultHeader: string): string {
  if (column === undefined) return splitImports(own).imports ? own : mergeHeaders(defaultHeader, own);
  // Where the column repeats the file's opening, its definitions must not be made twice.
  const words = (header: string): string =>
    commandsOf(header)
      .map(({ code }) => `${code.trim().replace(/\s+/g, " ")} `)
      .join("");
  return words(column) && words(own).startsWith(words(column)) ? own : mergeHeaders(column, own);
}
