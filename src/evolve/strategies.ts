/** The strategies in the strong model's reply. */
import { clipped, proseOf } from "../llm/markdown.js";

const MAX_LENGTH = 2000;

/** The form that is asked for, with any Markdown around it, and then the lists that models write instead. */
const OPENERS = [
  /^[ \t#*_>-]*strategy[ \t#]*\d+[*_]*[ \t]*[:.)–—-]?[*_]*/im,
  /^[#*]*[ ]?\d+[.)][*]*\s/m,
  /^[-*] /m,
];

/** Prose in no known form is one strategy. */
export function readStrategies(answer: string, count: number): string[] {
  const prose = proseOf(answer);
  const opener = OPENERS.find((pattern) => pattern.test(prose));
  const parts = (opener ? prose.split(opener).slice(1) : [prose]).map((part) => part.trim()).filter(Boolean);
  return [...new Set(parts)].slice(0, count).map((strategy) => clipped(strategy, MAX_LENGTH));
}
