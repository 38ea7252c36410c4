/** Lean text that a model wrote, as a proof of our statement and the commands that go before it. */
import type { Proof, Theorem } from "../core/theorem.js";
import { commandsOf, DEFINITION } from "./commands.js";
import { withoutCopies } from "./header-copies.js";
import { proofOf, statedBy, statesSame } from "./proof-text.js";
import { refusedWordIn } from "./refused-words.js";
import { maskSource } from "./source.js";
import { nameSpan, proofStart, theoremName } from "./statement-text.js";
import { keyword } from "./tokens.js";

/** A command with whatever `in` or `mutual` ties to it. */
export interface Entry {
  /** With the comments that trail it. */
  source: string;
  /** Masked, and without those comments. */
  code: string;
  isTheorem: boolean;
}

/** Dots stand for a proof that is left out. */
const SORRY = new RegExp(String.raw`${keyword("sorry|admit")}|(?::=|\sby)\s+(?:\.{3}|…)`, "u");
/** These only print. */
const QUERY = /^\s*(?:#check|#print|import)\s/;

export function entriesOf(text: string): Entry[] {
  const commands = commandsOf(text);
  const length = commands.reduce((sum, { source }) => sum + source.length, 0);
  // Text before the first command that we know may be one that we do not.
  const lead = text.slice(0, text.length - length);
  const entries: Entry[] = [{ source: lead, code: maskSource(lead).trimEnd(), isTheorem: false }];
  let [isMutual, isTied] = [false, false];
  for (const { source, code, isTheorem } of commands) {
    const last = entries.at(-1)!;
    if (isMutual || isTied) {
      last.code += " ".repeat(last.source.length - last.code.length) + code;
      last.source += source;
      last.isTheorem = isTheorem && !isMutual;
    } else entries.push({ source, code, isTheorem });
    isTied = /\sin$/.test(code);
    if (/^\s*(?:mutual|end)$/.test(code)) isMutual = code.endsWith("mutual");
  }
  return entries.filter(({ code }) => code !== "");
}

export function textOf({ source, code }: Entry): string {
  return source.slice(0, code.length).replace(/^\s*\n/, "");
}

export function nameOf({ source, code, isTheorem }: Entry): string | undefined {
  return isTheorem ? theoremName(source) : DEFINITION.exec(code)?.[1]?.replace(/\.$/, "");
}

export function hasSorry({ code }: Entry): boolean {
  return SORRY.test(code);
}

/** A theorem that is only quoted has no proof. */
export function hasProof({ code, isTheorem }: Entry): boolean {
  return isTheorem && proofStart(code) < code.length;
}

/** Whether the checker may refuse it for what it says. Such a command is never dropped, so that it refuses its sample. */
export function isSuspect({ code }: Entry): boolean {
  return refusedWordIn(`${code.replace(QUERY, "")}\n`) !== undefined;
}

/** 2 for our name, and 1 more for our words. */
export function resemblance(statement: string, { source }: Entry): number {
  const name = theoremName(statement);
  return (name !== undefined && name === theoremName(source) ? 2 : 0) + Number(statesSame(statement, source));
}

/** The share of their symbols and numbers that two statements have in common. Names may have been changed. */
function overlap(left: string, right: string): number {
  const [ours, theirs] = [left, right].map((text) =>
    statedBy(text)
      .filter((token) => !/[():]/.test(token))
      .map((token) => (/^\p{L}/u.test(token) ? "name" : token)),
  ) as [string[], string[]];
  const counts = new Map<string, number>();
  for (const token of ours) counts.set(token, (counts.get(token) ?? 0) + 1);
  const shared = theirs.filter((token) => counts.set(token, (counts.get(token) ?? 0) - 1).get(token)! >= 0);
  return shared.length / (1 + Math.max(ours.length, theirs.length));
}

/** The theorem that is meant to be ours, and the last of them if several are. Whether it is ours, Lean decides. */
export function ownTheorem(statement: string, entries: readonly Entry[]): Entry | undefined {
  let own: Entry | undefined;
  let best = 0;
  for (const entry of entries.filter(hasProof)) {
    const score = resemblance(statement, entry) || overlap(statement, entry.source);
    if (score >= best) [own, best] = [entry, score];
  }
  return own;
}

/** What `in` ties to a theorem, as commands of their own. */
function prefixesOf(declaration: string): Entry[] {
  const masked = maskSource(declaration);
  const prefixes = masked
    .slice(0, nameSpan(masked)?.[0])
    .split(/\sin(?=\s)/)
    .slice(0, -1);
  return prefixes.map((prefix) => ({ source: prefix.trim(), code: prefix.trim(), isTheorem: false }));
}

/** The entries that go before our statement. Examples, queries and copies of the header are of no use there. */
export function lemmasOf(header: string, entries: readonly Entry[]): string[] {
  const isIdle = (entry: Entry): boolean =>
    (QUERY.test(entry.code) || (entry.isTheorem && nameOf(entry) === undefined)) && !isSuspect(entry);
  return withoutCopies(header, entries.filter((entry) => !isIdle(entry)).map(textOf));
}

/** `own` proves the statement. What follows it cannot help, and stays only if it may be refused. */
export function solutionOf({ header, statement }: Theorem, entries: readonly Entry[], own: Entry): Proof {
  const position = entries.indexOf(own);
  const name = nameOf(own);
  const isDraft = (entry: Entry): boolean => entry.isTheorem && nameOf(entry) === name && !isSuspect(entry);
  const ourPrefixes = prefixesOf(statement).map(({ code }) => code);
  const modifiers = own.code.slice(0, nameSpan(own.code)?.[0]);
  const isOurs = maskSource(statement).includes(modifiers.trim());
  const lemmas = lemmasOf(header, [
    ...entries.slice(0, position).filter((entry) => !isDraft(entry)),
    ...entries.slice(position + 1).filter(isSuspect),
    ...(!isOurs && isSuspect({ ...own, code: modifiers }) ? [own] : []),
    ...prefixesOf(own.source).filter(({ code }) => !ourPrefixes.includes(code)),
  ]);
  const proof = proofOf(statement, own.source.trimEnd());
  return lemmas.length > 0 ? { proof, lemmas } : { proof };
}
