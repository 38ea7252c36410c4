/** A proof of a variant, turned into a proof of the statement that it restates. */
import type { Proof, Theorem } from "../core/theorem.js";
import { maskSource } from "../lean/source.js";
import { proofStart, theoremName } from "../lean/statement-text.js";
import { DOTTED_NAME } from "../lean/tokens.js";
import type { Variant } from "./restate.js";

/** Each use of the name `from`, outside comments and literals. `from.mp` is one too. */
function renamed(text: string, from: string, to: string): string {
  const masked = maskSource(text);
  return text.replace(DOTTED_NAME, (name, index: number) =>
    masked.startsWith(name, index) && `${name}.`.startsWith(`${from}.`) ? to + name.slice(from.length) : name,
  );
}

/** The proof, with no helper of one of these names. */
function avoiding(taken: readonly string[], { proof, lemmas = [] }: Proof, context: string): Required<Proof> {
  for (const name of taken) {
    const position = lemmas.findIndex((lemma) => theoremName(lemma) === name);
    if (position < 0) continue;
    let fresh = `${name}_helper`;
    while ([context, proof, ...lemmas].some((text) => text.includes(fresh))) fresh += "'";
    proof = renamed(proof, name, fresh);
    lemmas = lemmas.map((lemma, index) => (index < position ? lemma : renamed(lemma, name, fresh)));
  }
  return { proof, lemmas };
}

/**
 * The equivalence and the proved variant become helpers, so the variant's proof runs exactly where it was found.
 * The result is only a candidate: the caller verifies it against the original.
 */
export function carryBack(
  original: Theorem,
  { statement, equivalence }: Pick<Variant, "statement" | "equivalence">,
  variantProof: Proof,
): Proof {
  const [variantName, equivalenceName] = [theoremName(statement)!, theoremName(equivalence.statement)!];
  const taken = [equivalenceName, theoremName(original.statement) ?? "_example"];
  const { proof, lemmas } = avoiding(taken, variantProof, original.header + original.statement);
  const masked = maskSource(original.statement);
  const opening = masked.slice(proofStart(masked)).includes("by") ? "" : "\n  by";
  return {
    // The equivalence goes first, so that no helper's name can change what it means.
    lemmas: [equivalence.statement + equivalence.proof, ...lemmas, statement + proof],
    // Binders may be unnamed or shadowed, so they go back into the goal by position.
    proof: `${opening}\n  (repeat revert ‹_›)\n  exact @Iff.mpr _ _ @${equivalenceName} @${variantName}`,
  };
}
