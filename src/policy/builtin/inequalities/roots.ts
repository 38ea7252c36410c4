/** Polynomials to square. There are far too many to list, so each attempt gets some at random. */
import type { Random } from "../../../core/random.js";
import type { Cone } from "./cone.js";
import type { Point } from "./points.js";
import {
  addTerm,
  combined,
  degreeOf,
  exponentOf,
  isHomogeneous,
  type Monomial,
  monomialOf,
  MOST_VARIABLES,
  permuted,
  permutedMonomial,
  type Polynomial,
  primitive,
  termsInOrder,
  times,
  valueAt,
  valueOfMonomial,
} from "./polynomial.js";
import type { Probes } from "./probes.js";
import { permutationsOf } from "./symmetry.js";

const LENGTHS = [2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6];
const COEFFICIENTS = [1, 1, 1, 1, 1, 2, 2, 3].flatMap((size) => [size, -size]);
const LARGEST_DENOMINATOR = 12;
const LARGEST_COEFFICIENT = 10_000;
/** No polynomial with small coefficients is 0 there. */
const GENERIC_POINT = [0.8137, 1.3719, 0.5903, 1.1291, 0.7349, 1.5173];

/** The simplest fraction near the value. */
function nearFraction(value: number): [numerator: number, denominator: number] {
  for (let denominator = 1; ; denominator++) {
    const numerator = Math.round(value * denominator);
    if (denominator === LARGEST_DENOMINATOR || Math.abs(numerator - value * denominator) < 0.03)
      return [numerator, denominator];
  }
}

export function isSmall(root: Polynomial): boolean {
  return [...root.values()].every((coefficient) => Math.abs(coefficient) <= LARGEST_COEFFICIENT);
}

/** With a positive first term and no common factor, since a hint's other factors can supply a monomial. */
export function inLowestTerms(root: Polynomial): Polynomial {
  let common = 0;
  for (let place = 0; place < MOST_VARIABLES; place++)
    common += monomialOf(place, Math.min(...[...root.keys()].map((monomial) => exponentOf(monomial, place))));
  const terms = termsInOrder(primitive(root));
  return new Map(
    terms.map(([monomial, coefficient]) => [monomial - common, coefficient * Math.sign(terms[0]![1])]),
  );
}

/** Equal for two polynomials that a symmetry of the problem exchanges. */
export function orbitKey(polynomial: Polynomial, { symmetries }: Cone): string {
  let total = 0;
  for (const { permutation } of symmetries) {
    let value = 0;
    for (const [monomial, coefficient] of polynomial)
      value += coefficient * valueOfMonomial(permutedMonomial(monomial, permutation), GENERIC_POINT);
    total += Math.abs(value) ** 1.5;
  }
  return Math.round(1e6 * Math.log(total)).toString(36);
}

export class RootSampler {
  /** Equality cases, or failing those the tightest points. */
  private readonly anchors: Point[];
  private readonly highest: number;
  private readonly monomials: Monomial[][];
  private readonly permutations: (readonly number[])[];

  /** `known` are the roots of earlier proofs, for this kind of problem and for others in as many variables. */
  constructor(
    private readonly cone: Cone,
    { points, ends: [inner, outer] }: Probes,
    private readonly known: Record<"own" | "others", readonly Polynomial[]>,
    private readonly random: Random,
  ) {
    const ones = cone.problem.names.map(() => 1);
    const tight = points.slice(0, Math.max(outer, 3));
    const least = (point: Point): number =>
      cone.isGraded ? Math.min(...point.map((x) => Math.abs(x) || Infinity)) : 1;
    this.anchors = [
      ...(inner > 0 ? [...tight, ...tight.map((_, index) => points[index % inner]!)] : tight),
      ones,
    ].map((point) => point.map((x) => x / least(point)));
    this.highest = cone.degree >> 1;
    this.monomials = Array.from({ length: this.highest + 1 }, (_, degree) => cone.monomials(degree));
    this.permutations = permutationsOf(ones.length);
  }

  /** The statement's subterms, the kind's known roots, and `count` draws, by their orbits. */
  draw(count: number): Map<string, Polynomial> {
    const roots = new Map<string, Polynomial>();
    const drawn = Array.from({ length: this.highest > 0 ? count : 0 }, () => this.next());
    for (const given of [...this.cone.problem.subterms, ...this.known.own, ...drawn]) {
      if (given.size < 2) continue;
      const root = inLowestTerms(given);
      if (degreeOf(root) > this.highest || (this.cone.isGraded && !isHomogeneous(root))) continue;
      if (!isSmall(root)) continue;
      const key = orbitKey(root, this.cone);
      if (!roots.has(key)) roots.set(key, root);
    }
    return roots;
  }

  private next(): Polynomial {
    const { random, known, highest } = this;
    const degree = 1 + random.below(highest);
    const kind = random.next();
    const { subterms } = this.cone.problem;
    if (kind < 0.1 && known.others.length > 0)
      return permuted(random.pick(known.others)!, random.pick(this.permutations)!);
    if (kind < 0.3 && known.own.length > 0) {
      const [root, other] = [random.pick(known.own)!, random.pick(known.own)!];
      if (kind < 0.2)
        return combined(
          random.pick([1, 1, 2])!,
          root,
          random.pick([1, -1]),
          permuted(other, random.pick(this.permutations)!),
        );
      return this.anchored(combined(1, root, 1, this.form(Math.min(highest, degreeOf(root)), 1)));
    }
    if (kind < 0.4 && subterms.length > 0) {
      const [first, second] = [random.pick(subterms)!, random.pick(subterms)!];
      if (kind < 0.33) return times(first, kind < 0.32 ? second : this.anchored(this.form(1)));
      if (kind < 0.36) return combined(1, first, random.pick(COEFFICIENTS), second);
      return this.anchored(combined(1, first, 1, this.form(Math.min(highest, degreeOf(first)), 1)));
    }
    if (kind < 0.6 && degree > 1) {
      const part = 1 + random.below(degree - 1);
      return times(
        this.anchored(this.form(part)),
        kind < 0.5 ? this.form(degree - part) : this.anchored(this.form(degree - part)),
      );
    }
    return kind < 0.7 ? this.form(degree) : this.anchored(this.form(degree));
  }

  private form(degree: number, length = this.random.pick(LENGTHS)!): Polynomial {
    const form = new Map<Monomial, number>();
    for (let term = 0; term < length; term++)
      form.set(this.random.pick(this.monomials[degree]!)!, this.random.pick(COEFFICIENTS)!);
    return form;
  }

  /** With one coefficient changed, so that it is 0 at an equality case. */
  private anchored(form: Polynomial): Polynomial {
    const anchor = this.random.pick(this.anchors)!;
    const monomial = this.random.pick(
      [...form.keys()].filter((one) => Math.abs(valueOfMonomial(one, anchor)) > 1e-6),
    );
    if (monomial === undefined) return form;
    const [numerator, denominator] = nearFraction(valueAt(form, anchor) / valueOfMonomial(monomial, anchor));
    const root = new Map(combined(denominator, form));
    addTerm(root, monomial, -numerator);
    return root;
  }
}
