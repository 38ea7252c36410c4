/** Turns arithmetic over `ℕ`, `ℤ`, `ℚ` and `ℝ` into functions of its variables, with the types and casts that Lean gives it. */
import {
  type Expression,
  headOf,
  type Sort,
  sortOf,
  subexpressions,
} from "../../../policy/builtin/syntax/expression.js";
import type { Field } from "./fields.js";

export type Compiled<T, Result = T> = (values: readonly T[]) => Result;

/** Each variable's place among the values. One without a sort takes that of its neighbours. */
export type Scope = ReadonlyMap<string, { slot: number; sort?: Sort }>;

/** The expression holds more than arithmetic. */
export class Unsupported extends Error {}

/** Each is cast to those after it. */
const NUMBERS: readonly Sort[] = ["nat", "int", "rat", "real"];
const DECIMAL = /^(\d+)(?:\.(\d+))?$/;
const INTERVAL = /^(?:Set\.)?I([coi])([coi])$/;
const SIGNS = new Map<string, (sign: number) => boolean>([
  ["=", (sign) => sign === 0],
  ["≠", (sign) => sign !== 0],
  ["<", (sign) => sign < 0],
  ["≤", (sign) => sign <= 0],
  [">", (sign) => sign > 0],
  ["≥", (sign) => sign >= 0],
]);

function argumentsOf({ operator, operands }: Expression): Expression[] {
  return operands.slice(operator === "apply" ? 1 : 0);
}

export class Compiler<T> {
  private readonly zero: T;

  constructor(
    private readonly field: Field<T>,
    private readonly scope: Scope,
  ) {
    this.zero = field.of(0);
  }

  proposition(expression: Expression): Compiled<T, boolean> {
    const { operator, operands } = expression;
    if (SIGNS.has(operator)) return this.relation(operator, operands, this.sortOfAll(operands));
    if (operator === "∈" || operator === "∉") {
      const holds = this.membership(operands[0]!, operands[1]!);
      return (values) => holds(values) === (operator === "∈");
    }
    if (expression.text === "False") return () => false;
    const [p, q] = operands.map((operand) => this.proposition(operand));
    if (operator === "¬") return (values) => !p!(values);
    if (operator === "∧") return (values) => p!(values) && q!(values);
    if (operator === "∨") return (values) => p!(values) || q!(values);
    if (operator === "→") return (values) => !p!(values) || q!(values);
    if (operator === "↔") return (values) => p!(values) === q!(values);
    throw new Unsupported();
  }

  /** The left side of a relation less its right. */
  difference({ operands }: Expression): Compiled<T> {
    const [left, right] = operands.map((side) => this.term(side, this.sortOfAll(operands)));
    return (values) => this.field.subtract(left!(values), right!(values));
  }

  private relation(operator: string, sides: readonly Expression[], sort: Sort): Compiled<T, boolean> {
    const [left, right] = sides.map((side) => this.term(side, sort));
    const accepts = SIGNS.get(operator)!;
    return (values) => accepts(this.field.compare(left!(values), right!(values)));
  }

  private membership(element: Expression, set: Expression): Compiled<T, boolean> {
    const [, lower, upper] = INTERVAL.exec(headOf(set)) ?? [];
    const bounds = argumentsOf(set);
    if (!lower || bounds.length !== [lower, upper].filter((end) => end !== "i").length)
      throw new Unsupported();
    const sort = this.sortOfAll([element, ...bounds]);
    const tests = [
      ...(lower === "i" ? [] : [this.relation(lower === "c" ? "≥" : ">", [element, bounds[0]!], sort)]),
      ...(upper === "i" ? [] : [this.relation(upper === "c" ? "≤" : "<", [element, bounds.at(-1)!], sort)]),
    ];
    return (values) => tests.every((test) => test(values));
  }

  /** The widest among the leaves, as an index of `NUMBERS`; -1 if all are numerals. An exponent is no leaf. */
  private rankOf(term: Expression): number {
    if (term.operator === "name") return NUMBERS.indexOf(this.scope.get(term.text)?.sort ?? "other");
    if (term.operator === ":") return NUMBERS.indexOf(sortOf(term.operands[1]));
    const leaves = argumentsOf(term).slice(0, term.operator === "^" ? 1 : undefined);
    return Math.max(-1, ...leaves.map((leaf) => this.rankOf(leaf)));
  }

