/** A REPL cannot parse without running, so what the checker refuses as syntax is refused here as words. */
import { refusedWordInAnyReading } from "../../lean/refused-words.js";
import { isAmbiguous, maskSource } from "../../lean/source.js";
import { proofStart } from "../../lean/statement-text.js";
import { Refused } from "./session.js";

/** These begin another command, which a REPL would run too. */
const BEGINS_COMMAND = new Set(
  "theorem lemma example def abbrev instance mutual import namespace section end variable universe attribute @[".split(
    " ",
  ),
);

export function refuseForbiddenWords(text: string, allowsNative: boolean): void {
  const objection = refusedWordInAnyReading(text, { allowsNative, also: BEGINS_COMMAND });
  if (objection !== undefined) throw new Refused("forbidden", `${objection} is not allowed`);
}

const LOCAL_DEFINITION = /where\b|(?<=[\s/])rec\b/g;
const HINT = /termination_by|decreasing_by|monotonicity/;

/** A `where` or `let rec` may define a program, which a later theorem or a termination hint could run. */
export function refuseLocalDefinitions(theorem: string, isLemma: boolean): void {
  const masked = maskSource(theorem);
  const code = isAmbiguous(theorem) ? theorem : masked;
  if (!isLemma && !HINT.test(code)) return;
  // In place of `:=`, `where` only gives fields.
  const start = proofStart(masked);
  if ([...code.matchAll(LOCAL_DEFINITION)].some(({ index }) => index !== start))
    throw new Refused(
      "forbidden",
      "over a REPL, `where` and `let rec` cannot stand in a lemma or beside a termination hint",
    );
}
