/** The structural features of a goal, on which the prover, the conjecturer and the embedder all rest. */
import {
  ARITHMETIC,
  conjuncts,
  type Expression,
  headOf,
  modulusOf,
  namesIn,
  ORDERS,
  sortOf,
} from "./syntax/expression.js";
import { type Goal, propositionsOf, termsOf } from "./syntax/goal.js";

/** The degree of a term with a variable in an exponent. */
const EXPONENTIAL = Infinity;

function degreeOf(expression: Expression): number {
  const { operator, operands, text } = expression;
  if (operator === "name") return /^[\p{Lu}.]/u.test(text) && text.length > 1 ? 0 : 1;
  if (operator === ":") return degreeOf(operands[0]!);
  const degrees = operands.map(degreeOf);
  if (operator === "*") return degrees[0]! + degrees[1]!;
  if (operator !== "^") return Math.max(0, ...degrees);
  if (degrees[1]! > 0) return EXPONENTIAL;
  return degrees[0]! * Math.max(1, Math.min(9, Number(operands[1]!.text) || 2));
}

export function growthOf(expression: Expression): string {
  const degree = degreeOf(expression);
  if (degree === EXPONENTIAL) return "exponential";
  return ["constant", "linear", "quadratic"][degree] ?? "polynomial";
}

/** The head, with all orders alike and all ways to write a congruence alike. */
export function shapeOf(expression: Expression): string {
  const { operator, operands } = expression;
  if (ORDERS.has(operator)) return "order";
  if (operator === "≡" || (operator === "=" && operands[0]!.operator === "%")) return "congruence";
  if (operator === "∣") return growthOf(operands[0]!) === "constant" ? "congruence" : "∣";
  if (operator === "=" && operands[0]!.operator === "name") {
    return operands[1]!.operator === "fun" ? "formula" : "value";
  }
  return operator === "apply" && headOf(expression).length > 30 ? "apply" : headOf(expression);
}

function isConstantName(name: string, goal: Goal): boolean {
  return name.length > 2 && !goal.variables.some((variable) => variable.name === name);
}

/** The operators, constants and sorts that a goal mentions. */
export function symbolsOf(goal: Goal): string[] {
  const symbols = termsOf(goal).flatMap(({ operator, text }) => {
    if (operator !== "name") return ORDERS.has(operator) ? ["order"] : [operator];
    // `xs.reverse.length` mentions two constants.
    return text.split(".").filter((part) => isConstantName(part, goal));
  });
  return [...new Set([...symbols, ...goal.variables.map(({ sort }) => sort)])].sort();
}

function traitsOf(node: Expression): string[] {
  const { operator, operands } = node;
  const traits: string[] = [];
  const modulus = modulusOf(node);
  if (modulus !== undefined) {
    const size = modulus.operator !== "numeral" ? "variable" : Number(modulus.text) > 16 ? "large" : "small";
    traits.push(`modulus ${size}`, `modulus ${size} of ${growthOf(node)}`);
  }
  if (operator === "^" && Number(operands[1]!.text) > 256) traits.push("huge power");
  if (operator === "^" && growthOf(operands[1]!) !== "constant")
    traits.push(`exponent ${operands[1]!.operator}`);
  if (operator === "/" && growthOf(operands[1]!) !== "constant") traits.push("divisor varies");
  if (operator === "∃") traits.push(`exists ${sortOf(node.binders![0]?.type)}`);
  if (operator === ":") traits.push(`cast ${sortOf(operands[1])}`);
  if (operator === "≡" && node.text.includes("ZMOD")) traits.push("cast int");
  return traits;
}

export function featuresOf(goal: Goal, definitions: readonly string[] = []): string[] {
  const { conclusion, variables } = goal;
  const facts = goal.hypotheses.flatMap(({ type }) => conjuncts(type));
  const used = new Set(propositionsOf(goal).flatMap(namesIn));
  const sorts = [...new Set(variables.filter(({ name }) => used.has(name)).map(({ sort }) => sort))].sort();
  const shape = shapeOf(conclusion);
  const growth = growthOf(conclusion);
  const features = [
    `goal ${shape}`,
    `goal ${growth}`,
    `goal ${growth} ${shape}`,
    `goal ${shape} over ${sorts.join(" ")}`,
    `goal ${growth} over ${sorts.join(" ")}`,
    `variables ${Math.min(variables.length, 4)}`,
    `facts ${Math.min(facts.length, 3)}`,
    `definitions ${Math.min(definitions.length, 2)}`,
    ...symbolsOf(goal).map((symbol) => `has ${symbol}`),
    ...conclusion.operands
      .filter(({ operator }) => !ARITHMETIC.has(operator))
      .map(({ operator }) => `goal ${shape} of ${operator}`),
    ...facts.flatMap((fact) => [`fact ${shapeOf(fact)}`, `fact ${growthOf(fact)} ${shapeOf(fact)}`]),
    ...facts
      .filter(({ operator }) => ORDERS.has(operator))
      .map(({ operator, operands }) =>
        "<≤".includes(operator) === (operands[0]!.operator === "numeral") ? "lower bound" : "upper bound",
      ),
    ...termsOf(goal).flatMap(traitsOf),
  ];
  return [...new Set(features)];
}
