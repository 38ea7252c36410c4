/** The edits that turn a seed into a conjecture. */
import type { Random } from "../../../core/random.js";
import { type Span, tokenize } from "../../../lean/tokens.js";
import { asOperand, type Expression, namesIn, ORDERS, RELATIONS } from "../syntax/expression.js";
import { type Goal, numbersOf } from "../syntax/goal.js";
import { freshVariable, nodesOf, type NumeralRole, numeralsOf, rewritten, seemsTrue } from "./draft.js";

export interface EditInput {
  goal: Goal;
  lemma: Goal;
  random: Random;
}

/** Gives nothing where it does not apply, or where it found no variant that seems true. */
type Edit = (input: EditInput) => Goal | undefined;

const REPAIRS_TRIED = 24;
const FRONT: Span = { start: 0, end: 0 };

function ifTrue(goal: Goal): Goal | undefined {
  return seemsTrue(goal) === true ? goal : undefined;
}

/** Moves one numeral of the conclusion, then looks for a value of another that makes the statement true again. */
function shift(role: NumeralRole): Edit {
  return ({ goal, random }) => {
    const numerals = numeralsOf(goal);
    const inConclusion = numerals.filter(({ start }) => start >= goal.conclusion.start);
    const moved = random.pick(inConclusion.filter((numeral) => numeral.role === role));
    if (moved === undefined) return undefined;
    const { value } = moved;
    const next = String(
      random.pick([value + 1n, value + 2n, value + BigInt(3 + random.below(6)), value * 2n]),
    );
    const together = numerals.filter(
      (other) => other === moved || (role === "modulus" && other.role === role && other.value === value),
    );
    const changes = together.map((numeral): [Span, string] => [numeral, next]);
    const shifted = rewritten(goal, changes);
    const verdict = seemsTrue(shifted);
    if (verdict !== false) return verdict && shifted;
    const repaired = random.pick(
      numerals.filter((other) => other.role === "constant" && !together.includes(other)),
    );
    if (repaired === undefined) return undefined;
    const lowest = repaired.value > 8n ? repaired.value - 8n : 0n;
    for (let offset = 0n; offset < REPAIRS_TRIED; offset++) {
      const attempt = ifTrue(rewritten(goal, [...changes, [repaired, String(lowest + offset)]]));
      if (attempt !== undefined) return attempt;
    }
    return undefined;
  };
}

/** Replaces a constant by a whole progression that starts at it. */
const generaliseConstant: Edit = ({ goal, random }) => {
  const numerals = numeralsOf(goal);
  const constant = random.pick(numerals.filter(({ role }) => role !== "modulus"));
  if (constant === undefined) return undefined;
  const name = freshVariable(goal);
  const moduli = numerals.filter(({ role }) => role === "modulus").map(({ value }) => value);
  for (const stride of [1n, 2n, 3n, 4n, 6n, ...moduli.slice(0, 2).flatMap((value) => [value - 1n, value])]) {
    if (stride < 1n) continue;
    const progression = `(${stride === 1n ? "" : `${stride} * `}${name} + ${constant.value})`;
    const attempt = ifTrue(
      rewritten(goal, [
        [FRONT, `(${name} : Nat) `],
        [constant, progression],
      ]),
    );
    if (attempt !== undefined) return attempt;
  }
  return undefined;
};

/** An instance of the seed: as true as it is, but often out of reach of its proof. */
const substitute: Edit = ({ goal, random }) => {
  const variable = random.pick(goal.variables.filter(({ sort }) => ["nat", "int", "list"].includes(sort)));
  if (variable === undefined) return undefined;
  const { name, sort } = variable;
  const nodes = nodesOf(goal);
  const inExponent = nodes.some(
    ({ operator, operands }) => operator === "^" && namesIn(operands[1]!).includes(name),
  );
  const small = 1 + random.below(4);
  const linear = [`${name} + ${small}`, `${small + 1} * ${name}`, `2 * ${name} + ${small}`];
  const forNumber = inExponent ? linear : [...linear, `${name} * ${name}`, `${name} ^ 2 + ${small}`];
  const term = random.pick(sort === "list" ? [`${name} ++ ${name}`, `List.reverse ${name}`] : forNumber)!;
  const bounded = new Set(nodes.flatMap(({ binders = [] }) => binders.map(({ start }) => start)));
  const uses = nodes.filter(({ operator, text }) => operator === "name" && text.split(".")[0] === name);
  // In `∀ n ≥ 2` the name is a binder and a use at once.
  if (uses.some(({ start }) => bounded.has(start))) return undefined;
  return rewritten(
    goal,
    uses.map((use) => [use, `(${term})${use.text.slice(name.length)}`]),
  );
};

