/** A sample as tactics that stand at the margin and need nothing declared before them. */
import type { Proof } from "../core/theorem.js";
import { indented, withoutMargin } from "../lean/proof-text.js";
import { entriesOf, type Entry, nameOf, textOf } from "../lean/solution.js";
import { maskSource } from "../lean/source.js";

/** The text after the opening, with its later lines aligned to its first. */
export function hanging(opening: string, text: string): string {
  return opening + indented(text, [...opening].length).trimStart();
}

export function endsInComment(block: string): boolean {
  return maskSource(`${block})`).endsWith(" ");
}

export function bracketed(block: string): string {
  return hanging("(", `${block}${endsInComment(block) ? "\n" : ""})`);
}

export function blockOf(statement: string, proof: string): string {
  // Later lines may be aligned with a first that follows the statement.
  const text = " ".repeat([...statement.split("\n").at(-1)!].length) + proof.trimEnd();
  const [margin = 0, ...later] = maskSource(text)
    .split("\n")
    .map((line) => line.search(/\S/))
    .filter((column) => column >= 0);
  if (later.every((column) => column >= margin))
    return text.replace(new RegExp(`^ {0,${margin}}`, "gm"), "").trim();
  const [first, ...rest] = text.trim().split("\n");
  return `${first}\n${indented(withoutMargin(rest.join("\n")), 2)}`;
}

/** A theorem as a `have`, and a definition as a `let`. */
function asStep(entry: Entry): string[] {
  const name = nameOf(entry);
  const declared = /\b(?:theorem|lemma|def|abbrev)\s+[^\s:({[⦃]+/.exec(entry.code);
  if (name === undefined || !declared) return [];
  const rest = entry.source.slice(declared.index + declared[0].length, entry.code.length);
  const keyword = entry.isTheorem ? "have" : "let";
  return [`${keyword} ${name}${/\n\S/.test(rest) ? rest.replaceAll("\n", "\n  ") : rest}`];
}

/**
 * It declares a name that the rest of the file sees: in `def k`, a `let rec val` becomes what `k.val` means.
 * Only the second word is sought, since a comment may stand between the two.
 */
const LET_REC = /[\s/]rec(?![\w'])/;

/** Ways to write a sample's lemmas into its proof, the shortest first. Lean has to say which of them still hold. */
export function blocksOf(statement: string, { proof, lemmas = [] }: Proof): string[] {
  const entries = lemmas.flatMap(entriesOf);
  const scope = entries.filter(({ code }) => /^\s*(?:open|set_option)\s(?![^]*\sin\s)/.test(code));
  const [own, steps] = [blockOf(statement, proof), entries.flatMap(asStep)];
  const openings = scope.map((entry) => `${textOf(entry).trim()} in`);
  const ways = [[own], [...openings, own], [...steps, own], [...openings, ...steps, own]];
  return [...new Set(ways.map((parts) => parts.join("\n")))].filter((block) => !LET_REC.test(block));
}
