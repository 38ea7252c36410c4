/** Just enough of Lean's lexical rules to find words outside comments and literals. Lean itself has the last word. */
import { NAME_CHARACTER, WORD_CHARACTER } from "./tokens.js";

const OPAQUE_START = new RegExp(
  String.raw`--|/-|(?<![${NAME_CHARACTER}])r#*"|"|«|(?<![${NAME_CHARACTER}\])])'(?:\\(?:x..|u....|.)|[^\\'])'`,
  "gsu",
);
const WORD = new RegExp(`[${WORD_CHARACTER}]+`, "gu");

function blockCommentEnd(text: string, start: number): number {
  const marks = /\/-|-\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/-" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

function opaqueEnd(text: string, start: number, opener: string): number {
  const after = (closer: string): number => {
    const index = text.indexOf(closer, start + opener.length);
    return index < 0 ? text.length : index + closer.length;
  };
  if (opener === "--") return after("\n");
  if (opener === "/-") return blockCommentEnd(text, start);
  if (opener === "«") return after("»");
  if (opener.startsWith("r")) return after(`"${opener.slice(1, -1)}`);
  if (opener !== '"') return start + opener.length;
  let index = start + 1;
  while (index < text.length && text[index] !== '"') index += text[index] === "\\" ? 2 : 1;
  return Math.min(index + 1, text.length);
}

/** Each comment, string, character and quoted name. */
function* opaqueSpans(text: string): Generator<{ opener: string; start: number; end: number }> {
  for (let end = 0; ;) {
    OPAQUE_START.lastIndex = end;
    const match = OPAQUE_START.exec(text);
    if (match === null) return;
    end = opaqueEnd(text, match.index, match[0]);
    yield { opener: match[0], start: match.index, end };
  }
}

/** The text at the same length and line breaks, with each comment turned to spaces and each literal to underscores. */
export function maskSource(text: string): string {
  let masked = "";
  for (const { opener, start, end } of opaqueSpans(text)) {
    const filler = opener === "--" || opener === "/-" ? " " : "_";
    masked +=
      text.slice(masked.length, start) +
      text.slice(start, end).replace(/[^\n]+/g, (run) => filler.repeat(run.length));
  }
  return masked + text.slice(masked.length);
}

/** Where each doc comment starts. */
export function docCommentsIn(text: string): Set<number> {
  return new Set([...opaqueSpans(text)].map(({ start }) => start).filter((at) => text.startsWith("/--", at)));
}

/** A line comment leaves its line break, and a block comment one space. */
export function withoutComments(text: string): string {
  let kept = "";
  let from = 0;
  for (const { opener, start, end } of opaqueSpans(text)) {
    if (opener !== "--" && opener !== "/-") continue;
    kept += text.slice(from, start).replace(/(?<![ \t])[ \t]+$/, "") + (opener === "--" ? "\n" : " ");
    from = end;
  }
  return kept + text.slice(from);
}

/**
 * Whether Lean may read a comment or a literal otherwise than `maskSource` does: its opener could be the tail
 * of another token, or it is a comment that could close at once, or a string that could be interpolated.
 */
export function isAmbiguous(text: string): boolean {
  return [...opaqueSpans(text)].some(
    ({ start, end }) =>
      /[^\s([{⟨,.]/.test(text[start - 1] ?? "") || /^(\/--?\/|"[^]*\{)/.test(text.slice(start, end)),
  );
}

/** Text copied from a web page has no-break spaces, which Lean takes only in comments and literals. */
export function withPlainSpaces(text: string): string {
  if (!text.includes("\u00a0")) return text;
  const masked = maskSource(text);
  return text.replace(/\u00a0/g, (space, index: number) => (masked[index] === space ? " " : space));
}

/** The words outside comments and literals. A dotted name counts as its parts. */
export function wordsIn(text: string): Set<string> {
  return new Set(maskSource(text).match(WORD));
}
