/** Proposes numerals for a proof: moduli, their divisors and periods, bounds on variables, and small numbers. */
import {
  conjuncts,
  type Expression,
  modulusOf,
  namesIn,
  ORDERS,
  subexpressions,
} from "../syntax/expression.js";
import { type Goal, propositionsOf } from "../syntax/goal.js";
import { type Candidate, CandidateList, LARGEST_COUNT } from "./candidate.js";
import { obstructionOf, periodOf } from "./residues.js";

function smallNumeral(expression: Expression | undefined): number | undefined {
  return expression?.operator === "numeral" && expression.text.length <= 6
    ? Number(expression.text)
    : undefined;
}

function addBounds(list: CandidateList, { operator, operands }: Expression): void {
  if (!ORDERS.has(operator) && operator !== "=" && operator !== "∣") return;
  const [lesser, greater] = ">≥".includes(operator) ? operands.toReversed() : operands;
  const gap = "<>".includes(operator) ? 1 : 0;
  const floor = smallNumeral(lesser);
  const ceiling = smallNumeral(greater);
  if (floor !== undefined && ORDERS.has(operator))
    list.add(String(floor + gap), ["least"], namesIn(greater!));
  if (ceiling === undefined || lesser!.operator === "%") return;
  list.add(String(ceiling + 1 - gap), ["limit"], namesIn(lesser!));
  list.add(String(Math.floor(Math.sqrt(ceiling)) + 1), ["root limit"], namesIn(lesser!));
}

function addPeriods(list: CandidateList, node: Expression, modulus: number): void {
  for (const { operator, operands } of subexpressions(node)) {
    const base = operator === "^" && namesIn(operands[1]!).length > 0 ? smallNumeral(operands[0]) : undefined;
    const period = base && periodOf(base, modulus);
    if (period && period > 1) list.add(String(period), ["period"], namesIn(operands[1]!));
  }
}

function addModuli(list: CandidateList, node: Expression, place: string): void {
  const modulus = smallNumeral(modulusOf(node));
  if (modulus !== undefined) {
    list.add(String(modulus), ["modulus", `${place} modulus`], namesIn(node));
    for (let divisor = 2; divisor <= Math.min(modulus / 2, LARGEST_COUNT); divisor++) {
      if (modulus % divisor === 0)
        list.add(String(divisor), [divisor * 2 === modulus ? "half modulus" : "divisor"]);
    }
  }
  if (modulus) addPeriods(list, node, modulus);
  const residue = smallNumeral(node.operands[1]);
  const isCongruence = node.operator === "≡" || (node.operator === "=" && node.operands[0]!.operator === "%");
  if (residue !== undefined && isCongruence) list.add(String(residue), [`${place} residue`], namesIn(node));
}

export function numeralCandidates(goal: Goal): Candidate[] {
  const list = new CandidateList();
  for (let small = 1; small <= 9; small++) list.add(String(small), [`is ${small}`]);
  for (const fact of goal.hypotheses.flatMap(({ type }) => conjuncts(type))) addBounds(list, fact);
  const equations = goal.hypotheses
    .flatMap(({ type }) => conjuncts(type))
    .filter(({ operator }) => operator === "=");
  for (const equation of goal.conclusion.operator === "≠" ? [goal.conclusion, ...equations] : equations) {
    const obstruction = obstructionOf(equation);
    if (obstruction) list.add(String(obstruction), ["obstruction"], namesIn(equation));
  }
  for (const proposition of propositionsOf(goal)) {
    for (const node of subexpressions(proposition)) {
      addModuli(list, node, proposition === goal.conclusion ? "goal" : "fact");
      for (const operand of node.operands) {
        if (smallNumeral(operand) !== undefined) list.add(operand.text, [`under ${node.operator}`]);
      }
    }
  }
  return list.all().map((candidate) => ({
    ...candidate,
    tags: Number(candidate.text) > 12 ? [...candidate.tags, "large"] : candidate.tags,
  }));
}
