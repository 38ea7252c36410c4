/** A statement taken apart, and the statements that are built from its parts. */
import { maskSource } from "./source.js";
import { nameSpan, proofStart } from "./statement-text.js";
import { depthChange } from "./tokens.js";

export interface Signature {
  /** Any `open … in` and `set_option … in`, without comments or attributes. */
  preamble: string;
  /** `.{u, v}`, if it names its universes. */
  universes: string;
  binders: string;
  type: string;
}

/** A statement's parts as they are written, if it has them. */
export function signatureOf(statement: string): Signature | undefined {
  const masked = maskSource(statement);
  const [nameStart, nameEnd] = nameSpan(masked) ?? [];
  if (nameEnd === undefined) return undefined;
  const universes = /^\.\{[^}]*\}/.exec(masked.slice(nameEnd))?.[0] ?? "";
  const start = nameEnd + universes.length;
  const between = (from: number, to: number): string =>
    statement.slice(from, from + masked.slice(from, to).trimEnd().length).trimStart();
  let depth = 0;
  for (const { 0: token, index } of masked.slice(start).matchAll(/[([{⦃)\]}⦄:]/g)) {
    depth += depthChange(token);
    if (token === ":" && depth === 0) {
      const preamble = /^.*\bin\s/s.exec(masked.slice(0, nameStart))?.[0].trimStart() ?? "";
      const type = between(start + index + 1, proofStart(masked));
      return { preamble, universes, binders: between(start, start + index), type };
    }
  }
  return undefined;
}

/** All that the statement claims, as one term. */
export function propositionOf({ binders, type }: Signature): string {
  return binders === "" ? `(${type})` : `(∀ ${binders}, ${type})`;
}

/** Only Lean can tell whether this means what it seems to: a header's `variable` would stand outside the `¬`. */
export function negationOf(statement: string): string | undefined {
  const signature = signatureOf(statement);
  if (signature === undefined) return undefined;
  return `${signature.preamble}theorem negation${signature.universes} : ¬ ${propositionOf(signature)} := by`;
}

/** That each of the two follows from the other. */
export function equivalenceOf(left: string, right: string): string | undefined {
  const [first, second] = [signatureOf(left), signatureOf(right)];
  if (first === undefined || second === undefined) return undefined;
  const claim = `${propositionOf(first)} ↔ ${propositionOf(second)}`;
  return `${first.preamble}${second.preamble}theorem equivalence : ${claim} := by`;
}

/** The statement as a plain theorem of this name, with its preamble and without its modifiers. */
export function withName(statement: string, name: string): string | undefined {
  const signature = signatureOf(statement);
  if (signature === undefined) return undefined;
  return `${signature.preamble}theorem ${name}${statement.slice(nameSpan(maskSource(statement))![1])}`;
}

/** A helper has to be a plain theorem with no preamble. */
export function asHelper(statement: string, name: string): string | undefined {
  return signatureOf(statement)?.preamble === "" ? withName(statement, name) : undefined;
}