/** Drops a hypothesis, or moves the numeral that bounds a variable. */
const weakenHypothesis: Edit = ({ goal, random }) => {
  const hypothesis = random.pick(goal.hypotheses);
  if (hypothesis === undefined) return undefined;
  const binder = goal.binders.find(({ name }) => name === hypothesis.name);
  const dropped = binder && ifTrue(rewritten(goal, [[binder, ""]]));
  const { operator, operands } = hypothesis.type;
  const side = operands.findIndex((operand) => operand.operator === "numeral");
  if (dropped !== undefined || !ORDERS.has(operator) || side < 0) return dropped;
  const isLowerBound = "<≤".includes(operator) === (side === 0);
  const bound = BigInt(operands[side]!.text) + (isLowerBound ? -1n : BigInt(1 + random.below(3)));
  return bound < 0n ? undefined : ifTrue(rewritten(goal, [[operands[side]!, String(bound)]]));
};

/** Does the same to both sides of the conclusion, or adds a multiple to what is divided. */
const extendSides: Edit = ({ goal, random }) => {
  const { operator, operands } = goal.conclusion;
  const name = random.pick(numbersOf(goal))?.name;
  if (name === undefined || !RELATIONS.has(operator) || operator === "≡") return undefined;
  const [left, right] = operands.map(asOperand);
  const factor = random.pick([name, `(${name} + ${1 + random.below(3)})`, String(2 + random.below(3))])!;
  const text =
    operator === "∣"
      ? random.pick([
          `${left} ∣ ${right} * ${factor}`,
          `${left} ∣ ${operands[1]!.text} + ${left} * ${factor}`,
        ])!
      : random.pick([
          `${left} * ${factor} ${operator} ${right} * ${factor}`,
          `${left} + ${factor} ${operator} ${right} + ${factor}`,
        ])!;
  const extended = rewritten(goal, [[goal.conclusion, text]]);
  return seemsTrue(extended) === false ? undefined : extended;
};

/** Adds to the conclusion an instance of the lemma at the seed's own variables. */
const composeWithLemma: Edit = ({ goal, lemma, random }) => {
  if (lemma.variables.length === 0 || goal.conclusion.operator === "False") return undefined;
  const instance = new Map<string, string>();
  for (const { name, sort } of lemma.variables) {
    const own = random.pick(goal.variables.filter((variable) => variable.sort === sort && sort !== "other"));
    if (own === undefined) return undefined;
    instance.set(
      name,
      sort !== "list" && sort !== "function" && random.below(3) === 0 ? `(${own.name} + 1)` : own.name,
    );
  }
  const instantiate = ({ text }: Expression): string =>
    tokenize(text).reduceRight((result, { text: word, start }) => {
      const root = word.split(".")[0]!;
      return result.slice(0, start) + (instance.get(root) ?? root) + result.slice(start + root.length);
    }, text);
  const claim = [
    ...lemma.hypotheses.map(({ type }) => `(${instantiate(type)})`),
    instantiate(lemma.conclusion),
  ];
  return rewritten(goal, [[goal.conclusion, `(${goal.conclusion.text}) ∧ (${claim.join(" → ")})`]]);
};

export const EDITS = {
  "shift constant": shift("constant"),
  "shift modulus": shift("modulus"),
  "shift exponent": shift("exponent"),
  "generalise constant": generaliseConstant,
  substitute,
  "weaken hypothesis": weakenHypothesis,
  "extend sides": extendSides,
  "compose with lemma": composeWithLemma,
} satisfies Record<string, Edit>;

export type EditName = keyof typeof EDITS;
