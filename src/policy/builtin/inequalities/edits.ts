/** From one inequality to another. A claim is a polynomial that the hypotheses keep from being negative. */
import type { Random } from "../../../core/random.js";
import type { Cone } from "./cone.js";
import { drawLength } from "./hint-prover.js";
import { type Hint, isEquation, polynomialOf } from "./hint.js";
import type { Offer } from "./offer.js";
import { claimOf } from "./points.js";
import { combined, degreeOf, ONE, type Polynomial, substituted, times, variable } from "./polynomial.js";
import { isSign } from "./products.js";
import type { Search } from "./search.js";
import { multiplierOf } from "./traits.js";

export interface Source {
  search: Search;
  /** The prover's own, for the search. */
  offer: Offer;
  /** Whether the problem is one of several in its statement. */
  isPart: boolean;
  random: Random;
}

export type Edit = (source: Source) => Polynomial | undefined;

/** Conjectures take from hints that are less likely than the prover's, so that they have something to teach. */
const HEAT = 1.5;
const LARGEST_DENOMINATOR = 8;

/** `claim + amount * slack`, with the amount rounded up to a plain fraction. */
function shifted(claim: Polynomial, amount: number, slack: Polynomial): Polynomial | undefined {
  if (!(Math.abs(amount) > 1e-4 && Math.abs(amount) < 1e6)) return undefined;
  const denominators = Array.from({ length: LARGEST_DENOMINATOR }, (_, index) => index + 1);
  const isExact = (denominator: number): boolean =>
    Math.abs(Math.round(amount * denominator) / denominator / amount - 1) < 1e-6;
  const denominator =
    denominators.find(isExact) ?? 2 ** Math.max(0, Math.ceil(Math.log2(8 / Math.abs(amount))));
  const numerator = isExact(denominator) ? Math.round(amount * denominator) : Math.ceil(amount * denominator);
  return combined(denominator, claim, numerator, slack);
}

function orbitSum(cone: Cone, hints: readonly Hint[]): Polynomial {
  const terms = hints.flatMap((hint) => cone.orbitOf(hint)).map(polynomialOf);
  return terms.reduce<Polynomial>((sum, term) => combined(1, sum, 1, term), new Map());
}

/** Of hints that do not use the goal. */
function drawnSum({ offer, random }: Source, count: number, temperature = HEAT): Polynomial | undefined {
  const { cone } = offer;
  const hints = offer
    .draw(count, temperature, random)
    .filter(({ factors }) => !factors.includes(cone.problem.denial!));
  return hints.length > 0 ? orbitSum(cone, hints) : undefined;
}

/** The goal at the degree of the offer. */
function lifted({ search, offer }: Source): Polynomial {
  return times(claimOf(search.problem), multiplierOf(offer.cone));
}

function tightened(
  source: Source,
  claim: Polynomial | undefined,
  part: Polynomial | undefined,
): Polynomial | undefined {
  return claim && part && shifted(claim, -source.search.probes.largestShare(claim, part), part);
}

/** Where the hypotheses are the variables' signs alone, each variable may become any term of its sign. */
function substitution({ search, random }: Source): Polynomial | undefined {
  const { names, hypotheses } = search.problem;
  if (!hypotheses.every((fact) => fact.relation !== "=" && isSign(fact))) return undefined;
  const factor = random.pick([1, 1, 2, 3])!;
  const image = random.pick<(own: Polynomial, next: Polynomial) => Polynomial>([
    (own, next) => combined(1, own, factor, next),
    (own, next) => times(own, next),
    (own) => times(own, own),
    (own) => combined(factor, own, 1, ONE),
  ])!;
  const images = names.map((_, place) => image(variable(place), variable((place + 1) % names.length)));
  const claim = claimOf(search.problem);
  return degreeOf(claim) * degreeOf(images[0]!) <= 8 ? substituted(claim, images) : undefined;
}

/** Of a proved inequality. */
export const HARDER: Record<string, Edit> = {
  tightened: (source) => tightened(source, lifted(source), drawnSum(source, 1, 1)),
  added(source) {
    const sum = drawnSum(source, 1);
    return sum && combined(1, lifted(source), 1, sum);
  },
  exchanged(source) {
    const sum = drawnSum(source, 2);
    return tightened(source, sum && combined(1, lifted(source), 1, sum), drawnSum(source, 1, 1));
  },
  substituted: substitution,
};

/** In hindsight: what one list of hints does prove of the goal, with `share` of the slack that this takes. */
function loosened(source: Source, slack: Polynomial | undefined, share: number): Polynomial | undefined {
  const { offer, random, search } = source;
  const hints = offer.draw(drawLength(random), 1, random);
  const least = slack && offer.cone.leastSlack(hints, lifted(source), times(slack, multiplierOf(offer.cone)));
  return least ? shifted(claimOf(search.problem), share * least, slack) : undefined;
}

/** The products of the variables' signs at the goal's degree, summed. */
function positiveTerms({ search }: Source): Polynomial {
  const cone = search.cone(0);
  const products = cone.base.filter(
    (hint) =>
      !isEquation(hint) && hint.factors.every((fact) => isSign(fact) && fact !== search.problem.denial),
  );
  return orbitSum(cone, products);
}

/** Adding the goal's own positive terms changes only the constant between its sides. */
function largerSide(source: Source): Polynomial {
  const positive = positiveTerms(source);
  return new Map(
    [...claimOf(source.search.problem)].filter(([monomial, size]) => size > 0 && positive.has(monomial)),
  );
}

/** Likely hints of the goal's own degree, which keep its equality cases. */
function likelySum(source: Source): Polynomial | undefined {
  return drawnSum({ ...source, offer: source.search.offer(0, 0) }, 6, 1);
}

/** Of an unproved one. */
export const EASIER: Record<string, Edit> = {
  conjunct: ({ search, isPart }) => (isPart ? claimOf(search.problem) : undefined),
  scaled: (source) => loosened(source, largerSide(source), 1),
  barely_scaled: (source) => loosened(source, largerSide(source), 1 / 4),
  spread: (source) => loosened(source, positiveTerms(source), 1 / 2),
  padded: (source) => loosened(source, likelySum(source), 1 / 2),
  relaxed: (source) =>
    shifted(claimOf(source.search.problem), 2 ** -(1 + source.random.below(6)), largerSide(source)),
};
