/** A reply as a training target: its reasoning, and then exactly the Lean text that was checked. */
import { declarationsOf, type Proof, type Theorem } from "../core/theorem.js";
import { commandsOf } from "../lean/commands.js";
import { withoutComments } from "../lean/source.js";
import { answerOf, answerStart } from "./answer.js";
import { fenced } from "./markdown.js";
import { answerSpan } from "./replies.js";

const FENCE_LINE = /^[ \t]*(`{3,})[^`\n]*$/gm;

/** Words after the answer may stay, unless a reader could take some of them for more Lean. */
function isProse(text: string): boolean {
  return !text.includes("```") && commandsOf(text).length === 0;
}

function withAnswer(reply: string, span: { start: number; end: number } | undefined, code: string): string {
  const { start, end } = span ?? { start: reply.length, end: reply.length };
  const [before, after] = [reply.slice(0, start).replace(/(?<=[^\n])$/, "\n"), reply.slice(end)];
  // A sketch whose fence was left open would swallow the answer.
  const isOpen = (before.split("</think>").at(-1)!.match(FENCE_LINE)?.length ?? 0) % 2 === 1;
  const tail = isProse(after) ? after.replace(/^(?=[^\n])/, "\n") : "";
  return before + (isOpen ? "```\n\n" : "") + fenced("lean4", code.trim()) + tail;
}

export function proofTarget(reply: string, theorem: Theorem, accepted: Proof): string {
  return withAnswer(reply, answerSpan(reply, theorem), declarationsOf(theorem.statement, accepted));
}

/** From a refused reply. Where its other blocks hold code that would be read with the answer, only its `<think>` stays. */
export function mendedTarget(refused: string, theorem: Theorem, accepted: Proof): string {
  const target = proofTarget(refused, theorem, accepted);
  const checked = declarationsOf(theorem.statement, accepted);
  const { lemmas = [] } = answerOf(theorem, target)?.proof ?? {};
  if (lemmas.every((lemma) => checked.includes(lemma.trim()))) return target;
  return withAnswer(refused.slice(0, answerStart(refused)), undefined, checked);
}

/** Nothing where there is no reasoning to keep. */
export function conjectureTarget(reply: string, statement: string): string | undefined {
  const span = answerSpan(reply);
  return span && reply.slice(0, span.start).trim() !== "" ? withAnswer(reply, span, statement) : undefined;
}

/** Whether a target ends in other Lean text than was accepted. Layout, comments and the header's own lines do not count. */
export function holdsUncheckedText(target: string, { header, statement }: Theorem, accepted: Proof): boolean {
  const fences = [...target.matchAll(FENCE_LINE)];
  const closing = fences.pop();
  const opening = fences.findLast((fence) => fence[1]!.length >= closing![1]!.length);
  const written = opening ? target.slice(opening.index + opening[0].length, closing!.index) : target;
  const known = new Set(header.split("\n").map((line) => line.trim()));
  const essence = (code: string): string =>
    withoutComments(code)
      .split("\n")
      .filter((line) => !known.has(line.trim()) && !line.startsWith("import "))
      .join("")
      .replace(/\s/g, "");
  return essence(written) !== essence(declarationsOf(statement, accepted));
}
