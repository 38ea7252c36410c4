/** The syntax tree of a Lean term, as far as the built-in policy understands one. */
import type { Span } from "../../../lean/tokens.js";

export interface Expression extends Span {
  /** An operator or quantifier, or one of `numeral`, `name`, `apply`, `negate`, `abs` and `opaque`, as a decimal is. */
  operator: string;
  /** Its source, without enclosing parentheses. */
  text: string;
  /** A quantifier has its body alone; `apply` has the function first; `≡` has the modulus last. */
  operands: Expression[];
  /** What a quantifier binds. */
  binders?: Binder[];
}

/** One bound name. The span is that of its whole group, such as `(a b : Nat)`. */
export interface Binder extends Span {
  name: string;
  type?: Expression;
}

export type Sort = "nat" | "int" | "rat" | "real" | "list" | "function" | "other";

export const ORDERS = new Set(["<", "≤", ">", "≥"]);
export const RELATIONS = new Set([...ORDERS, "=", "≠", "∣", "≡"]);
export const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "^", "negate"]);

const CONNECTIVES = new Set(["∧", "∨", "↔", "¬", "∀", "∃", "∃!", "∈", "∉", "⊆"]);
const TYPE_FORMER = /^(List|Array|Option|Fin|Finset|Multiset|Set|Type|Sort|ZMod|Matrix|Polynomial|Vector)$/;
const SORTS = new Map<string, Sort>([
  ["Nat", "nat"],
  ["ℕ", "nat"],
  ["Int", "int"],
  ["ℤ", "int"],
  ["Rat", "rat"],
  ["ℚ", "rat"],
  ["Real", "real"],
  ["ℝ", "real"],
]);

/** The expression and all that it contains, parents first. */
export function subexpressions(expression: Expression, found: Expression[] = []): Expression[] {
  found.push(expression);
  for (const operand of expression.operands) subexpressions(operand, found);
  return found;
}

export function namesIn(expression: Expression): string[] {
  return subexpressions(expression)
    .filter(({ operator }) => operator === "name")
    .map(({ text }) => text);
}

export function conjuncts(expression: Expression): Expression[] {
  return expression.operator === "∧" ? expression.operands.flatMap(conjuncts) : [expression];
}

/** The function of an application, else the operator. */
export function headOf(expression: Expression): string {
  return expression.operator === "apply" ? expression.operands[0]!.text : expression.operator;
}

/** The modulus of a remainder, a congruence or a divisibility. */
export function modulusOf({ operator, operands }: Expression): Expression | undefined {
  if (operator === "∣") return operands[0];
  return operator === "%" || operator === "≡" ? operands.at(-1) : undefined;
}

/** A guess from the text alone. */
export function isProposition(type: Expression): boolean {
  if (type.operator === "→") return isProposition(type.operands[1]!);
  if (type.operator === "apply") return !TYPE_FORMER.test(headOf(type));
  return RELATIONS.has(type.operator) || CONNECTIVES.has(type.operator);
}

/** A variable with no type is most often a natural number, Lean's default for numerals. */
export function sortOf(type: Expression | undefined): Sort {
  if (type === undefined) return "nat";
  if (type.operator === "→") return "function";
  return headOf(type) === "List" ? "list" : (SORTS.get(type.text) ?? "other");
}

/** The source, in parentheses unless it is an atom. */
export function asOperand({ operator, text }: Expression): string {
  return operator === "name" || operator === "numeral" ? text : `(${text})`;
}
