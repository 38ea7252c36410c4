/** The hints in the proof of an offered theorem, as hints for a problem in as many variables that has their facts. */
import type { Helper } from "../../../core/theorem.js";
import { readGoal } from "../syntax/goal.js";
import type { Fact, Problem } from "./facts.js";
import { type Hint, hintsIn, polynomialOf } from "./hint.js";
import { degreeOfMonomial, keyOf, primitive } from "./polynomial.js";
import { problemsOf } from "./problem.js";
import { factsOf, isSimple } from "./products.js";
import type { Search } from "./search.js";

export interface Borrowed {
  lift: number;
  hints: Hint[];
}

function keyIn({ denial }: Problem, fact: Fact): string {
  return fact === denial ? "" : keyOf(primitive(fact.polynomial));
}

export function borrowedFrom({ theorem }: Helper, search: Search): Borrowed | undefined {
  const { problem } = search;
  const [theirs, ...others] = problemsOf(readGoal(theorem.slice(0, theorem.indexOf(":="))))?.parts ?? [];
  if (theirs?.names.length !== problem.names.length || others.length > 0 || search.lifts.length === 0)
    return undefined;
  const given = hintsIn(theorem, factsOf(theirs), theirs.names)[0] ?? [];
  const lift = search.liftFor(given);
  if (lift === undefined) return undefined;
  const cone = search.cone(lift);
  const ours = new Map(
    cone.facts.filter(({ relation }) => relation !== "=").map((fact) => [keyIn(problem, fact), fact]),
  );
  const hints = given.flatMap(({ factors: theirFactors, root }) => {
    const factors = theirFactors.flatMap((fact) => ours.get(keyIn(theirs, fact)) ?? []);
    const hint = { factors, root };
    const fits = [...polynomialOf(hint).keys()].every((monomial) => cone.fits(degreeOfMonomial(monomial)));
    return fits && factors.length === theirFactors.length && (root || !isSimple(hint)) ? hint : [];
  });
  return hints.length > 0 ? { lift, hints } : undefined;
}
