/** Code blocks in prompts and replies. */

/** The closing fence is optional, so that a block which was cut off is not taken for prose. */
const BLOCK = /(?<!`)(`{3,})([^`\n]*)\n([^]*?)(\1|$)/g;

export interface CodeBlock {
  language: string;
  code: string;
  isClosed: boolean;
}

export function blocksOf(text: string): CodeBlock[] {
  return [...text.matchAll(BLOCK)].map(([, , label, code, closing]) => ({
    language: label!.trim().split(/\s/)[0]!.toLowerCase(),
    code: code!,
    isClosed: closing !== "",
  }));
}

export function proseOf(text: string): string {
  return text.replace(BLOCK, "").trim();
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
