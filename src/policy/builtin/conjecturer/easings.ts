/** The edits that turn an unproved statement into an easier one. Each lists all that it can give. */
import { asOperand, conjuncts, type Expression, modulusOf, ORDERS } from "../syntax/expression.js";
import { type Goal, numbersOf } from "../syntax/goal.js";
import { nodesOf, numeralsOf, rewritten, seemsTrue } from "./draft.js";

type Easing = (goal: Goal) => Goal[];

const LARGEST_FACTORED = 100_000;
const MOST_VARIANTS = 12;

function concluding(goal: Goal, texts: readonly string[]): Goal[] {
  return texts.map((text) => rewritten(goal, [[goal.conclusion, text]]));
}

/** One conjunct, one direction of an equivalence, or a weak order for a strict one. */
const takePart: Easing = (goal) => {
  const { operator, operands } = goal.conclusion;
  const [left, right] = operands.map(asOperand);
  if (operator === "↔") return concluding(goal, [`${left} → ${right}`, `${right} → ${left}`]);
  if (operator === "<" || operator === ">")
    return concluding(goal, [`${left} ${operator === "<" ? "≤" : "≥"} ${right}`]);
  return operator === "∧"
    ? concluding(
        goal,
        conjuncts(goal.conclusion).map(({ text }) => text),
      )
    : [];
};

function primePowersOf(number: number): number[] {
  const powers: number[] = [];
  for (let prime = 2, rest = number; rest > 1; prime++) {
    let power = 1;
    for (; rest % prime === 0; rest /= prime) power *= prime;
    if (power > 1) powers.push(power, prime);
  }
  return [...new Set(powers)].filter((power) => power < number);
}

/** The same congruence to a prime power that divides its modulus. */
const factorModulus: Easing = (goal) => {
  const { conclusion } = goal;
  const modulus = modulusOf(conclusion.operator === "=" ? conclusion.operands[0]! : conclusion);
  if (modulus?.operator !== "numeral" || Number(modulus.text) > LARGEST_FACTORED) return [];
  return primePowersOf(Number(modulus.text)).map((factor) => rewritten(goal, [[modulus, String(factor)]]));
};

function substituting(termsFor: (name: string, others: string[]) => string[]): Easing {
  return (goal) => {
    const nodes = nodesOf(goal);
    const bounded = new Set(nodes.flatMap(({ binders = [] }) => binders.map(({ start }) => start)));
    const numbers = numbersOf(goal);
    return numbers.flatMap(({ name, sort }) => {
      const uses = nodes.filter(({ operator, text }: Expression) => operator === "name" && text === name);
      // In `∀ n ≥ 2` the name is a binder and a use at once.
      if (uses.some(({ start }) => bounded.has(start))) return [];
      const others = numbers.filter((other) => other.sort === sort && other.name !== name);
      const type = sort === "nat" ? "Nat" : "Int";
      return termsFor(
        name,
        others.map((other) => other.name),
      ).map((term) =>
        rewritten(
          goal,
          uses.map((use) => [use, /^\d+$/.test(term) ? `(${term} : ${type})` : `(${term})`]),
        ),
      );
    });
  };
}

const evenOrOdd = substituting((name) => [`2 * ${name}`, `2 * ${name} + 1`]);

/** Without a fixed modulus, parity only makes a statement longer. */
const takeResidue: Easing = (goal) =>
  nodesOf(goal).some((node) => modulusOf(node)?.operator === "numeral") ? evenOrOdd(goal) : [];

/** Lowers a constant or an exponent, or loosens an order by one. Only what still seems true is kept. */
const lowerNumeral: Easing = (goal) =>
  numeralsOf(goal)
    .filter(({ value }) => value > 2n)
    .slice(0, MOST_VARIANTS / 3)
    .flatMap((numeral) => {
      const values = [numeral.value / 2n, numeral.value - 1n];
      if (ORDERS.has(goal.conclusion.operator)) values.push(numeral.value + 1n);
      return values.map((value) => rewritten(goal, [[numeral, String(value)]]));
    })
    .filter((variant) => seemsTrue(variant) === true);

const EASINGS = {
  "take a part": takePart,
  "factor the modulus": factorModulus,
  "fix one of several variables": substituting((_, others) =>
    others.length > 0 ? ["1", "2", ...others] : [],
  ),
  "take a residue": takeResidue,
  "lower a numeral": lowerNumeral,
} satisfies Record<string, Easing>;

export const EASING_NAMES = Object.keys(EASINGS);

/** For each easing in turn, the signatures that it gives. */
export function easingsOf(goal: Goal): string[][] {
  return Object.values(EASINGS).map((ease) =>
    ease(goal)
      .slice(0, MOST_VARIANTS)
      .filter((variant) => variant.signature !== goal.signature && seemsTrue(variant) !== false)
      .map(({ signature }) => signature),
  );
}
