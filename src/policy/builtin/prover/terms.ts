/** Proposes terms for a proof: arguments of lemmas and hypotheses, and witnesses. */
import { Evaluator, smallAssignments } from "../syntax/evaluate.js";
import { ARITHMETIC, type Expression, namesIn, sortOf, subexpressions } from "../syntax/expression.js";
import { type Goal, termsOf } from "../syntax/goal.js";
import { exactQuotient } from "../syntax/polynomial.js";
import { type Candidate, CandidateList } from "./candidate.js";

const WITNESS_SEARCH_BUDGET = 3000;
const LONGEST_TERM = 80;
const MOST_ENUMERATED = 3000;

function numbersIn(goal: Goal): string[] {
  return goal.variables.filter(({ sort }) => sort !== "function" && sort !== "list").map(({ name }) => name);
}

/** Whether it is arithmetic that mentions no variable bound further in. */
function isUsable(term: Expression, goal: Goal): boolean {
  const arithmetic = ARITHMETIC.has(term.operator) || term.operator === "name" || term.operator === "numeral";
  const inScope = (name: string): boolean => goal.variables.some((variable) => variable.name === name);
  return arithmetic && term.text.length <= LONGEST_TERM && namesIn(term).every(inScope);
}

export function termCandidates(goal: Goal): Candidate[] {
  const list = new CandidateList();
  const numbers = numbersIn(goal).slice(0, 4);
  for (const text of ["0", "1", "2", "-1"]) list.add(text, [`is ${text}`]);
  for (const [place, name] of numbers.entries()) {
    list.add(name, ["variable"], [name]);
    list.add(`-${name}`, ["opposite"], [name]);
    for (const other of numbers.slice(place + 1)) {
      list.add(`${name} - ${other}`, ["difference"], [name, other]);
      list.add(`${name} + ${other}`, ["sum"], [name, other]);
    }
  }
  const nodes = termsOf(goal);
  for (const node of nodes) {
    const { operator, operands } = node;
    if (!["apply", "^", "=", "∣"].includes(operator)) continue;
    const role = node === goal.conclusion ? `goal ${operator}` : operator;
    for (const term of operator === "^"
      ? operands.slice(0, 1)
      : operands.slice(operator === "apply" ? 1 : 0)) {
      if (isUsable(term, goal)) list.add(term.text, [`under ${role}`], namesIn(term));
    }
  }
  for (const { operator, operands } of nodes) {
    // `c * x` is the middle term of the square of `x ± c / 2`.
    const [coefficient, variable] = operands;
    if (operator !== "*" || coefficient!.operator !== "numeral" || !numbers.includes(variable!.text))
      continue;
    const half = (BigInt(coefficient!.text) + 1n) / 2n;
    for (const sign of ["-", "+"]) list.add(`${variable!.text} ${sign} ${half}`, [`completion ${sign}`]);
  }
  return list.all();
}

function addExistentialWitnesses(list: CandidateList, goal: Goal): void {
  const unknowns: { name: string; sort: string }[] = [];
  let body = goal.conclusion;
  for (; body.operator === "∃"; body = body.operands[0]!) {
    unknowns.push(...body.binders!.map(({ name, type }) => ({ name, sort: sortOf(type) })));
  }
  if (unknowns.length === 0 || unknowns.some(({ sort }) => sort === "function" || sort === "list")) return;
  const evaluator = new Evaluator(4 * WITNESS_SEARCH_BUDGET);
  for (const assignment of smallAssignments(unknowns, WITNESS_SEARCH_BUDGET)) {
    if (evaluator.holds(body, assignment) !== true) continue;
    list.add([...assignment.values()].map(({ value }) => value).join(", "), ["solution"]);
    break;
  }
  const atoms = ["0", "1", ...numbersIn(goal).slice(0, 4)];
  if (unknowns.length === 1) {
    for (const atom of atoms) list.add(atom, [/^\d/.test(atom) ? `is ${atom}` : "variable"]);
    for (const node of subexpressions(body)) {
      for (const term of node.operands.filter((operand) => isUsable(operand, goal))) {
        list.add(term.text, [`under ${node.operator}`]);
        if (!ARITHMETIC.has(node.operator))
          list.add(`${term.text} + 1`, [`successor under ${node.operator}`]);
      }
    }
    return;
  }
  const inOrder = numbersIn(goal).slice(0, unknowns.length);
  if (inOrder.length === unknowns.length) list.add(inOrder.join(", "), ["variables in order"]);
  for (const first of atoms) {
    for (const rest of atoms) {
      const tags = [
        first === rest ? "all alike" : "mixed",
        /^\d/.test(rest) ? `rest ${rest}` : "rest variable",
      ];
      list.add([first, ...unknowns.slice(1).map(() => rest)].join(", "), tags);
    }
  }
}

/** The goal with a bound on all its variables, which makes it decidable. Hypotheses have to imply the bound. */
export function enumerationCandidates(goal: Goal, numerals: readonly Candidate[]): Candidate[] {
  const { variables, hypotheses, conclusion } = goal;
  if (
    variables.length === 0 ||
    variables.some(({ sort }) => sort !== "nat") ||
    conclusion.operator === "False"
  )
    return [];
  const claim = [...hypotheses.map(({ type }) => type), conclusion]
    .map(({ operator, text }) => (/^[∀∃→↔]/.test(operator) ? `(${text})` : text).replace(/\s+/g, " "))
    .join(" → ");
  const list = new CandidateList();
  for (const { text: bound, tags } of numerals) {
    if (tags.includes("limit") && Number(bound) ** variables.length <= MOST_ENUMERATED)
      list.add(variables.map(({ name }) => `∀ ${name} < ${bound}, `).join("") + claim, []);
  }
  return list.all();
}

/** Each candidate holds all the witnesses that the conclusion asks for. */
export function witnessCandidates(goal: Goal): Candidate[] {
  const list = new CandidateList();
  addExistentialWitnesses(list, goal);
  if (goal.conclusion.operator === "∣") {
    const [divisor, dividend] = goal.conclusion.operands as [Expression, Expression];
    const quotient = exactQuotient(dividend, divisor);
    if (quotient !== undefined) list.add(quotient, ["solution"]);
    for (const { type } of goal.hypotheses) {
      const cofactor = type.operator === "∣" ? exactQuotient(dividend, type.operands[1]!) : undefined;
      if (cofactor !== undefined) list.add(cofactor, ["cofactor"]);
    }
  }
  return list.all();
}
