/** Makes text from models, datasets and Lean safe for a terminal or a log. */

/** Control characters other than tab and line feed, and the marks that reorder text. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/** Each such character is spelt out, as `\u001b`. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
