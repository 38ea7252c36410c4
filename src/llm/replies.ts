/** From a model's reply to a proof or a conjecture. The statement that is checked is always ours. */
import type { Proof, Sample, Theorem } from "../core/theorem.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { spacedAfter } from "../lean/proof-text.js";
import { entriesOf, hasProof, isSuspect, lemmasOf } from "../lean/solution.js";
import { maskSource } from "../lean/source.js";
import { withoutProof } from "../lean/statement-text.js";
import type { Span } from "../lean/tokens.js";
import { answerOf, answerStart } from "./answer.js";
import { closingFence, isProse, leanBlocks, lengthBeforeProse } from "./lean-blocks.js";
import { lead, type Template } from "./templates.js";

export interface Reply {
  text: string;
  /** It reached the token limit. */
  isCutOff: boolean;
}

/** Stands for a sample past the size limits: it fails, and nothing of it is kept. */
export const NO_REPLY: Reply = { text: "", isCutOff: true };

export function withinLimit(reply: Reply): Reply {
  return reply.text.length > MAX_TEXT_LENGTH ? NO_REPLY : reply;
}

export function withoutReasoning(reply: string): string {
  return reply.slice(answerStart(reply));
}

/** A base model goes on past its proof, to a closing fence, to prose or to further theorems. */
function fromContinuation(
  { header, statement }: Theorem,
  text: string,
): { proof: Proof; isFinal: boolean } | undefined {
  const opening = "example : _ := by ";
  const code = text.slice(0, closingFence(text, 0));
  const [own, ...later] = entriesOf(opening + code.slice(0, lengthBeforeProse(code)));
  const tactics = own!.source.slice(opening.length).trimEnd();
  if (maskSource(tactics).trim() === "" || isProse(tactics)) return undefined;
  const proof = spacedAfter(statement.trimEnd(), tactics);
  const lemmas = lemmasOf(header, later.filter(isSuspect));
  return { proof: lemmas.length > 0 ? { proof, lemmas } : { proof }, isFinal: tactics !== text.trimEnd() };
}

/** A reply that was cut off in its answer has no proof, or training would teach the model to stop there. */
export function readProof(template: Template, theorem: Theorem, reply: Reply): Sample {
  const { text, isCutOff } = withinLimit(reply);
  const continues = template.answer === "continuation";
  const answer = continues
    ? fromContinuation(theorem, (lead(template) + text).replaceAll("\r\n", "\n"))
    : answerOf(theorem, text);
  if (answer === undefined || (isCutOff && !answer.isFinal))
    return { proof: "", reply: text, unread: isCutOff ? "cut-off" : "no-proof" };
  return continues ? answer.proof : { ...answer.proof, reply: text };
}

const TAG = /<\/?(?:(?:hard|easy) theorem|lemma)>/g;

/**
 * The last theorem of the last block that has one. But a completion model begins with its conjecture, under a
 * fence and a tag that the prompt opened, and whatever follows that is not its answer.
 */
function conjectureIn(reply: string): (Span & { declaration: string; isWhole: boolean }) | undefined {
  const from = answerStart(reply);
  const tags = [...reply.matchAll(TAG)];
  const theorem = from + reply.slice(from).search(/\b(?:theorem|lemma|example)\b(?!>)/);
  const lead = tags.findLast(({ index }) => index >= from && index < theorem);
  const start = lead ? lead.index + lead[0].length : from;
  const text = reply.slice(0, tags.find(({ index }) => index >= start)?.index);
  const blocks = leanBlocks(text, start);
  const fence = closingFence(text, start);
  const [opening] = isProse(text.slice(start)) ? [] : leanBlocks(text.slice(0, fence), start);
  const theoremsOf = ({ code }: { code: string }) => entriesOf(code).filter(({ isTheorem }) => isTheorem);
  const first = opening && from === 0 ? theoremsOf(opening)[0] : undefined;
  const block = first
    ? opening
    : (blocks.findLast((other) => theoremsOf(other).some(hasProof)) ??
      blocks.findLast((other) => theoremsOf(other).length > 0));
  if (block === undefined) return undefined;
  const own = first ?? theoremsOf(block).findLast(hasProof) ?? theoremsOf(block).at(-1)!;
  const isWhole =
    hasProof(own) ||
    block.isEnded ||
    text.length < reply.length ||
    (first !== undefined && fence < text.length);
  return { start: block.start, end: block.end, declaration: own.source, isWhole };
}

/** A reply with no theorem gives text that does not elaborate, and is dropped as such. */
export function readConjecture(reply: Reply): string {
  const { text, isCutOff } = withinLimit(reply);
  const found = conjectureIn(text);
  if (isCutOff && !found?.isWhole) return withoutProof("");
  return withoutProof(found?.declaration ?? withoutReasoning(text));
}

/** Where the final answer stands in a reply, fences included: the proof of `theorem`, or else a conjecture. */
export function answerSpan(reply: string, theorem?: Theorem): Span | undefined {
  const found = theorem ? answerOf(theorem, reply) : conjectureIn(reply);
  return found && { start: found.start, end: found.end };
}
