/** Reads a statement as problems, one for each part of its goal. */
import { type Expression, headOf, namesIn, subexpressions } from "../syntax/expression.js";
import { type Goal, termsOf } from "../syntax/goal.js";
import { Denominators } from "./denominators.js";
import type { Comparison, Problem } from "./facts.js";
import { fractionOf, NotAFraction, sumOf } from "./fraction.js";
import { MOST_VARIABLES } from "./polynomial.js";

/** A conjunction has a problem for each part. */
export interface Problems {
  parts: Problem[];
  /** The patterns of `refine` that split the goal into the parts. */
  split: string;
  /** Whether every hypothesis on the variables became a fact. */
  isWhole: boolean;
}

type Sides = Pick<Comparison, "relation" | "smaller" | "larger">;

const INTERVALS = new Map(
  Object.entries({ "Set.Icc": "≤≤", "Set.Ico": "≤<", "Set.Ioc": "<≤", "Set.Ioo": "<<" }),
);

function sidesOf({ operator, operands: [left, right] }: Expression): Sides | undefined {
  if (operator === "<" || operator === "≤") return { relation: operator, smaller: left!, larger: right! };
  const relation = operator === ">" ? "<" : operator === "≥" ? "≤" : operator === "=" ? "=" : undefined;
  return relation && { relation, smaller: right!, larger: left! };
}

/** The two halves of a conjunction, or of membership in an interval. */
function halvesOf(type: Expression): Expression[] | undefined {
  if (type.operator === "∧") return type.operands;
  const [member, set] = type.operands;
  const relations = type.operator === "∈" && set!.operands.length === 3 && INTERVALS.get(headOf(set!));
  if (!relations) return undefined;
  return [
    { ...type, operator: relations[0]!, operands: [set!.operands[1]!, member!] },
    { ...type, operator: relations[1]!, operands: [member!, set!.operands[2]!] },
  ];
}

/** The parts of a proposition, and the pattern that takes it apart under these names. */
function takenApart(
  type: Expression,
  nameOf: () => string,
): { pattern: string; parts: [string, Expression][] } {
  const halves = halvesOf(type)?.map((half) => takenApart(half, nameOf));
  if (halves === undefined) {
    const name = nameOf();
    return { pattern: name, parts: [[name, type]] };
  }
  const [first, second] = halves.map(({ pattern }) => pattern);
  return {
    pattern: `⟨${first}, ${second!.replace(/^⟨(.*)⟩$/, "$1")}⟩`,
    parts: halves.flatMap(({ parts }) => parts),
  };
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NotAFraction) return undefined;
    throw error;
  }
}

class Reader {
  private readonly taken: Set<string>;

  constructor(
    private readonly goal: Goal,
    private readonly names: string[],
    private readonly sort: string,
  ) {
    this.taken = new Set([...goal.variables, ...goal.hypotheses].map(({ name }) => name));
  }

  read(): Problems | undefined {
    const { goal, names, sort } = this;
    const stated = this.hypotheses();
    const comparisons = stated.filter((one) => one !== undefined);
    const denominators = new Denominators(comparisons, names, sort, this.fresh);
    const hypotheses = comparisons.flatMap((one) => denominators.cleared(one) ?? []);
    const isWhole = hypotheses.length === stated.length;
    const subterms = termsOf(goal).flatMap((term) => {
      const fraction = ["+", "-"].includes(term.operator) && orNothing(() => fractionOf(term, names));
      return fraction && fraction.denominators.size === 0 ? [fraction.numerator] : [];
    });
    const shared = { names, sort, hypotheses, subterms };
    if (goal.conclusion.operator === "False") return { parts: [shared], split: "?_", isWhole };
    const { pattern: split, parts: claims } = takenApart(goal.conclusion, () => "?_");
    const name = this.fresh("contra");
    const parts: Problem[] = [];
    for (const [, claim] of claims) {
      const sides = sidesOf(claim);
      if (sides === undefined || sides.relation === "=") return undefined;
      const [relation, lemma] =
        sides.relation === "<" ? (["≤", "lt_of_not_ge"] as const) : (["<", "le_of_not_gt"] as const);
      const denied = this.comparison(name, { relation, smaller: sides.larger, larger: sides.smaller }, []);
      const denial = denied && denominators.cleared(denied);
      if (denial === undefined) return undefined;
      parts.push({ ...shared, denial, opening: `refine ${lemma} fun ${name} => ?_` });
    }
    return { parts, split, isWhole };
  }

  private readonly fresh = (stem: string): string => {
    let name = stem;
    for (let index = 1; this.taken.has(name); index++) name = `${stem}${index}`;
    this.taken.add(name);
    return name;
  };

  /** `undefined` for each part of a hypothesis that is no comparison of fractions. */
  private hypotheses(): (Comparison | undefined)[] {
    const { hypotheses } = this.goal;
    return hypotheses.flatMap(({ name, type }, place) => {
      // `_`, and a name that a later hypothesis hides, cannot be written.
      if (name === "_" || hypotheses.findLastIndex((other) => other.name === name) > place) return undefined;
      const isSplit = halvesOf(type) !== undefined;
      let count = 0;
      const { pattern, parts } = takenApart(type, () => (isSplit ? this.fresh(`${name}_${++count}`) : name));
      return parts.map(([part, proposition]) => {
        const sides = sidesOf(proposition);
        return sides && this.comparison(part, sides, isSplit ? [`obtain ${pattern} := ${name}`] : []);
      });
    });
  }

  private comparison(name: string, sides: Sides, steps: string[]): Comparison | undefined {
    const { smaller, larger } = sides;
    // With no variable Lean reads it over `Nat`, and over `Int` it divides with remainder.
    if (![smaller, larger].flatMap(namesIn).some((one) => this.names.includes(one))) return undefined;
    const operators = [smaller, larger].flatMap((side) =>
      subexpressions(side).map(({ operator }) => operator),
    );
    if (this.sort === "ℤ" && (operators.includes("/") || operators.includes(":"))) return undefined;
    return orNothing(() => {
      const difference = sumOf(fractionOf(larger, this.names), -1, fractionOf(smaller, this.names));
      return { name, ...sides, difference, steps };
    });
  }
}

const SORT_TEXTS = new Map(Object.entries({ real: "ℝ", rat: "ℚ", int: "ℤ" }));

/** Nothing unless the goal is `False` or consists of inequalities, over variables of one ordered ring. */
export function problemsOf(goal: Goal): Problems | undefined {
  const mentioned = new Set(termsOf(goal).map(({ text }) => text));
  const numbers = goal.variables.filter(({ name, sort }) => mentioned.has(name) && SORT_TEXTS.has(sort));
  const names = numbers.filter(({ sort }) => sort === numbers[0]!.sort).map(({ name }) => name);
  if (names.length === 0 || names.length > MOST_VARIABLES || new Set(names).size < names.length)
    return undefined;
  return new Reader(goal, names, SORT_TEXTS.get(numbers[0]!.sort)!).read();
}
