/** What a statement gives and asks: its variables, hypotheses and conclusion. */
import { findOutsideBrackets, tokenize } from "../../../lean/tokens.js";
import {
  type Binder,
  type Expression,
  isProposition,
  type Sort,
  sortOf,
  subexpressions,
} from "./expression.js";
import { parseBinders, parseExpression } from "./parser.js";

/** Longer statements are not read, which also bounds the depth of every recursion over one. */
const MOST_TOKENS = 1000;

export interface Variable {
  name: string;
  sort: Sort;
  /** Whether it comes into scope only after `Goal.introduction`. */
  late: boolean;
}

export interface Hypothesis {
  name: string;
  type: Expression;
  late: boolean;
}

export interface Goal {
  /** The binders and the type, without the theorem's name and the closing `:=`. Spans refer to this. */
  signature: string;
  /** Those before the colon. */
  binders: Binder[];
  /** All that follows the colon. */
  target: Expression;
  variables: Variable[];
  hypotheses: Hypothesis[];
  /** The `rintro` patterns that lead from the target to the conclusion; empty if none are needed. */
  introduction: string;
  conclusion: Expression;
}

function signatureOf(statement: string): string {
  const tokens = tokenize(statement);
  const keyword = tokens.findIndex(({ text }) => ["theorem", "lemma", "example"].includes(text));
  const first = keyword < 0 ? 0 : keyword + (tokens[keyword]!.text === "example" ? 1 : 2);
  let last = tokens.length - 1;
  if (tokens[last]?.text === "by") last--;
  if (tokens[last]?.text === ":=") last--;
  if (last < first || last - first > MOST_TOKENS) return "";
  return statement.slice(tokens[first]!.start, tokens[last]!.end);
}

/** Reads any text; at worst the goal has no variables and an opaque conclusion. */
export function readGoal(statement: string): Goal {
  const signature = signatureOf(statement);
  const tokens = tokenize(signature);
  const colon = findOutsideBrackets(tokens, [":"]);
  const binders = parseBinders(signature, tokens.slice(0, Math.max(colon, 0)));
  const target = parseExpression(signature, tokens.slice(colon + 1));
  const variables: Variable[] = [];
  const hypotheses: Hypothesis[] = [];

  const bind = ({ name, type }: Binder, late: boolean): string => {
    if (type !== undefined && isProposition(type)) hypotheses.push({ name, type, late });
    else variables.push({ name, sort: sortOf(type), late });
    return name;
  };
  const assume = (type: Expression): string => {
    if (type.operator === "∃") {
      const witnesses = type.binders!.map((binder) => bind(binder, true));
      return `⟨${[...witnesses, assume(type.operands[0]!)].join(", ")}⟩`;
    }
    const name = `hyp${hypotheses.filter(({ late }) => late).length + 1}`;
    hypotheses.push({ name, type, late: true });
    return name;
  };

  for (const binder of binders) bind(binder, false);
  const patterns: string[] = [];
  let conclusion = target;
  while (conclusion.operator === "∀" || conclusion.operator === "→") {
    if (conclusion.operator === "→") patterns.push(assume(conclusion.operands[0]!));
    else patterns.push(...conclusion.binders!.map((binder) => bind(binder, true)));
    conclusion = conclusion.operands.at(-1)!;
  }
  if (conclusion.operator === "¬") {
    patterns.push(assume(conclusion.operands[0]!));
    conclusion = { ...conclusion, operator: "False", operands: [] };
  }
  return { signature, binders, target, variables, hypotheses, introduction: patterns.join(" "), conclusion };
}

/** The hypotheses and, last, the conclusion. */
export function propositionsOf(goal: Goal): Expression[] {
  return [...goal.hypotheses.map(({ type }) => type), goal.conclusion];
}

export function numbersOf(goal: Goal): Variable[] {
  return goal.variables.filter(({ sort }) => sort === "nat" || sort === "int");
}

/** Every term in the hypotheses and the conclusion, parents first. */
export function termsOf(goal: Goal): Expression[] {
  return propositionsOf(goal).flatMap((proposition) => subexpressions(proposition));
}
