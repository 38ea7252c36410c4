/** A sample that is a whole Lean file. A model wrote it, so only its imports become a header. */
import type { Proof, Theorem } from "../core/theorem.js";
import { mergeHeaders, splitImports } from "../lean/header.js";
import { tacticsOf } from "../lean/proof-text.js";
import { inScope } from "../lean/scopes.js";
import { withName } from "../lean/signature.js";
import {
  entriesOf,
  type Entry,
  hasProof,
  hasSorry,
  isSuspect,
  lemmasOf,
  nameOf,
  ownTheorem,
  solutionOf,
  textOf,
} from "../lean/solution.js";
import { maskSource, wordsIn } from "../lean/source.js";
import { withoutProof } from "../lean/statement-text.js";

/** Stands for a statement that has no meaning under the header alone. The whole file is then its lemmas. */
export const FILE_STATEMENT = "theorem stp_whole_file : True := by";

/** An `example` is of no use as a lemma, but it must hold. */
function named(entry: Entry, index: number): Entry {
  const source =
    entry.isTheorem && nameOf(entry) === undefined && withName(textOf(entry), `example_${index}`);
  return source ? { ...entry, source, code: maskSource(source) } : entry;
}

/** A definition may supply a word of the statement, where nothing could make it say other than it seems to. */
function restsOnOwnDefinitions(
  statement: string,
  before: readonly Entry[],
  open: readonly string[],
): boolean {
  const words = wordsIn(statement);
  const changesMeaning = /^\s*(?:@\[[^\]]*\]\s*|\w+\s+)?(?:instance|include)\b/;
  return (
    before.some((entry) => !entry.isTheorem && words.has(nameOf(entry)?.split(".").at(-1) ?? "")) &&
    !before.some(({ code }) => changesMeaning.test(code)) &&
    !open.some((command) => /^\s*namespace\b/.test(maskSource(command)))
  );
}

/** The file's last theorem is its statement, and all that comes before must hold too. */
export function fromWholeFile(userHeader: string, file: string): Theorem & Proof {
  const { imports, body } = splitImports(file);
  const header = mergeHeaders(userHeader, imports.replace(/^(?!import ).*\n/gm, ""));
  const entries = entriesOf(body);
  const position = entries.findLastIndex(hasProof);
  if (position < 0) return { header, statement: body, proof: "" };
  const own = entries[position]!;
  const before = entries.slice(0, position).map(named);
  const after = entries
    .slice(position + 1)
    .filter((entry) => isSuspect(entry) || hasSorry(entry) || entry.isTheorem);
  const lemmas = lemmasOf(header, [...before, ...after]);
  const statement = withoutProof(own.source);
  const open = inScope(lemmas);
  if (restsOnOwnDefinitions(statement, before, open)) {
    const all = lemmasOf(header, [...before, named(own, position), ...after]);
    return { header, statement: FILE_STATEMENT, proof: " trivial", lemmas: all };
  }
  // The statement is fixed before any lemma runs, so it takes along the `open`s that it was written under.
  const declared = wordsIn(
    before.map((entry) => nameOf(entry) ?? /^\s*namespace\s.*/.exec(entry.code)?.[0] ?? "").join(" "),
  );
  const prefixes = open.filter((command) => {
    const [entry, ...more] = entriesOf(command);
    const isContext = more.length === 0 && /^\s*(?:open|set_option)\s(?![^]*\sin\s)/.test(entry!.code);
    return (
      isContext &&
      !isSuspect(entry!) &&
      ![...wordsIn(command)].some((word) => word !== "namespace" && declared.has(word))
    );
  });
  return {
    header,
    statement: [...prefixes.map((prefix) => `${prefix.trim()} in`), statement].join("\n"),
    proof: tacticsOf(own.source.trimEnd()),
    lemmas: prefixes.length < lemmas.length ? lemmas : undefined,
  };
}

/** The file as a proof of a statement that the user gave. */
export function proofInWholeFile(theorem: Theorem, file: string): Proof {
  const entries = entriesOf(file).map(named);
  const own = ownTheorem(theorem.statement, entries);
  if (own === undefined) return { proof: "" };
  const { proof, lemmas = [] } = solutionOf(theorem, entries, own);
  const gaps = entries.filter((entry) => entry !== own && hasSorry(entry)).map(textOf);
  return { proof, lemmas: [...new Set([...lemmas, ...gaps])] };
}
