/** Moduli that a statement does not name, found by arithmetic. */
import { smallAssignments, valueOf } from "../syntax/evaluate.js";
import { type Expression, namesIn, subexpressions } from "../syntax/expression.js";
import { LARGEST_COUNT } from "./candidate.js";

const POLYNOMIAL = new Set(["+", "-", "*", "^", "negate", "name", "numeral"]);
const MODULI = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16];
const MOST_RESIDUES = 1000;

/** After how many steps the powers of `base` repeat, if that is few. */
export function periodOf(base: number, modulus: number): number | undefined {
  const seen: number[] = [];
  let power = 1 % modulus;
  for (; !seen.includes(power); power = (power * base) % modulus) {
    if (seen.push(power) > LARGEST_COUNT) return undefined;
  }
  return seen.length - seen.indexOf(power);
}

/** The least modulus to which a polynomial equation has no solution. */
export function obstructionOf({ operands }: Expression): number | undefined {
  const nodes = operands.flatMap((side) => subexpressions(side));
  const isPolynomial = nodes.every(
    ({ operator, operands }) =>
      POLYNOMIAL.has(operator) && (operator !== "^" || operands[1]!.operator === "numeral"),
  );
  if (!isPolynomial) return undefined;
  const unknowns = [...new Set(operands.flatMap(namesIn))].map((name) => ({ name, sort: "nat" }));
  const hasNoSolution = (modulus: number): boolean => {
    // Half a step over, so that the root is not rounded down.
    for (const residues of smallAssignments(unknowns, (modulus + 0.5) ** unknowns.length)) {
      const [left, right] = operands.map((side) => valueOf(side, residues, true));
      if (left === undefined || right === undefined || (left - right) % BigInt(modulus) === 0n) return false;
    }
    return true;
  };
  return MODULI.filter((modulus) => modulus ** unknowns.length <= MOST_RESIDUES).find(hasNoSolution);
}
