/** Disproofs that need no model: numbers at which a statement fails. */
import { wordsIn } from "../../../lean/source.js";
import { type Assignment, Evaluator, smallAssignments } from "../../../policy/builtin/syntax/evaluate.js";
import { type Claim, readClaim } from "./claim.js";
import { rationalCounterexample } from "./rational-search.js";

const TRIALS = 500;
/** One variable is tried on fewer values, since it is often an exponent. */
const TRIALS_OF_ONE = 40;
const DECIDE = "(by first | decide +kernel | grind)";
/** Nothing about the reals can be decided, but whoever has them has Mathlib. */
const NORM_NUM = "(by norm_num)";

/** A value for each variable, in order. */
function wholeCounterexample({ parameters, conclusion }: Claim): string[] | undefined {
  const variables = parameters.filter((parameter) => "name" in parameter);
  if (variables.some(({ sort }) => sort !== "nat" && sort !== "int")) return undefined;
  const evaluator = new Evaluator(20 * TRIALS);
  const refutes = (values: Assignment): boolean =>
    parameters.every((one) => "name" in one || evaluator.holds(one.hypothesis, values) === true) &&
    evaluator.holds(conclusion, values) === false;
  for (const values of smallAssignments(variables, variables.length > 1 ? TRIALS : TRIALS_OF_ONE))
    if (refutes(values)) return variables.map(({ name }) => String(values.get(name)!.value));
  return undefined;
}

/** A proof of the statement's negation, for Lean to check: the evaluators can be wrong. */
export function counterexample(statement: string): string | undefined {
  const claim = readClaim(statement);
  const words = wordsIn(claim.signature);
  const isReal = words.has("ℝ") || words.has("Real");
  const hasFractions = isReal || words.has("ℚ") || words.has("Rat");
  const values = hasFractions ? rationalCounterexample(claim) : wholeCounterexample(claim);
  if (values === undefined) return undefined;
  const check = isReal ? NORM_NUM : DECIDE;
  const given = claim.parameters.map((one) => ("name" in one ? ` (${values.shift()!})` : ` ${check}`));
  return `\n  exact fun claim => absurd (@claim${given.join("")}) ${check}`;
}
