/** Disproofs that need no model: small values of `Nat` and `Int` at which a statement fails. */
import { type Assignment, Evaluator, smallAssignments } from "../../../policy/builtin/syntax/evaluate.js";
import {
  type Binder,
  type Expression,
  isProposition,
  sortOf,
} from "../../../policy/builtin/syntax/expression.js";
import { readGoal } from "../../../policy/builtin/syntax/goal.js";

const TRIALS = 500;
/** One variable is tried on fewer values, since it is often an exponent. */
const TRIALS_OF_ONE = 40;
const CHECK = "(by first | decide +kernel | grind)";

type Parameter = { name: string; sort: string } | { hypothesis: Expression };

function asParameter({ name, type }: Binder): Parameter {
  return type !== undefined && isProposition(type) ? { hypothesis: type } : { name, sort: sortOf(type) };
}

/** A proof of the statement's negation, for Lean to check: the evaluator can be wrong. */
export function counterexample(statement: string): string | undefined {
  const { binders, target } = readGoal(statement);
  const parameters = binders.map(asParameter);
  let conclusion = target;
  for (; ["∀", "→"].includes(conclusion.operator); conclusion = conclusion.operands.at(-1)!)
    parameters.push(...(conclusion.binders?.map(asParameter) ?? [{ hypothesis: conclusion.operands[0]! }]));
  const variables = parameters.filter((parameter) => "name" in parameter);
  if (variables.some(({ sort }) => sort !== "nat" && sort !== "int")) return undefined;

  const evaluator = new Evaluator(20 * TRIALS);
  const refutes = (values: Assignment): boolean =>
    parameters.every((one) => "name" in one || evaluator.holds(one.hypothesis, values) === true) &&
    evaluator.holds(conclusion, values) === false;
  for (const values of smallAssignments(variables, variables.length > 1 ? TRIALS : TRIALS_OF_ONE)) {
    if (!refutes(values)) continue;
    const given = parameters.map((one) =>
      "name" in one ? ` (${values.get(one.name)!.value})` : ` ${CHECK}`,
    );
    return `\n  exact fun claim => absurd (@claim${given.join("")}) ${CHECK}`;
  }
  return undefined;
}
