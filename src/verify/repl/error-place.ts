/** A REPL counts lines in all that it was sent for a proof. The native checker counts within a lemma or the theorem. */
import type { Proof } from "../../core/theorem.js";
import { placeOf } from "../../lean/error-messages.js";
import { entriesOf } from "../../lean/solution.js";
import { maskSource } from "../../lean/source.js";
import { THEOREM_OPENING } from "../../lean/statement-text.js";

function lineCount(text: string): number {
  return text.split("\n").length;
}

/** The line on which each of a lemma's commands ends. They were sent with a blank line between them. */
function commandEnds(lemma: string): number[] {
  let end = lemma.length;
  const ends = entriesOf(lemma)
    .slice(1)
    .reverse()
    .map(({ source }) => (end -= source.length));
  return [...ends.reverse(), lemma.length].map((offset) => lineCount(lemma.slice(0, offset)));
}

/** The message of a REPL's verdict, with its place as the native checker would give it. */
export function withNativePlace(message: string, statement: string, { lemmas = [] }: Partial<Proof>): string {
  const place = placeOf(message);
  if (!place || place.lemma !== undefined) return message;
  let { line } = place;
  for (const [index, lemma] of lemmas.entries()) {
    for (const end of commandEnds(lemma)) {
      if (line <= end) return `lemma ${index + 1}: line ${line}: ${place.text}`;
      line -= 2;
    }
    line -= lineCount(lemma) - 1;
  }
  // An `example` was given a name, and a line break after it.
  const opening = THEOREM_OPENING.exec(maskSource(statement));
  if (opening && opening.groups!.name === undefined && line > lineCount(opening[0])) line--;
  return `line ${line}: ${place.text}`;
}
