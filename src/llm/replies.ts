/** From a model's reply to a proof or a conjecture. The statement that is checked is always ours. */
import type { Proof, Sample, Theorem } from "../core/theorem.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { entriesOf, type Entry, hasProof, isSuspect, lemmasOf } from "../lean/solution.js";
import { maskSource } from "../lean/source.js";
import { withoutProof } from "../lean/statement-text.js";
import type { Span } from "../lean/tokens.js";
import { answerOf, answerStart } from "./answer.js";
import { closingFence, isProse, type LeanBlock, leanBlocks, lengthBeforeProse } from "./lean-blocks.js";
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
function fromContinuation({ header }: Theorem, text: string): { proof: Proof; isFinal: boolean } | undefined {
  const opening = "example : _ := by ";
  const code = text.slice(0, closingFence(text, 0));
  const [own, ...later] = entriesOf(opening + code.slice(0, lengthBeforeProse(code)));
  const proof = own!.source.slice(opening.length).trimEnd();
  if (maskSource(proof).trim() === "" || isProse(proof)) return undefined;
  const lemmas = lemmasOf(header, later.filter(isSuspect));
  return { proof: lemmas.length > 0 ? { proof, lemmas } : { proof }, isFinal: proof !== text.trimEnd() };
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

/** Where a conjecture can stand: after the reasoning and any tag that the model opened again, and before the next tag. */
function betweenTags(reply: string): Span {
  const from = answerStart(reply);
  const tags = [...reply.matchAll(TAG)];
  const theorem = from + reply.slice(from).search(/\b(?:theorem|lemma|example)\b(?!>)/);
  const opening = tags.findLast(({ index }) => index >= from && index < theorem);
  const start = opening ? opening.index + opening[0].length : from;
  return { start, end: tags.find(({ index }) => index >= start)?.index ?? reply.length };
}

function theoremsOf(block: LeanBlock | undefined): Entry[] {
  return entriesOf(block?.code ?? "").filter(({ isTheorem }) => isTheorem);
}

/**
 * The last theorem of the last block that has one. But a completion model begins with its conjecture, under a
 * fence and a tag that the prompt opened, and whatever follows that is not its answer.
 */
function conjectureIn(reply: string): { block: LeanBlock; own: Entry; isWhole: boolean } | undefined {
  const { start, end } = betweenTags(reply);
  const text = reply.slice(0, end);
  const fence = closingFence(text, start);
  const continues = answerStart(reply) === 0 && !isProse(text.slice(start));
  const [opening] = continues ? leanBlocks(text.slice(0, fence), start) : [];
  const [first] = theoremsOf(opening);
  if (first) return { block: opening!, own: first, isWhole: hasProof(first) || fence < reply.length };
  const written = leanBlocks(text, start).flatMap((block) =>
    theoremsOf(block).map((own) => ({ block, own })),
  );
  const last = written.findLast(({ own }) => hasProof(own)) ?? written.at(-1);
  return last && { ...last, isWhole: hasProof(last.own) || last.block.isEnded || end < reply.length };
}

/** A reply with no theorem gives text that does not elaborate, and is dropped as such. */
export function readConjecture(reply: Reply): string {
  const { text, isCutOff } = withinLimit(reply);
  const found = conjectureIn(text);
  if (isCutOff && !found?.isWhole) return withoutProof("");
  return withoutProof(found?.own.source ?? withoutReasoning(text));
}

/** Where the final answer stands in a reply, fences included: the proof of `theorem`, or else a conjecture. */
export function answerSpan(reply: string, theorem?: Theorem): Span | undefined {
  const found = theorem ? answerOf(theorem, reply) : conjectureIn(reply)?.block;
  return found && { start: found.start, end: found.end };
}
