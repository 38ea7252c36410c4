/** The final Lean text of a chat reply, with what it needs from the blocks around it. */
import type { Proof, Theorem } from "../core/theorem.js";
import { importsLibrary } from "../lean/header-copies.js";
import { withoutMargin } from "../lean/proof-text.js";
import {
  entriesOf,
  type Entry,
  hasProof,
  hasSorry,
  isSuspect,
  lemmasOf,
  nameOf,
  ownTheorem,
  resemblance,
  solutionOf,
} from "../lean/solution.js";
import { maskSource, wordsIn } from "../lean/source.js";
import { endsBeforeProof, nameSpan } from "../lean/statement-text.js";
import { keyword, type Span } from "../lean/tokens.js";
import { type LeanBlock, leanBlocks } from "./lean-blocks.js";

interface Block extends LeanBlock {
  entries: Entry[];
}

export interface Answer extends Span {
  proof: Proof;
  /** Whether it is surely whole, and the last that the model meant to write, if the reply stops short. */
  isFinal: boolean;
}

const AXIOM = new RegExp(String.raw`${keyword("axiom")}\s+\S[^\n]{0,1000}:`, "u");
/** These take effect without being named. */
const IMPLICIT = /^\s*(?:@\[|(?:local\s+|noncomputable\s+)*instance\b)/;

/** Where the reasoning ends; the reply's length if it never does. */
export function answerStart(reply: string): number {
  const end = reply.lastIndexOf("</think>");
  const start = end < 0 ? 0 : end + "</think>".length;
  return reply.includes("<think>", start) ? reply.length : start;
}

function isDeclaration(entry: Entry): boolean {
  return entry.isTheorem || nameOf(entry) !== undefined || IMPLICIT.test(entry.code);
}

function isTactics({ entries }: Block): boolean {
  return (
    entries.length > 0 &&
    !entries.some(isDeclaration) &&
    !/^\s*(?:#|import\s|open\s(?!.*\sin\b))/.test(entries[0]!.code)
  );
}

function lastPart(name: string | undefined): string {
  return name?.split(".").at(-1) ?? "";
}

/** A statement that ends in `:= by` is only quoted. */
function provedIn(blocks: readonly Block[]): Entry[] {
  return blocks
    .flatMap(({ entries }) => entries)
    .filter((entry) => hasProof(entry) && !endsBeforeProof(entry.code));
}

/** Our theorem in the last block that has its name or its words. After a mere sketch, it may come in other spelling. */
function finalTheorem(statement: string, blocks: readonly Block[]): Entry | undefined {
  const position = blocks.findLastIndex((block) =>
    provedIn([block]).some((entry) => resemblance(statement, entry) > 0),
  );
  const stated = position < 0 ? undefined : ownTheorem(statement, provedIn([blocks[position]!]));
  if (stated && !hasSorry(stated)) return stated;
  return ownTheorem(statement, provedIn(blocks.slice(position + 1))) ?? stated;
}

function finalBlock(statement: string, blocks: readonly Block[]): { block: Block; own?: Entry } | undefined {
  const own = finalTheorem(statement, blocks);
  const position = blocks.findLastIndex(({ entries }) => own !== undefined && entries.includes(own));
  const later = blocks.slice(position + 1).filter(isTactics);
  const tactics = later.findLast(({ isLabelled }) => isLabelled) ?? later[0];
  if (own === undefined) return tactics && { block: tactics };
  // Tactics may fill in a sketch, or build on a helper. Otherwise they are quoted from the proof.
  const isHelper =
    resemblance(statement, own) === 0 && wordsIn(tactics?.code ?? "").has(lastPart(nameOf(own)));
  return tactics && (hasSorry(own) || isHelper) ? { block: tactics } : { block: blocks[position]!, own };
}

/** The declarations of earlier blocks that the final one uses, each in its last version, with the commands around them. */
function borrowed(statement: string, earlier: readonly Block[], final: Block): Entry[] {
  const words = wordsIn(final.code);
  const declared = new Set(final.entries.map(nameOf));
  const taken: Entry[][] = [];
  for (const { entries } of earlier.toReversed()) {
    const isOurs = (entry: Entry): boolean => entry.isTheorem && resemblance(statement, entry) > 1;
    const isDraft = entries.some(isOurs);
    const needed = new Set<Entry>();
    for (const entry of entries.toReversed()) {
      const name = nameOf(entry);
      if (isOurs(entry) || hasSorry(entry) || (entry.isTheorem && !hasProof(entry))) continue;
      if (name !== undefined && declared.has(name)) continue;
      if (!words.has(lastPart(name)) && (isDraft || !IMPLICIT.test(entry.code))) continue;
      needed.add(entry);
      declared.add(name);
      for (const word of wordsIn(entry.code)) words.add(word);
    }
    const counts = needed.size > 0 || !entries.some(isDeclaration);
    const isScope = ({ code }: Entry): boolean =>
      /^\s*(?:open|set_option|namespace|(?:noncomputable\s+)?section|end|universe|variable|attribute)\b(?![^]*\sin\s)/.test(
        code,
      );
    if (counts) taken.unshift(entries.filter((entry) => needed.has(entry) || isScope(entry)));
  }
  return taken.flat();
}

/** The refused commands of a block that is not the final one. A sketch is reasoning, but for its axioms. */
function refusedIn({ entries, isLabelled }: Block): Entry[] {
  const isReasoning = !isLabelled || entries.some(hasSorry);
  return entries.filter(
    (entry) =>
      AXIOM.test(entry.code) ||
      (!isReasoning &&
        !entry.isTheorem &&
        /^\s*(?:#|@\[|(?:unsafe|local|scoped|run_|macro|syntax|elab|notation|infix|prefix|postfix|initialize))/.test(
          entry.code,
        ) &&
        isSuspect(entry)),
  );
}

/** An axiom needs no fence to stay in a target. */
function axiomsBetween(reply: string, start: number, blocks: readonly Block[]): Entry[] {
  const starts = [start, ...blocks.map(({ end }) => end)];
  const prose = starts.map((from, index) => reply.slice(from, blocks[index]?.start)).join("\n");
  return (prose.match(/^axiom \S+ [:({[].*/gm) ?? []).flatMap(entriesOf);
}

function fromTactics(header: string, code: string, others: readonly Entry[]): Proof {
  const tactics = withoutMargin(code.replace(/^\s*(?::=\s*)?by\b/, (by) => by.replace(/\S/g, " "))).trim();
  const lemmas = lemmasOf(header, others);
  const proof = `\n${tactics}`.replace(/\n(?=.)/g, "\n  ");
  return lemmas.length > 0 ? { proof, lemmas } : { proof };
}

/** `lemma` is Mathlib's word, and provers write it under any header. */
function asTheorem(command: string): string {
  const masked = maskSource(command);
  const [start] = nameSpan(masked) ?? [];
  if (start === undefined || !masked.startsWith("lemma", start)) return command;
  return `${command.slice(0, start)}theorem${command.slice(start + "lemma".length)}`;
}

export function answerOf(theorem: Theorem, reply: string): Answer | undefined {
  const { header, statement } = theorem;
  const start = answerStart(reply);
  const blocks = leanBlocks(reply, start).map((block) => ({ ...block, entries: entriesOf(block.code) }));
  const { block, own } = finalBlock(statement, blocks) ?? {};
  if (block === undefined) return undefined;
  const position = blocks.indexOf(block);
  const before = borrowed(statement, blocks.slice(0, position), block);
  const refused = blocks.filter((other) => other !== block).flatMap(refusedIn);
  const others = [...new Set([...before, ...refused]), ...axiomsBetween(reply, start, blocks)];
  const proof = own
    ? solutionOf(theorem, [...others, ...block.entries], own)
    : fromTactics(header, block.code, others);
  if (maskSource(proof.proof).trim() === "") return undefined;
  const isWhole = block.isEnded || (own !== undefined && own !== block.entries.at(-1));
  const isMeant = own ? resemblance(statement, own) > 0 && !hasSorry(own) : start > 0;
  const isFinal = isWhole && isMeant && blocks.slice(position + 1).every(({ isEnded }) => isEnded);
  if (proof.lemmas && !importsLibrary(header)) proof.lemmas = proof.lemmas.map(asTheorem);
  return { start: block.start, end: block.end, proof, isFinal };
}
