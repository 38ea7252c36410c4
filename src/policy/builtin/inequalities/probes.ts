/** The points at which hints are compared with a goal: its equality cases, where it is nearly tight, and others. */
import { mean } from "../../../core/format.js";
import type { Problem } from "./facts.js";
import { claimOf, type Point, Region, relativeValue, ROUNDING } from "./points.js";
import { degreeOf, type Monomial, type Polynomial, valueAt, valueOfMonomial } from "./polynomial.js";

const OF_EACH_KIND = 18;
/** A descent ends this near to an equality case. */
const NEARLY_ZERO = 1e-6;

function spread<T>(items: readonly T[], count: number): T[] {
  const step = Math.max(1, items.length / count);
  return Array.from(
    { length: Math.min(count, items.length) },
    (_, index) => items[Math.floor(index * step)]!,
  );
}

export class Probes {
  readonly region: Region;
  /** It meets every hypothesis, and not the goal. */
  readonly counterexample?: Point;
  /** The equality cases at which no hypothesis is tight, then the others, then the low points, then the rest. */
  readonly points: Point[];
  /** Where each of the first three kinds ends. */
  readonly ends: [inner: number, outer: number, low: number];
  /** The goal's least relative value. */
  readonly slack: number;
  readonly claim: Float64Array;
  private readonly norms: number[];
  private readonly monomials = new Map<Monomial, number[]>();

  constructor(problem: Problem) {
    const claim = claimOf(problem);
    const region = (this.region = new Region(problem));
    const height = (point: Point): number => relativeValue(claim, point);
    const ranked = [...region.points, ...region.minima(height)]
      .map((point) => ({ point, value: height(point) }))
      .sort((a, b) => Math.max(a.value, NEARLY_ZERO) - Math.max(b.value, NEARLY_ZERO));
    const isInside = (point: Point, relations: string): boolean =>
      problem.hypotheses.every(
        ({ relation, polynomial }) =>
          !relations.includes(relation) || relativeValue(polynomial, point) > ROUNDING,
      );
    // Newton's method ends further from a double root than rounding would.
    const margin = problem.hypotheses.some(({ relation }) => relation === "=") ? 1e-4 : ROUNDING;
    this.counterexample = ranked.find(({ point, value }) => value < -margin && isInside(point, "<"))?.point;
    this.slack = Math.max(0, ranked[0]?.value ?? 1);
    const zeros = ranked.filter(({ value }) => value <= NEARLY_ZERO).map(({ point }) => point);
    const others = ranked.slice(zeros.length).map(({ point }) => point);
    const kinds = [
      spread(
        zeros.filter((point) => isInside(point, "<≤")),
        OF_EACH_KIND,
      ),
      spread(
        zeros.filter((point) => !isInside(point, "<≤")),
        OF_EACH_KIND,
      ),
      others.slice(0, OF_EACH_KIND),
      spread(others.slice(OF_EACH_KIND), OF_EACH_KIND),
    ];
    this.points = kinds.flat();
    this.ends = [kinds[0]!.length, kinds.slice(0, 2).flat().length, kinds.slice(0, 3).flat().length];
    this.norms = this.points.map((point) => region.normOf(point));
    this.claim = this.valuesOf(claim);
    const typical = mean([...this.claim.subarray(this.ends[1])]) || 1;
    for (let place = 0; place < this.claim.length; place++) this.claim[place]! /= typical;
  }

  /** At each point, over the point's norm to the polynomial's degree. */
  valuesOf(polynomial: Polynomial): Float64Array {
    const values = new Float64Array(this.points.length);
    for (const [monomial, coefficient] of polynomial) {
      let known = this.monomials.get(monomial);
      if (!known)
        this.monomials.set(monomial, (known = this.points.map((point) => valueOfMonomial(monomial, point))));
      for (let place = 0; place < values.length; place++) values[place]! += coefficient * known[place]!;
    }
    for (let degree = degreeOf(polynomial); degree > 0; degree--)
      for (let place = 0; place < values.length; place++) values[place]! /= this.norms[place]!;
    return values;
  }

  /** The largest multiple of `part` that seems to stay under `whole`. */
  largestShare(whole: Polynomial, part: Polynomial): number {
    const ratio = (point: Point): number =>
      relativeValue(part, point) > NEARLY_ZERO ? valueAt(whole, point) / valueAt(part, point) : Infinity;
    return Math.min(...this.region.minima(ratio).map(ratio));
  }
}
