/** Reads Lean's error messages. Older versions quote with `'` and begin in lower case. */

const UNKNOWN_NAME =
  /^(?:unknown (?:identifier|constant|namespace)|invalid field .*?environment does not contain) (?:`([^`]+)`|'(\S+)')/i;

/** With `autoImplicit` on, an unknown function is reported as a variable that cannot be applied. */
const AUTO_BOUND_NAME = /Hint: The identifier `([^`]+)` is unknown/;

/** The second form is the native checker's. */
const UNEXPECTED_TOKEN = /^unexpected (?:token '(\S+)'|`([^`\s]+))/;

/** Without the position that a verdict's message begins with. */
export function errorText(message: string): string {
  return message.replace(/^line \d+: /, "");
}

/** As it was written, so perhaps without its namespace, or with a field such as `.mpr`. */
export function unknownName(message: string): string | undefined {
  const match = UNKNOWN_NAME.exec(errorText(message)) ?? AUTO_BOUND_NAME.exec(message);
  return match?.[1] ?? match?.[2];
}

export function unexpectedToken(message: string): string | undefined {
  const match = UNEXPECTED_TOKEN.exec(errorText(message));
  return match?.[1] ?? match?.[2];
}

const SYNTAX_ERROR =
  /^(?:lemma \d+: )?(?:line \d+: )?(?:unexpected (?!term|bound|type)|expected (?!type)|unknown tactic|unterminated)/;

/** Whether it is the parser's. */
export function isSyntaxError(message: string): boolean {
  return SYNTAX_ERROR.test(message);
}

/** Where a verdict's message puts its error: on a line of the theorem, or of the lemma with that number. Both count from 1. */
export function placeOf(message: string): { lemma?: number; line: number; text: string } | undefined {
  const [prefix, lemma, line] = /^(?:lemma (\d+): )?line (\d+): /.exec(message) ?? [];
  if (prefix === undefined) return undefined;
  return { lemma: lemma ? Number(lemma) : undefined, line: Number(line), text: message.slice(prefix.length) };
}

/** What errors of one sort have in common: their opening words, without the place, the goals, or a name that is unknown. */
export function errorKind(message: string): string {
  const text = errorText(message.replace(/^(?:lemma \d+|before the theorem): /, ""));
  if (unknownName(text) !== undefined) return "unknown name";
  if (isSyntaxError(text)) return text.startsWith("unknown tactic") ? "unknown tactic" : "syntax error";
  return text
    .split(/\n|[:.](?:\s|$)| at `/)[0]!
    .slice(0, 100)
    .toWellFormed()
    .trim();
}
