/** From a model's reply to a proof or a conjecture. The statement that is checked is always ours. */
import type { Proof, Sample, Theorem } from "../core/theorem.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { splitLeanFile } from "../lean/commands.js";
import { maskSource } from "../lean/source.js";
import { proofStart, theoremName, withoutProof } from "../lean/statement-text.js";
import { WORD_END } from "../lean/tokens.js";
import { blocksOf } from "./markdown.js";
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

const BY = new RegExp(String.raw`^\s*by${WORD_END}`, "u");

/** Before a helper, these would be refused, or would change how the proof after it elaborates. */
const DECORATION = /^\s*(?:@\[[^\]]*\]\s*)?(?:(?:private|protected)\s+)?/;

export function withoutReasoning(reply: string): string {
  const answer = reply.split("</think>").at(-1)!;
  return answer.includes("<think>") ? "" : answer;
}

function withoutMargin(code: string): string {
  const lines = code.split("\n");
  const margin = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(margin)).join("\n");
}

/** The blocks of Lean, or else the whole answer. One that was cut off counts, and not the sketch before it. */
function codeBlocks(answer: string): string[] {
  const blocks = blocksOf(answer.replaceAll("\r\n", "\n"), "plain")
    .filter(({ language }) => /^(lean4?)?$/.test(language))
    .map(({ code }) => withoutMargin(code));
  return blocks.length > 0 ? blocks : [answer];
}

/** A theorem that is only quoted has no `:=`. */
function hasValue(declaration: string): boolean {
  const masked = maskSource(declaration);
  return masked.startsWith(":=", proofStart(masked));
}

function declarationsIn(code: string): string[] {
  return splitLeanFile(code).map(({ statement }) => statement.trimEnd());
}

/** The declaration's proof, made to follow a statement that ends in `:= by`. */
function tacticsOf(declaration: string): string {
  const masked = maskSource(declaration);
  const value = proofStart(masked) + ":=".length;
  const by = BY.exec(masked.slice(value));
  if (by === null) return `\n  exact (${declaration.slice(value)}\n  )`;
  const start = value + by[0].length;
  const tactics = declaration.slice(start);
  if (/^[ \t]*\n/.test(masked.slice(start)) || !tactics.includes("\n")) return tactics;
  // Later lines may be aligned with a first tactic that follows `by`, so that one keeps its column.
  return `\n${" ".repeat([...declaration.slice(0, start).split("\n").at(-1)!].length)}${tactics}`;
}

function fromCodeBlock({ header, statement }: Theorem, reply: string): Proof {
  const blocks = codeBlocks(withoutReasoning(reply));
  const written = blocks.flatMap((code) =>
    declarationsIn(code)
      .filter(hasValue)
      .map((text, index, block) => ({ text, name: theoremName(text), index, block })),
  );
  const ours = theoremName(statement);
  const own =
    written.findLast(({ name }) => name === ours) ?? written.findLast(({ name }) => name) ?? written.at(-1);
  if (own === undefined) {
    const tactics = withoutMargin(blocks.at(-1)!.replace(/^\s*by\b/, "")).trim();
    return { proof: tactics && `\n${tactics}`.replaceAll("\n", "\n  ") };
  }
  // An example, a sketch of the theorem or a copy of one in the header is no helper.
  const known = [undefined, own.name, ...declarationsIn(header).map(theoremName)];
  const lemmas = own.block
    .slice(0, own.index)
    .filter((text) => !known.includes(theoremName(text)))
    .map((text) => text.slice(DECORATION.exec(maskSource(text))![0].length));
  const proof = tacticsOf(own.text);
  return lemmas.length > 0 ? { proof, lemmas } : { proof };
}

/** A base model goes on past its proof, to a closing fence or to further theorems. */
function fromContinuation(text: string): string {
  const opening = "example : _ := by";
  const [own] = declarationsIn(opening + text.split("```")[0]!);
  return own!.slice(opening.length);
}

/** A reply that was cut off in its answer has no proof, or training would teach the model to stop there. */
export function readProof(template: Template, theorem: Theorem, reply: Reply): Sample {
  const { text, isCutOff } = withinLimit(reply);
  if (template.answer === "code-block")
    return { ...(isCutOff ? { proof: "" } : fromCodeBlock(theorem, text)), reply: text };
  const whole = lead(template) + text;
  const proof = fromContinuation(whole);
  return isCutOff && proof === whole.trimEnd() ? { proof: "", reply: text } : { proof };
}

/** A reply with no theorem gives text that does not elaborate, and is dropped as such. */
export function readConjecture(reply: Reply): string {
  const { text, isCutOff } = withinLimit(reply);
  const blocks = codeBlocks(withoutReasoning(text).split(/<\/(?:hard|easy) theorem>/)[0]!);
  const declarations = blocks.flatMap(declarationsIn);
  const unfinished = isCutOff ? "" : (declarations.at(-1) ?? blocks.at(-1)!);
  return withoutProof(declarations.findLast(hasValue) ?? unfinished);
}
