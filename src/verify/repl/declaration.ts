/** A theorem's text, taken apart far enough to check its words, name it and ask Lean whether it is one command. */
import { randomUUID } from "node:crypto";
import { RUNS_CODE } from "../../lean/refused-words.js";
import { maskSource } from "../../lean/source.js";
import { THEOREM_OPENING } from "../../lean/statement-text.js";
import { refuseForbiddenWords, refuseLocalDefinitions } from "./forbidden-words.js";
import { Refused } from "./session.js";

export interface Named {
  text: string;
  name: string;
}

/** `text` is as it is run. An `example` has become a theorem, since it would leave no constant to audit. */
export interface Declaration extends Named {
  /** The same theorem with no attributes, under a name that no sample knows and no search offers. */
  twin: Named;
}

const NONCE = randomUUID().replaceAll("-", "");
const [OPEN, CLOSE] = [`stp_open_${NONCE}`, `stp_close_${NONCE}`];

function blanked(text: string): string {
  return text.replace(/[^\n]/gu, " ");
}

export function readDeclaration(text: string, allowsNative: boolean, isLemma = false): Declaration {
  const masked = maskSource(text);
  const match = THEOREM_OPENING.exec(masked);
  if (match === null) throw new Refused("forbidden", "expected one `theorem`, `lemma` or `example`");
  const { modifiers, attributes, name: span } = match.indices!.groups!;
  const [lead, rest] = [text.slice(0, modifiers![1]), text.slice(match[0].length)];
  const attributeMark = attributes === undefined ? lead.length : attributes[0] - "@[".length;
  const unmarked = `${lead.slice(0, attributeMark)} ${lead.slice(attributeMark + "@[".length)} ${rest}`;
  refuseForbiddenWords(unmarked, allowsNative);
  refuseLocalDefinitions(text, isLemma);

  // The columns stay as they were, since later lines may be aligned with the first.
  const indent = blanked(text.slice(text.lastIndexOf("\n", match[0].length - 1) + 1, match[0].length));
  const universes = /^\.\{[^}\n]*\}/.exec(rest)?.[0] ?? "";
  const renamed = (opening: string, name: string): Named => ({
    text: `${opening}theorem ${name}${universes}\n${indent}${blanked(universes)}${rest.slice(universes.length)}`,
    name,
  });
  // A theorem's namespace is open in its statement, so the twin keeps it.
  const namespace = span ? text.slice(span[0], span[0] + match.groups!.name!.lastIndexOf(".") + 1) : "";
  const twin = renamed(`${text.slice(0, modifiers![0])}\n`, `${namespace}_stp_${NONCE}`);
  // The audit could not name a protected theorem, and might find another of the same name.
  const opening = lead.replace(/\bprotected(?=\s)/g, blanked);
  const own = span
    ? { text: opening + text.slice(lead.length), name: text.slice(...span) }
    : renamed(opening, "stp_example");
  return { ...own, twin };
}

/**
 * Defines a command that parses one other command, and runs nothing. It needs no import.
 * It looks for code again, so that no acceptance rests on our own reading of comments and strings.
 */
export const SINGLE_COMMAND_MACRO = `macro "${OPEN} " inner:command " ${CLOSE}" : command =>
  let isCode : Lean.Syntax → Bool
    | .atom _ word => ${JSON.stringify(RUNS_CODE)}.contains word
    | part => part.getId == \`debug.skipKernelTC
  let isBadPrefix (part : Lean.Syntax) := part.isOfKind \`Lean.Parser.Command.in &&
    ![\`Lean.Parser.Command.open, \`Lean.Parser.Command.set_option].contains (part.getArg 0).getKind
  if (inner.raw.find? fun part => isCode part || isBadPrefix part).isSome then Lean.Macro.throwError "refused"
  else pure ⟨Lean.mkNullNode⟩`;

/** Elaborates only if Lean's parser reads the text as exactly one command. No sample can close this bracket. */
export function singleCommandCheck(text: string): string {
  return `${OPEN}\n${text}\n${CLOSE}`;
}
