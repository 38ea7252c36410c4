/** Statements as text: cutting off a proof, and telling two statements apart. */
import { digestOf } from "../core/digest.js";
import type { Theorem } from "../core/theorem.js";
import { maskSource } from "./source.js";

export const NAME =
  /(?<![^\s\]])(?:theorem|lemma)\s+([^\s:({[⦃]+?)(?=[\s:({[⦃]|\.\{|$)|(?<![^\s\]])example(?![\p{L}\p{N}_'])/du;

/** `:=` with no proof but a placeholder. Some published rows have `sorry` and `by` run together. */
const PLACEHOLDER = /:=(?:\s*(?:by|sorry))*\s*$/;

const WORD_END = String.raw`(?![\p{L}\p{N}_'])`;
const LANDMARK = new RegExp(
  String.raw`[([{⟨⦃)\]}⟩⦄]|:=|(?<![\p{L}\p{N}_.'])(?:letI?|haveI?|where|match|fun(?=\s*\|))${WORD_END}|(?<=\n[ \t]{0,40})\| (?=[^\n]*=>)`,
  "gu",
);

/** The first `:=`, `where` or equation that is outside brackets and belongs to no `let`, `have` or `match`. */
export function proofStart(masked: string): number {
  let depth = 0;
  let bindings = 0;
  let hasMatch = false;
  for (const { 0: token, index } of masked.matchAll(LANDMARK)) {
    if ("([{⟨⦃".includes(token)) depth++;
    else if (")]}⟩⦄".includes(token)) depth--;
    else if (depth > 0) continue;
    else if (token === "match" || token === "fun") hasMatch = true;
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

export function theoremName(statement: string): string | undefined {
  const span = NAME.exec(maskSource(statement))?.indices?.[1];
  return span && statement.slice(...span);
}

/** Equal for statements under one header that differ only in name, comments or spacing. */
export function statementKey({ header, statement }: Theorem): string {
  const text = withoutProof(statement);
  const masked = maskSource(text);
  const [nameStart, nameEnd] = NAME.exec(masked)?.indices?.[0] ?? [0, 0];
  const words = [...masked.matchAll(/[\p{L}\p{N}_'.]+|\S/gu)]
    .filter(({ index }) => index < nameStart || index >= nameEnd)
    .map(({ 0: word, index }) => text.slice(index, index + word.length));
  return digestOf(header, words);
}
