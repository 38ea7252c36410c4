/** Lean's names, symbols and brackets. To pass over comments and literals, give text from `maskSource`. */

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  text: string;
}

/** These two go inside a character class. A name is a word that may also have `!` and `?`. */
export const WORD_CHARACTER = String.raw`\p{L}\p{N}_'`;
export const NAME_CHARACTER = `${WORD_CHARACTER}!?`;
export const WORD_END = `(?![${WORD_CHARACTER}])`;
/** What ends the name that a command declares. It goes inside a character class too. */
export const AFTER_NAME = String.raw`\s:({[⦃`;

const OPENING = new Set("([{⟨⦃");
const CLOSING = new Set(")]}⟩⦄");

/** Stored keys of statements rest on where this cuts. */
export const WORD_OR_SYMBOL = new RegExp(String.raw`[${WORD_CHARACTER}.]+|\S`, "gu");
export const NAME_PART = new RegExp(`[${NAME_CHARACTER}]+`, "gu");
export const DOTTED_NAME = new RegExp(
  String.raw`[\p{L}\p{N}_][${NAME_CHARACTER}]*(?:\.[\p{L}_][${NAME_CHARACTER}]*)*`,
  "gu",
);

/** Only letters that are surely Lean's, so that no other character can hide a keyword inside a name. */
const LETTER = "A-Za-z_α-κμ-ωℕℤℚℝℂ";
const STRICT_PART = String.raw`[${LETTER}][${LETTER}\d'!?₀-₉]*`;
/** Whatever could be a keyword or a name. Numbers are matched so that a word right after one is seen as a word. */
export const STRICT_WORD = new RegExp(
  String.raw`0[xX][\da-fA-F_]+|0[bBoO][\d_]+|\d[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?\d+)?|@\[|#[a-z]\w+|eval%|${STRICT_PART}(?:\.${STRICT_PART})*`,
  "gu",
);

/** Unlike `maskSource`, it knows no nesting and no literals. The built-in policy's draws rest on that. */
export const FLAT_COMMENT = /--[^\n]*|\/-[^]*?-\//g;

const PART = String.raw`(?!λ)[\p{L}_][${NAME_CHARACTER}]*`;
const NAME = new RegExp(`^${PART}`, "u");
const TOKEN = new RegExp(
  [
    FLAT_COMMENT.source,
    String.raw`${PART}(?:\.${PART})*`,
    String.raw`\d+(?:\.\d+)?`,
    String.raw`\.(?:${PART}|\d+)`,
    String.raw`<;>|<->|:=|=>|->|<=|>=|!=|==|::|\+\+|/\\|\\/|∃!|\?_`,
    String.raw`\S`,
  ].join("|"),
  "gu",
);

/** A pattern for one of these keywords, where it is no part of a name. */
export function keyword(alternatives: string): string {
  return `(?<![${WORD_CHARACTER}.])(?:${alternatives})${WORD_END}`;
}

/** The tokens of a term or a tactic. It takes text that is not masked, and leaves comments out. */
export function tokenize(text: string): Token[] {
  return [...text.matchAll(TOKEN)]
    .filter(([match]) => !match.startsWith("--") && !match.startsWith("/-"))
    .map((match) => ({ text: match[0], start: match.index, end: match.index + match[0].length }));
}

export function isName(text: string): boolean {
  return NAME.test(text);
}

export function isNumeral(text: string): boolean {
  return /^\d+$/.test(text);
}

export function isOpening(text: string): boolean {
  return OPENING.has(text);
}

/** How many more brackets are open after this token than before it. */
export function depthChange(text: string): number {
  return isOpening(text) ? 1 : CLOSING.has(text) ? -1 : 0;
}

/** The first token from `from` on that is one of `wanted` and lies in no bracket opened since; else -1. */
export function findOutsideBrackets(tokens: readonly Token[], wanted: readonly string[], from = 0): number {
  let depth = 0;
  for (let index = from; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (depth === 0 && wanted.includes(text)) return index;
    depth += depthChange(text);
  }
  return -1;
}

/** The bracket that closes the one at `opening`; else -1. */
export function findClosing(tokens: readonly Token[], opening: number): number {
  return findOutsideBrackets(tokens, [...CLOSING], opening + 1);
}
