/** Infers which edit led from a seed to a conjecture. A shard row does not say. */
import { isNumeral, tokenize } from "../../../lean/tokens.js";
import type { Expression } from "../syntax/expression.js";
import type { Goal } from "../syntax/goal.js";
import { numeralsOf } from "./draft.js";
import type { EditName } from "./edits.js";

function skeletonOf({ signature }: Goal): string {
  return tokenize(signature)
    .map(({ text }) => (isNumeral(text) ? "0" : text))
    .join(" ");
}

function explainNumerals(seed: Goal, conjecture: Goal): EditName | undefined {
  const after = numeralsOf(conjecture);
  const moved = numeralsOf(seed).filter(({ value }, place) => value !== after[place]?.value);
  if (moved.length === 0) return undefined;
  if (moved.some(({ role }) => role === "modulus")) return "shift modulus";
  if (moved.some(({ role }) => role === "exponent")) return "shift exponent";
  return seed.conclusion.text === conjecture.conclusion.text ? "weaken hypothesis" : "shift constant";
}

/** Whether `after` is `before` with something else in place of some leaves of this kind. */
function differsAtLeaves(before: Expression, after: Expression | undefined, leaf: string): boolean {
  if (after === undefined) return false;
  if (before.operator === leaf || before.text === after.text) return true;
  // `xs.length` is one name, and `(xs ++ xs).length` an application.
  return (
    before.operator === after.operator &&
    before.operands.length > 0 &&
    before.operands.every((operand, place) => differsAtLeaves(operand, after.operands[place], leaf))
  );
}

/** Nothing if no single edit comes near. */
export function explainEdit(seed: Goal, conjecture: Goal): EditName | undefined {
  if (skeletonOf(seed) === skeletonOf(conjecture)) return explainNumerals(seed, conjecture);
  const [before, after] = [seed.conclusion, conjecture.conclusion];
  if (before.text === after.text && conjecture.hypotheses.length < seed.hypotheses.length)
    return "weaken hypothesis";
  if (after.operator === "∧" && after.operands[0]!.text === before.text) return "compose with lemma";
  const isWider = conjecture.variables.length > seed.variables.length;
  if (isWider) return differsAtLeaves(before, after, "numeral") ? "generalise constant" : undefined;
  if (differsAtLeaves(before, after, "name")) return "substitute";
  const keepsSides = before.operands.every(({ text }, place) => after.operands[place]?.text.includes(text));
  return before.operator === after.operator && keepsSides ? "extend sides" : undefined;
}
