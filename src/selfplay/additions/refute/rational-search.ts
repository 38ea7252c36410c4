/** Looks for fractions at which a statement fails. Floats screen each trial, and exact arithmetic confirms it. */
import { Random } from "../../../core/random.js";
import { isNumeral, tokenize } from "../../../lean/tokens.js";
import { type Compiled, Compiler, Unsupported } from "./compile.js";
import { conjuncts, type Sort } from "../../../policy/builtin/syntax/expression.js";
import { type Field, FLOATS, Overflow, RATIONALS } from "./fields.js";
import type { Claim } from "./claim.js";
import { chooseUnknowns, solve, type Unknown } from "./equations.js";
import { type Fraction, trialValues } from "./trial-values.js";

/** These keep a true statement to a few milliseconds. */
const TRIALS = 2000;
const MOST_CONFIRMATIONS = 12;
const LARGEST_CONSTANT = 1e9;

interface Problem<T> {
  field: Field<T>;
  /** The hypotheses that are equations, each as the difference of its sides. */
  equations: Compiled<T>[];
  isRefutedBy: Compiled<T, boolean>;
}

function compile<T>(field: Field<T>, { parameters, conclusion }: Claim): Problem<T> {
  const scope = new Map<string, { slot: number; sort?: Sort }>();
  const compiler = new Compiler(field, scope);
  const [hypotheses, equations]: [Compiled<T, boolean>[], Compiled<T>[]] = [[], []];
  let slot = 0;
  for (const one of parameters) {
    if ("name" in one) scope.set(one.name, { slot: slot++, sort: one.isTyped ? one.sort : undefined });
    for (const part of "name" in one ? [] : conjuncts(one.hypothesis)) {
      hypotheses.push(compiler.proposition(part));
      if (part.operator === "=") equations.push(compiler.difference(part));
    }
  }
  const concluded = compiler.proposition(conclusion);
  const isRefutedBy: Compiled<T, boolean> = (values) =>
    hypotheses.every((holds) => holds(values)) && !concluded(values);
  return { field, equations, isRefutedBy };
}

/** The values with their unknowns solved for, if they refute the claim. */
function refuting<T>(
  { field, equations, isRefutedBy }: Problem<T>,
  unknowns: readonly Unknown[],
  drawn: readonly Fraction[],
): T[] | "no" | "overflow" {
  try {
    const values = drawn.map((fraction) => field.of(fraction[0], fraction[1]));
    solve(field, equations, unknowns, values);
    return isRefutedBy(values) ? values : "no";
  } catch (error) {
    if (error instanceof Overflow) return "overflow";
    throw error;
  }
}

function search(claim: Claim, sorts: readonly Sort[]): string[] | undefined {
  const [rough, exact] = [compile(FLOATS, claim), compile(RATIONALS, claim)];
  const fractional = sorts.flatMap((sort, slot) => (sort === "rat" || sort === "real" ? slot : []));
  const unknowns = chooseUnknowns(rough.equations, fractional, sorts.length);
  const constants = tokenize(claim.signature)
    .flatMap(({ text }) => (isNumeral(text) ? Number(text) : []))
    .filter((constant) => constant < LARGEST_CONSTANT);
  const random = new Random("counterexample");
  const trials = unknowns.length === sorts.length ? 1 : TRIALS / 4 ** Math.max(0, unknowns.length - 1);
  const confirmed = new Set<string>();
  for (let trial = 0; trial < trials && confirmed.size < MOST_CONFIRMATIONS; trial++) {
    const drawn = trialValues(trial, sorts, constants, random);
    if (refuting(rough, unknowns, drawn) === "no" || confirmed.has(drawn.join())) continue;
    confirmed.add(drawn.join());
    const values = refuting(exact, unknowns, drawn);
    if (Array.isArray(values))
      return values.map(([top, bottom]) => (bottom === 1n ? `${top}` : `${top} / ${bottom}`));
  }
  return undefined;
}

/** A value for each variable, in order, as Lean text. */
export function rationalCounterexample(claim: Claim): string[] | undefined {
  const sorts = claim.parameters.flatMap((one) => ("name" in one ? one.sort : []));
  if (!sorts.every((sort) => ["nat", "int", "rat", "real"].includes(sort))) return undefined;
  try {
    return search(claim, sorts);
  } catch (error) {
    if (error instanceof Unsupported || error instanceof Overflow) return undefined;
    throw error;
  }
}
