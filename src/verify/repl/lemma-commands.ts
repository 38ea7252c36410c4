/**
 * The lemmas that a REPL can take safely: theorems, scopes, `open` and options. It cannot tell whether a
 * definition is a program, so it takes none.
 */
import { refusedWordIn } from "../../lean/refused-words.js";
import { entriesOf, type Entry } from "../../lean/solution.js";
import { THEOREM_OPENING } from "../../lean/statement-text.js";
import { readDeclaration } from "./declaration.js";
import { refuseForbiddenWords } from "./forbidden-words.js";
import { Refused } from "./session.js";

export interface LemmaCommand {
  text: string;
  /** A theorem's, with the namespaces that the lemmas put it in. */
  name?: string;
}

/** The audit could not name such a theorem. */
const PROTECTED = new Set(["protected"]);
const SCOPE = /^\s*(namespace|section|end)(?:[ \t]+([\p{L}\w.']+))?$/u;
const CONTEXT = /^\s*(?:open|set_option)\s(?![^]*\sin\s)/;

/** Lean must see all of the text that a row exports, since a comment may be left open. */
function wholeEntries(lemma: string): Entry[] {
  const [first, ...rest] = entriesOf(lemma);
  if (first === undefined) throw new Refused("forbidden", "a lemma must hold a command");
  const end = rest.reduce((left, { source }) => left - source.length, lemma.length);
  return [{ ...first, source: lemma.slice(0, end) }, ...rest];
}

export function readLemmas(lemmas: readonly string[], allowsNative: boolean): LemmaCommand[] {
  /** For each open scope, the part that it adds to a name. */
  const scopes: string[] = [];
  return lemmas.flatMap(wholeEntries).map(({ code, source }): LemmaCommand => {
    const [, word, label = ""] = SCOPE.exec(code) ?? [];
    // Only the words that were matched are known to be harmless.
    if (word !== undefined) refuseForbiddenWords(source.replace(word, ""), allowsNative);
    const parts = label.split(".");
    if (word === "end") {
      if (parts.length > scopes.length)
        throw new Refused("forbidden", "`end` cannot close a scope of the header");
      scopes.length -= parts.length;
    } else if (word !== undefined)
      scopes.push(...parts.map((part) => (word === "namespace" ? `${part}.` : "")));
    else if (CONTEXT.test(code)) refuseForbiddenWords(source, allowsNative);
    else {
      const modifiers = THEOREM_OPENING.exec(code)?.groups;
      if (
        modifiers?.name === undefined ||
        refusedWordIn(modifiers.modifiers!, { also: PROTECTED }) !== undefined
      )
        throw new Refused("forbidden", "over a REPL, lemmas are theorems, scopes, `open` and options");
      const { text, name } = readDeclaration(source, allowsNative, true);
      return { text, name: name.startsWith("_root_.") ? name : scopes.join("") + name };
    }
    return { text: source };
  });
}
