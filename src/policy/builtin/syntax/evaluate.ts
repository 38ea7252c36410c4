/** Evaluates arithmetic over `Nat` and `Int` as Lean does. `undefined` stands for "cannot tell". */
import { type Expression, headOf, RELATIONS, sortOf, subexpressions } from "./expression.js";

export type Assignment = ReadonlyMap<string, { value: bigint; signed: boolean }>;

const MOST_BITS = 20_000;
/** How far a quantifier inside a proposition is searched. */
const QUANTIFIER_RANGE = 16;

/** The first `count` of 0, 1, 2, … or, if signed, of 0, 1, -1, 2, … */
export function smallValues(count: number, signed: boolean): bigint[] {
  return Array.from({ length: count }, (_, index) =>
    BigInt(signed ? Math.ceil(index / 2) * (index % 2 === 1 ? 1 : -1) : index),
  );
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function remainder(value: bigint, modulus: bigint): bigint {
  if (modulus === 0n) return value;
  const rest = value % modulus;
  return rest < 0n ? rest + magnitude(modulus) : rest;
}

function gcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return magnitude(a);
}

type Operation<T> = (a: bigint, b: bigint, modulus: bigint) => T | undefined;

const OPERATIONS = new Map<string, Operation<bigint>>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => (b === 0n ? 0n : (a - remainder(a, b)) / b)],
  ["%", remainder],
  ["^", (a, b) => (b < 0n || a.toString(2).length * Number(b) > MOST_BITS ? undefined : a ** b)],
  ["Nat.gcd", gcd],
  ["Nat.lcm", (a, b) => (a === 0n ? 0n : (a * b) / gcd(a, b))],
  ["min", (a, b) => (a < b ? a : b)],
  ["max", (a, b) => (a < b ? b : a)],
]);

const PREDICATES = new Map<string, Operation<boolean>>([
  ["=", (a, b) => a === b],
  ["≠", (a, b) => a !== b],
  ["<", (a, b) => a < b],
  ["≤", (a, b) => a <= b],
  [">", (a, b) => a > b],
  ["≥", (a, b) => a >= b],
  ["∣", (a, b) => remainder(b, a) === 0n],
  ["≡", (a, b, modulus) => remainder(a - b, modulus) === 0n],
  ["Even", (a) => a % 2n === 0n],
  ["Odd", (a) => a % 2n !== 0n],
  ["Nat.Coprime", (a, b) => gcd(a, b) === 1n],
]);

function argumentsOf(expression: Expression): Expression[] {
  return expression.operands.slice(expression.operator === "apply" ? 1 : 0);
}

export function valueOf(term: Expression, assignment: Assignment, signed: boolean): bigint | undefined {
  const { operator, text } = term;
  if (operator === "numeral") return BigInt(text);
  if (operator === "name") return assignment.get(text)?.value;
  const [first, second] = argumentsOf(term);
  const a = first && valueOf(first, assignment, signed);
  if (a === undefined) return undefined;
  if (operator === "negate") return -a;
  if (operator === ":") return ["nat", "int"].includes(sortOf(second)) ? a : undefined;
  const b = second && valueOf(second, assignment, signed && operator !== "^");
  const value = b === undefined ? undefined : OPERATIONS.get(headOf(term))?.(a, b, 0n);
  return value !== undefined && value < 0n && !signed ? 0n : value;
}

/** One integer among the leaves makes Lean cast the whole relation. */
function isSigned(relation: Expression, assignment: Assignment): boolean {
  return subexpressions(relation).some(
    ({ operator, text }) =>
      operator === "negate" ||
      (operator === "≡" && text.includes("ZMOD")) ||
      (operator === "name" && (text === "Int" || text === "ℤ" || assignment.get(text)?.signed === true)),
  );
}

/** Decides propositions until its budget of atomic ones is spent. Quantifiers range over small values only. */
export class Evaluator {
  constructor(private budget: number) {}

  holds(proposition: Expression, assignment: Assignment): boolean | undefined {
    const { operator, operands } = proposition;
    if (operator === "False") return false;
    if (operator === "∀" || operator === "∃") return this.quantified(proposition, 0, assignment);
    if (RELATIONS.has(operator) || operator === "apply") return this.atomic(proposition, assignment);
    if (!["¬", "∧", "∨", "→", "↔"].includes(operator)) return undefined;
    const left = this.holds(operands[0]!, assignment);
    if (left === undefined) return undefined;
    if (operator === "¬") return !left;
    if (operator === "∧" && !left) return false;
    if ((operator === "∨" && left) || (operator === "→" && !left)) return true;
    const right = this.holds(operands[1]!, assignment);
    return operator === "↔" && right !== undefined ? left === right : right;
  }

  private atomic(proposition: Expression, assignment: Assignment): boolean | undefined {
    if (--this.budget < 0) return undefined;
    const signed = isSigned(proposition, assignment);
    const values = argumentsOf(proposition).map((term) => valueOf(term, assignment, signed));
    if (values.includes(undefined)) return undefined;
    const [a = 0n, b = 0n, modulus = 0n] = values;
    return PREDICATES.get(headOf(proposition))?.(a, b, modulus);
  }

  private quantified(proposition: Expression, bound: number, assignment: Assignment): boolean | undefined {
    const binder = proposition.binders![bound];
    if (binder === undefined) return this.holds(proposition.operands[0]!, assignment);
    const sort = sortOf(binder.type);
    if (sort !== "nat" && sort !== "int") return undefined;
    const signed = sort === "int";
    const universal = proposition.operator === "∀";
    for (const value of smallValues(QUANTIFIER_RANGE, signed)) {
      const extended = new Map(assignment).set(binder.name, { value, signed });
      const outcome = this.quantified(proposition, bound + 1, extended);
      if (outcome !== universal) return outcome;
    }
    return universal;
  }
}

/** About `budget` assignments of small values, the smallest first. */
export function* smallAssignments(
  variables: readonly { name: string; sort: string }[],
  budget: number,
): Generator<Assignment> {
  const range = Math.max(2, Math.floor(budget ** (1 / Math.max(1, variables.length))));
  const values = variables.map(({ sort }) => smallValues(range, sort === "int"));
  for (let code = 0; code < Math.min(budget, range ** variables.length); code++) {
    yield new Map(
      variables.map(({ name, sort }, place) => [
        name,
        { value: values[place]![Math.floor(code / range ** place) % range]!, signed: sort === "int" },
      ]),
    );
  }
}
