/** A problem in words, as the published sets hold it. */

/** The first that is filled counts. */
export const INFORMAL_NAMES = [
  "informal",
  "informal_statement",
  "informal_stmt",
  "natural_language_statement",
  "natural_language",
  "nl_statement",
  "informal_prefix",
  "problem",
  "question",
];

/** `informal_prefix` is a Lean doc comment. */
export function withoutCommentMarks(text: string): string {
  return text
    .trim()
    .replace(/^\/--?([^]*)-\/$/, "$1")
    .trim();
}
