/** Code blocks in prompts and replies. */

/** What opens a block: its fence, then its label. */
const OPENINGS = {
  /** Any fence and label, so that a program may hold shorter fences. */
  any: /(?<!`)(`{3,})([^`\n]*)/,
  /** Three backticks and one word, or `lean 4`, so that a fence which a prover's prose only mentions opens nothing. */
  plain: /(```)([\w+-]*)(?: 4)?[ \t]*/,
};

/** The closing fence is optional, so that a block which was cut off is not taken for prose. */
function blockPattern(opening: keyof typeof OPENINGS): RegExp {
  return new RegExp(String.raw`${OPENINGS[opening].source}\n([^]*?)(\1|$)`, "g");
}

export interface CodeBlock {
  language: string;
  code: string;
  isClosed: boolean;
}

export function blocksOf(text: string, opening: keyof typeof OPENINGS = "any"): CodeBlock[] {
  return [...text.matchAll(blockPattern(opening))].map(([, , label, code, closing]) => ({
    language: label!.trim().split(/\s/)[0]!.toLowerCase(),
    code: code!,
    isClosed: closing !== "",
  }));
}

export function proseOf(text: string): string {
  return text.replace(blockPattern("any"), "").trim();
}

/** The fence is longer than any in the code, which therefore cannot end its block. */
export function fenced(language: string, code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).toWellFormed()}…`;
}
