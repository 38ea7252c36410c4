/** A problem at points that meet its hypotheses: where the goal is tight, and where it fails. */
import { Random } from "../../../core/random.js";
import type { Problem } from "./facts.js";
import {
  combined,
  degreeOf,
  exponentOf,
  isHomogeneous,
  type Polynomial,
  valueOfMonomial,
} from "./polynomial.js";

export type Point = readonly number[];

/** A polynomial is 0 where it is under this share of its terms' sizes. */
export const ROUNDING = 1e-9;

const GRID_POINTS = 250;
const LOOSE_POINTS = 40;
const DESCENTS = 3;
const HALVINGS = 9;
const NEWTON_STEPS = 25;

/** The value over the sum of the terms' sizes, from -1 to 1. */
export function relativeValue(polynomial: Polynomial, point: Point): number {
  let [value, size] = [0, 0];
  for (const [monomial, coefficient] of polynomial) {
    const term = coefficient * valueOfMonomial(monomial, point);
    value += term;
    size += Math.abs(term);
  }
  return size === 0 ? 0 : value / size;
}

/** The points of the closure of what the hypotheses allow. */
export class Region {
  readonly isGraded: boolean;
  readonly points: Point[];
  private readonly equations: Polynomial[];
  private readonly bounds: Polynomial[];

  constructor(private readonly problem: Problem) {
    const { hypotheses, denial } = problem;
    this.equations = hypotheses
      .filter(({ relation }) => relation === "=")
      .map(({ polynomial }) => polynomial);
    this.bounds = hypotheses.filter(({ relation }) => relation !== "=").map(({ polynomial }) => polynomial);
    this.isGraded = [...hypotheses, ...(denial ? [denial] : [])].every(({ polynomial }) =>
      isHomogeneous(polynomial),
    );
    const found = this.starts().map((start) => this.settled(start));
    this.points = [
      ...new Map(
        found
          .filter((point) => point !== undefined)
          .map((point) => [point.map((x) => x.toFixed(4)).join(), point]),
      ).values(),
    ];
  }

  /** Makes values at far and near points comparable. */
  normOf(point: Point): number {
    return Math.sqrt(point.reduce((total, x) => total + x * x, this.isGraded ? 0 : 1));
  }

  /** The lowest points, each walked downhill. */
  minima(height: (point: Point) => number): Point[] {
    const ranked = this.points
      .map((point) => ({ point, value: height(point) }))
      .sort((a, b) => a.value - b.value);
    const starts = ranked.filter(
      ({ value }, index) => value < Infinity && !(value - (ranked[index - 1]?.value ?? NaN) < ROUNDING),
    );
    return starts.slice(0, DESCENTS).map(({ point }) => this.descend(point, height));
  }

  private descend(start: Point, height: (point: Point) => number): Point {
    let [point, value] = [start, height(start)];
    let step = this.normOf(start) / 4;
    for (let halvings = 0, rounds = 0; halvings < HALVINGS && rounds < 4 * HALVINGS; rounds++) {
      const before = value;
      for (let move = 0; move < 2 * point.length; move++) {
        const next = this.settled(point.with(move >> 1, point[move >> 1]! + (move % 2 ? step : -step)));
        const lower = next ? height(next) : Infinity;
        if (lower < value - 1e-14) [point, value] = [next!, lower];
      }
      if (value === before) [step, halvings] = [step / 2, halvings + 1];
    }
    return point;
  }

  /** A grid of small values and the bounds of variables, and points of all sizes at random. */
  private starts(): Point[] {
    const { names } = this.problem;
    const random = new Random("points");
    const limits = this.bounds
      .filter((bound) => bound.size === 2 && bound.has(0) && degreeOf(bound) === 1)
      .map((bound) => -bound.get(0)! / [...bound].find(([monomial]) => monomial > 0)![1]);
    const mayBeNegative = names.some((_, place) =>
      this.bounds.every(
        (bound) =>
          bound.size > 1 ||
          relativeValue(
            bound,
            names.map((_, other) => (other === place ? -1 : 1)),
          ) > 0,
      ),
    );
    const small = [
      1,
      0,
      2,
      -1,
      ...(this.isGraded ? [] : [1 / 2]),
      3,
      -2,
      4,
      1 / 3,
      -3,
      3 / 2,
      2 / 3,
      -1 / 2,
      5,
      6,
      1 / 4,
    ];
    const values = [...new Set([1, 0, ...limits, ...small])]
      .filter((value) => mayBeNegative || value >= 0)
      .slice(0, Math.max(3, GRID_POINTS ** (1 / names.length)));
    const grid = names.reduce<Point[]>(
      (points) => points.flatMap((point) => values.map((value) => [...point, value])),
      [[]],
    );
    const loose = Array.from({ length: LOOSE_POINTS }, () =>
      names.map(() => (mayBeNegative && random.next() < 0.4 ? -1 : 1) * Math.exp(5 * (random.next() - 0.5))),
    );
    return [...grid, ...loose];
  }

  /** Moved onto the equations by Newton's method on logarithms, which keeps zeros and equal coordinates. */
  private settled(start: Point): Point | undefined {
    let point = start;
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const open = this.equations.filter(
        (equation) => Math.abs(relativeValue(equation, point)) > ROUNDING / 1000,
      );
      if (open.length > 0) point = open.reduce(newtonStep, point);
      else
        return this.normOf(point) > 0 &&
          this.bounds.every((bound) => relativeValue(bound, point) > -ROUNDING / 1000)
          ? point
          : undefined;
      if (!point.every((x) => Math.abs(x) < 1e4 && (x === 0 || Math.abs(x) > 1e-4))) break;
    }
    return undefined;
  }
}

function newtonStep(point: Point, equation: Polynomial): Point {
  const slopes = point.map(() => 0);
  let value = 0;
  for (const [monomial, coefficient] of equation) {
    const term = coefficient * valueOfMonomial(monomial, point);
    value += term;
    for (let place = 0; place < point.length; place++) slopes[place]! += exponentOf(monomial, place) * term;
  }
  const steepness = slopes.reduce((total, slope) => total + slope * slope, 0);
  return point.map(
    (x, place) => x * Math.exp(Math.max(-1, Math.min(1, (-value * slopes[place]!) / steepness))),
  );
}

/** The goal as a polynomial that is never negative. */
export function claimOf({ denial }: Problem): Polynomial {
  return combined(-1, denial?.polynomial ?? new Map());
}
