/** A statement as a function: what it takes, in order, and what it then gives. */
import {
  type Binder,
  type Expression,
  isProposition,
  type Sort,
  sortOf,
} from "../../../policy/builtin/syntax/expression.js";
import { readGoal } from "../../../policy/builtin/syntax/goal.js";

export type Parameter = { name: string; sort: Sort; isTyped: boolean } | { hypothesis: Expression };

export interface Claim {
  /** Its text, without the theorem's name. */
  signature: string;
  parameters: Parameter[];
  conclusion: Expression;
}

function asParameter({ name, type }: Binder): Parameter {
  if (type !== undefined && isProposition(type)) return { hypothesis: type };
  return { name, sort: sortOf(type), isTyped: type !== undefined };
}

export function readClaim(statement: string): Claim {
  const { signature, binders, target } = readGoal(statement);
  const parameters = binders.map(asParameter);
  let conclusion = target;
  for (; ["∀", "→"].includes(conclusion.operator); conclusion = conclusion.operands.at(-1)!)
    parameters.push(...(conclusion.binders?.map(asParameter) ?? [{ hypothesis: conclusion.operands[0]! }]));
  return { signature, parameters, conclusion };
}