  /** Numerals alone are natural numbers, or integers if there is a minus sign. */
  private sortOfAll(terms: readonly Expression[]): Sort {
    const hasSign = terms.some((term) => subexpressions(term).some(({ operator }) => operator === "negate"));
    return NUMBERS[Math.max(...terms.map((term) => this.rankOf(term)))] ?? (hasSign ? "int" : "nat");
  }

  /** Lean casts the leaves to `sort`, and computes there. */
  private term(term: Expression, sort: Sort): Compiled<T> {
    const { field, zero } = this;
    const isWhole = sort === "nat" || sort === "int";
    const [, digits, decimals = ""] = DECIMAL.exec(term.text) ?? [];
    if (digits && !(decimals && isWhole)) {
      const value = field.of(BigInt(digits + decimals), 10n ** BigInt(decimals.length));
      return () => value;
    }
    const slot = term.operator === "name" ? this.scope.get(term.text)?.slot : undefined;
    if (slot !== undefined) return (values) => values[slot]!;

    const [head, operands] = [headOf(term), argumentsOf(term)];
    // These are leaves themselves, so what is inside them has its own sort.
    const own = [":", "abs", "min", "max"].includes(head) ? NUMBERS[this.rankOf(term)] : sort;
    if (head === ":" && own) return this.term(operands[0]!, own);
    if (head === "^") return this.power(operands[0]!, operands[1]!, sort);
    const [a, b, ...more] = operands.map((operand) => this.term(operand, own ?? sort));
    if (!a || more.length > 0) throw new Unsupported();
    if (b) return this.operation(head, a, b, sort);
    if (head === "negate") return (values) => field.subtract(zero, a(values));
    if (head === "abs") return (values) => this.magnitude(a(values));
    if (head === "⁻¹" && !isWhole) return (values) => field.divide(field.of(1), a(values));
    throw new Unsupported();
  }

  private operation(head: string, a: Compiled<T>, b: Compiled<T>, sort: Sort): Compiled<T> {
    const { field, zero } = this;
    const isWhole = sort === "nat" || sort === "int";
    const subtract: Compiled<T> = (values) => field.subtract(a(values), b(values));
    if (head === "+") return (values) => field.add(a(values), b(values));
    if (head === "*") return (values) => field.multiply(a(values), b(values));
    if (head === "-") return sort === "nat" ? (values) => this.extreme(1, subtract(values), zero) : subtract;
    if (head === "/" && isWhole) return (values) => this.quotient(a(values), b(values));
    if (head === "/") return (values) => field.divide(a(values), b(values));
    if (head === "min") return (values) => this.extreme(-1, a(values), b(values));
    if (head === "max") return (values) => this.extreme(1, a(values), b(values));
    if (head !== "%" || !isWhole) throw new Unsupported();
    return (values) => {
      const [x, y] = [a(values), b(values)];
      return field.subtract(x, field.multiply(y, this.quotient(x, y)));
    };
  }

  /** An exponent has its own sort, so `x ^ (1 / 3)` is `x ^ 0`. */
  private power(base: Expression, exponent: Expression, sort: Sort): Compiled<T> {
    const { field } = this;
    const own = this.sortOfAll([exponent]);
    if (own !== "nat" && own !== "int") throw new Unsupported();
    const [a, b] = [this.term(base, sort), this.term(exponent, own)];
    return (values) => {
      const count = field.toNumber(b(values));
      const power = field.power(a(values), Math.abs(count));
      return count < 0 ? field.divide(field.of(1), power) : power;
    };
  }

  private extreme(sign: number, a: T, b: T): T {
    return this.field.compare(a, b) === sign ? a : b;
  }

  private magnitude(a: T): T {
    return this.extreme(1, a, this.field.subtract(this.zero, a));
  }

  /** Rounded so that the remainder is never negative. */
  private quotient(a: T, b: T): T {
    const { field, zero } = this;
    const rounded = field.floor(field.divide(a, this.magnitude(b)));
    return field.compare(b, zero) < 0 ? field.subtract(zero, rounded) : rounded;
  }
}
