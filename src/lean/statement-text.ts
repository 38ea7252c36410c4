/** Statements as text: cutting off a proof, and telling two statements apart. */
import { digestOf } from "../core/digest.js";
import type { Theorem } from "../core/theorem.js";
import { maskSource } from "./source.js";
import { AFTER_NAME, depthChange, keyword, WORD_END, WORD_OR_SYMBOL } from "./tokens.js";

const NAMED = String.raw`(?:theorem|lemma)\s+(?<name>[^${AFTER_NAME}]+?)`;
const NAME = new RegExp(
  String.raw`(?<![^\s\]])(?:${NAMED}(?=[${AFTER_NAME}]|\.\{|$)|example${WORD_END})`,
  "du",
);

/** From the very start of masked text to the end of its theorem's name, with nothing else between. */
export const THEOREM_OPENING = new RegExp(
  String.raw`^(?:\s*(?:open|set_option)\s(?:(?!\sin\s)[^])*\sin(?=\s))*` +
    String.raw`(?<modifiers>\s*(?:@\[(?<attributes>[^\]]*)\]\s*)?(?:(?:private|protected|public|nonrec)\s+)*)` +
    String.raw`(?:${NAMED}(?=[${AFTER_NAME}]|\.\{)|example(?=[${AFTER_NAME}]))`,
  "du",
);

/** `:=` with no proof but a placeholder. Some published rows have `sorry` and `by` run together. */
const PLACEHOLDER = /:=(?:\s*(?:by|sorry))*\s*$/;

const LANDMARK = new RegExp(
  String.raw`[([{⟨⦃)\]}⟩⦄]|:=|${keyword(String.raw`letI?|haveI?|where|match|fun(?=\s*\|)`)}|(?<=\n[ \t]{0,40})\| (?=[^\n]*=>)`,
  "gu",
);

/** The first `:=`, `where` or equation that is outside brackets and belongs to no `let`, `have` or `match`. */
export function proofStart(masked: string): number {
  let depth = 0;
  let bindings = 0;
  let hasMatch = false;
  for (const { 0: token, index } of masked.matchAll(LANDMARK)) {
    const change = depthChange(token);
    depth += change;
    if (change !== 0 || depth > 0) continue;
    if (token === "match" || token === "fun") hasMatch = true;
    else if (/^(let|have)/.test(token)) bindings++;
    else if (token === ":=" ? bindings-- === 0 : token === "where" || !hasMatch) return index;
  }
  return PLACEHOLDER.exec(masked)?.index ?? masked.trimEnd().length;
}

/** The declaration without its proof, ending in `:= by`. */
export function withoutProof(declaration: string): string {
  const masked = maskSource(declaration);
  const end = masked.slice(0, proofStart(masked)).trimEnd().length;
  return `${declaration.slice(0, end).trimStart()} := by`;
}

/** Whether nothing but `by` follows the declaration's own `:=`. */
export function endsBeforeProof(statement: string): boolean {
  const masked = maskSource(statement);
  return /^:=\s*(by\s*)?$/.test(masked.slice(proofStart(masked)));
}

/** Where the keyword and the name stand, as in `theorem foo` or `example`. */
export function nameSpan(masked: string): [start: number, end: number] | undefined {
  return NAME.exec(masked)?.indices?.[0];
}

export function theoremName(statement: string): string | undefined {
  const span = NAME.exec(maskSource(statement))?.indices?.[1];
  return span && statement.slice(...span);
}

/** Equal for statements under one header that differ only in name, comments or spacing. */
export function statementKey({ header, statement }: Theorem): string {
  const text = withoutProof(statement);
  const masked = maskSource(text);
  const [nameStart, nameEnd] = nameSpan(masked) ?? [0, 0];
  const words = [...masked.matchAll(WORD_OR_SYMBOL)]
    .filter(({ index }) => index < nameStart || index >= nameEnd)
    .map(({ 0: word, index }) => text.slice(index, index + word.length));
  return digestOf(header, words);
}
