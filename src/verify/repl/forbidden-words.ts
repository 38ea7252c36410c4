/** A REPL cannot parse without running, so what the checker refuses as syntax is refused here as words. */
import { refusedWordInAnyReading } from "../../lean/refused-words.js";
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
