/** A hint for `linarith`: a product of facts and a square, or a multiple of an equation. */
import { findClosing, findOutsideBrackets, type Token, tokenize } from "../../../lean/tokens.js";
import { parseExpression } from "../syntax/parser.js";
import type { Fact } from "./facts.js";
import { fractionOf, NotAFraction } from "./fraction.js";
import { combined, ONE, type Polynomial, printed, termsInOrder, times } from "./polynomial.js";

export interface Hint {
  /** Equal ones are neighbours. */
  factors: readonly Fact[];
  /** It is squared, except beside an equation. */
  root?: Polynomial;
}

export function isEquation({ factors }: Hint): boolean {
  return factors[0]?.relation === "=";
}

export function isStrict({ factors, root }: Hint): boolean {
  return root === undefined && factors.every(({ relation }) => relation === "<");
}

export function polynomialOf(hint: Hint): Polynomial {
  const { factors, root = ONE } = hint;
  return factors.reduce(
    (all, { polynomial }) => times(all, polynomial),
    isEquation(hint) ? root : times(root, root),
  );
}

function inBrackets(term: string): string {
  return term.includes(" ") ? `(${term})` : term;
}

/** Empty for the empty product, which `linarith` knows to be positive. */
function hintText(hint: Hint, names: readonly string[]): string {
  const { factors, root } = hint;
  if (factors.length === 1 && root === undefined) return factors[0]!.name;
  if (isEquation(hint))
    return `mul_eq_zero_of_right ${inBrackets(printed(root!, names))} ${factors[0]!.proof}`;
  const ending = isStrict(hint) ? "pos" : "nonneg";
  const terms = [...new Set(factors)].map((fact) => {
    const base = fact.relation === "<" && ending === "nonneg" ? `${fact.proof}.le` : fact.proof;
    const exponent = factors.filter((other) => other === fact).length;
    return exponent > 1 ? `(pow_${ending} ${base} ${exponent})` : base;
  });
  if (root !== undefined) {
    const upright = combined(Math.sign(termsInOrder(root)[0]![1]), root);
    terms.push(`(sq_nonneg ${inBrackets(printed(upright, names))})`);
  }
  const product = terms.length > 0 ? terms.reduce((left, right) => `(mul_${ending} ${left} ${right})`) : "";
  return product.slice(1, -1);
}

export const CALL = "linarith only [";

export function linarithCall(hints: readonly Hint[], names: readonly string[]): string {
  const texts = hints.map((hint) => hintText(hint, names)).filter((text) => text !== "");
  return `${CALL}${texts.sort().join(", ")}]`;
}

/** Reads what `hintText` writes, and the like by others. */
function readHint(
  source: string,
  tokens: Token[],
  facts: readonly Fact[],
  names: readonly string[],
): Hint | undefined {
  const factors: Fact[] = [];
  let root: Polynomial | undefined;
  for (let index = 0; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (text === "mul_eq_zero_of_right") return undefined;
    const isPower = text.startsWith("pow_");
    if (text === "sq_nonneg" || text === "mul_self_nonneg") {
      const end = Math.max(index + 1, tokens[index + 1]?.text === "(" ? findClosing(tokens, index + 1) : 0);
      const term = parseExpression(source, tokens.slice(index + 1, end + 1));
      const square = facts.find(({ name }) => name === `sq_nonneg ${term.text}`);
      if (square) factors.push(square);
      else root = times(root ?? ONE, fractionOf(term, names).numerator);
      index = end;
    } else if (isPower) {
      const end = tokens[index - 1]?.text === "(" ? findClosing(tokens, index - 1) : tokens.length;
      const base = readHint(source, tokens.slice(index + 1, end - 1), facts, names)?.factors ?? [];
      const exponent = Math.min(Number(tokens[end - 1]?.text) || 1, 16);
      factors.push(...Array.from({ length: exponent }, () => base).flat());
      index = Math.max(index, end);
    } else factors.push(...facts.filter(({ name }) => text === name || text === `${name}.le`));
  }
  return { factors: factors.sort((a, b) => facts.indexOf(a) - facts.indexOf(b)), root };
}

/** The hints of each call of `linarith` or `nlinarith` that is a step of its own. */
export function hintsIn(proof: string, facts: readonly Fact[], names: readonly string[]): Hint[][] {
  return [...proof.matchAll(/^[ ·]*n?linarith(?: only)?(?: \[([^\]]*)\])?/gm)].map(([, list = ""]) => {
    const tokens = tokenize(list);
    const hints: Hint[] = [];
    for (let start = 0; start < tokens.length;) {
      const comma = findOutsideBrackets(tokens, [","], start);
      const end = comma < 0 ? tokens.length : comma;
      try {
        const hint = readHint(list, tokens.slice(start, end), facts, names);
        if (hint && !isEquation(hint)) hints.push(hint);
      } catch (error) {
        if (!(error instanceof NotAFraction)) throw error;
      }
      start = end + 1;
    }
    return hints;
  });
}
