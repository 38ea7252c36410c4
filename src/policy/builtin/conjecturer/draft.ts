/** Rewrites the text of a statement, and tests the result on small values. */
import { type Span, tokenize } from "../../../lean/tokens.js";
import { Evaluator, smallAssignments } from "../syntax/evaluate.js";
import { type Expression, modulusOf, subexpressions } from "../syntax/expression.js";
import { type Goal, numbersOf, propositionsOf, readGoal } from "../syntax/goal.js";

const TRIALS = 200;

export type NumeralRole = "modulus" | "exponent" | "constant";

export interface Numeral extends Span {
  value: bigint;
  role: NumeralRole;
}

export function asConjecture(signature: string): string {
  return `theorem conjecture ${signature.trim()} := by`;
}

/** The goal with each span replaced by its text. Spans must not overlap. */
export function rewritten(goal: Goal, changes: readonly (readonly [Span, string])[]): Goal {
  let signature = goal.signature;
  for (const [{ start, end }, text] of changes.toSorted(([a], [b]) => b.start - a.start)) {
    signature = signature.slice(0, start) + text + signature.slice(end);
  }
  return readGoal(asConjecture(signature));
}

export function nodesOf(goal: Goal): Expression[] {
  const early = goal.hypotheses.filter(({ late }) => !late).map(({ type }) => type);
  // The hypotheses of one binder group share their type.
  return [...new Set([...early, goal.target])].flatMap((root) => subexpressions(root));
}

/** In the order of the text. */
export function numeralsOf(goal: Goal): Numeral[] {
  const nodes = nodesOf(goal);
  const moduli = new Set(nodes.map(modulusOf));
  const exponents = new Set(
    nodes.flatMap(({ operator, operands }) => (operator === "^" ? subexpressions(operands[1]!) : [])),
  );
  const roleOf = (node: Expression): NumeralRole =>
    moduli.has(node) ? "modulus" : exponents.has(node) ? "exponent" : "constant";
  return nodes
    .filter(({ operator }) => operator === "numeral")
    .map((node) => ({ start: node.start, end: node.end, value: BigInt(node.text), role: roleOf(node) }))
    .sort((a, b) => a.start - b.start);
}

export function freshVariable(goal: Goal): string {
  const used = new Set(tokenize(goal.signature).map(({ text }) => text));
  return [..."kjtsvw"].find((name) => !used.has(name)) ?? `k${used.size}`;
}

/** True if some small values meet the hypotheses and all such meet the conclusion; `undefined` if it cannot tell. */
export function seemsTrue(goal: Goal): boolean | undefined {
  if (numbersOf(goal).length < goal.variables.length) return undefined;
  const evaluator = new Evaluator(20 * TRIALS);
  const facts = propositionsOf(goal).slice(0, -1);
  let confirmed = goal.conclusion.operator === "False";
  for (const assignment of smallAssignments(goal.variables, goal.variables.length > 1 ? TRIALS : 40)) {
    const premises = facts.map((fact) => evaluator.holds(fact, assignment));
    if (premises.includes(false)) continue;
    const outcome = premises.includes(undefined) ? undefined : evaluator.holds(goal.conclusion, assignment);
    if (outcome === undefined) return undefined;
    if (!outcome) return false;
    confirmed = true;
  }
  return confirmed || undefined;
}
