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
