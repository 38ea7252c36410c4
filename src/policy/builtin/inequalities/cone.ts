/** The hints of a problem up to one degree, and whether a list of them contradicts itself, as `linarith` will ask. */
import type { Fact, Problem } from "./facts.js";
import { type Hint, isEquation, isStrict, linarithCall, polynomialOf } from "./hint.js";
import {
  combined,
  degreeOf,
  isHomogeneous,
  keyOf,
  type Monomial,
  monomialsOfDegree,
  monomialsUpTo,
  permuted,
  permutedMonomial,
  type Polynomial,
} from "./polynomial.js";
import { factsOf, isSimple, type Product, productsOf } from "./products.js";
import { cheapestCombination, type Column } from "./simplex.js";
import { type Symmetry, symmetriesOf } from "./symmetry.js";

/** These bound the time of one linear program, and Lean's for its hints. */
const HIGHEST_DEGREE = 12;
const MOST_MONOMIALS = 300;
const MOST_ORBITS = 90;
const MOST_PRODUCTS = 600;

function shapeOf(
  problem: Problem,
  lift: number,
): Pick<Cone, "degree" | "isGraded" | "facts" | "symmetries"> | undefined {
  const { names, hypotheses, denial } = problem;
  const facts = factsOf(problem);
  const isGraded = facts.every(({ polynomial }) => isHomogeneous(polynomial));
  const own = [...(isGraded && denial ? [] : hypotheses), ...(denial ? [denial] : [])];
  const degree = lift + Math.max(0, ...own.map(({ polynomial }) => degreeOf(polynomial)));
  let size = 1;
  for (let place = 1; place <= names.length - Number(isGraded); place++) size *= (degree + place) / place;
  if (degree > HIGHEST_DEGREE || size > MOST_MONOMIALS) return undefined;
  const symmetries = symmetriesOf(facts, names.length);
  return size / symmetries.length > MOST_ORBITS ? undefined : { degree, isGraded, facts, symmetries };
}

export class Cone {
  readonly facts: Fact[];
  readonly symmetries: Symmetry[];
  readonly products: Product[];
  /** With each list: what has no square and at most one fact beside the signs, and the equations' multiples. */
  readonly base: Hint[];
  private readonly orbitRows = new Map<Monomial, number>();
  private readonly orbits: number;
  private readonly baseColumns: [Hint, Column][];
  private readonly columns = new WeakMap<Hint, Column>();
  private readonly spelled = new Map<string, Hint[] | undefined>();

  /** `lift` raises the degree over the problem's own. Nothing if that makes it too large. */
  static of(problem: Problem, lift: number): Cone | undefined {
    const shape = shapeOf(problem, lift);
    return shape && new Cone(problem, shape.degree, shape.isGraded, shape.facts, shape.symmetries);
  }

  static isWithinReach(problem: Problem, lift: number): boolean {
    return shapeOf(problem, lift) !== undefined;
  }

  private constructor(
    readonly problem: Problem,
    readonly degree: number,
    /** Whether every fact is homogeneous, so that only hints of exactly the degree are of use. */
    readonly isGraded: boolean,
    facts: Fact[],
    symmetries: Symmetry[],
  ) {
    [this.facts, this.symmetries] = [facts, symmetries];
    let orbits = 0;
    for (const monomial of this.monomials(degree)) {
      if (this.orbitRows.has(monomial)) continue;
      for (const { permutation } of symmetries)
        this.orbitRows.set(permutedMonomial(monomial, permutation), orbits);
      orbits++;
    }
    this.orbits = orbits;
    const all = productsOf(facts, degree, problem.denial);
    this.products = all
      .filter((product) => product.degree <= degree - 2 || !isSimple(product))
      .slice(0, MOST_PRODUCTS);
    const multiples = facts
      .filter(({ relation, polynomial }) => relation === "=" && degreeOf(polynomial) <= degree)
      .flatMap((fact) =>
        this.monomials(degree - degreeOf(fact.polynomial)).map((monomial) => ({
          factors: [fact],
          root: monomial === 0 ? undefined : new Map([[monomial, 1]]),
        })),
      );
    const simple = all.filter((product) => isSimple(product) && this.fits(product.degree));
    const distinct = new Map<string, [Hint, Column]>();
    for (const hint of [...simple, ...multiples]) {
      const column = this.columnOf(hint);
      distinct.set(`${isEquation(hint)} ${column.entries.join()}`, [hint, column]);
    }
    this.base = [...distinct.values()].map(([hint]) => hint);
    this.baseColumns = [...distinct.values()].flatMap(([hint, column]) => bothWays(hint, column));
  }

  monomials(degree: number): Monomial[] {
    return (this.isGraded ? monomialsOfDegree : monomialsUpTo)(this.problem.names.length, degree);
  }

  fits(degree: number): boolean {
    return this.isGraded ? degree === this.degree : degree <= this.degree;
  }

  /** The products of two facts, and the squares of sums and differences of two variables or of one and 1. */
  simplestHints(): Hint[] {
    const monomials = this.fits(2) ? this.monomials(1) : [];
    const roots = monomials.flatMap((first, place) =>
      monomials.slice(0, place).flatMap((second) =>
        [1, -1].map(
          (sign) =>
            new Map([
              [first, 1],
              [second, sign],
            ]),
        ),
      ),
    );
    const pairs = this.products.filter(({ factors, degree }) => factors.length === 2 && this.fits(degree));
    return [...pairs, ...roots.map((root) => ({ factors: [], root }))];
  }

  /** The hint and its images, each once. */
  orbitOf(hint: Hint): Hint[] {
    const images = this.symmetries.map(({ permutation, images }): Hint => ({
      factors: hint.factors
        .map((fact) => images.get(fact)!)
        .sort((a, b) => this.facts.indexOf(a) - this.facts.indexOf(b)),
      root: hint.root && permuted(hint.root, permutation),
    }));
    return [...new Map(images.map((image) => [keyOf(polynomialOf(image)), image])).values()];
  }

  /** The few of these hints, their images and the base that `linarith` needs to refute the facts, if it can. */
  certificate(hints: readonly Hint[]): Hint[] | undefined {
    const offered = [
      ...this.baseColumns,
      ...hints.map((hint): [Hint, Column] => [hint, this.columnOf(hint)]),
    ];
    const used = contradiction(offered, this.orbits);
    if (used === undefined || this.symmetries.length === 1) return used;
    // In one order, so that the result does not depend on which sample asked first.
    const named = used
      .map((hint) => [linarithCall([hint], this.problem.names), hint] as const)
      .sort(([a], [b]) => Number(a > b) - Number(a < b));
    const key = named.map(([text]) => text).join();
    if (!this.spelled.has(key)) {
      const rows = new Map([...this.orbitRows.keys()].map((monomial, row) => [monomial, row]));
      const members = named.flatMap(([, hint]) => this.orbitOf(hint));
      const columns = members.flatMap((hint) => bothWays(hint, columnIn(hint, rows, rows.size)));
      this.spelled.set(key, contradiction(columns, rows.size));
    }
    return this.spelled.get(key);
  }

  /** The least `t` for which these hints and the base add up to `claim + t * slack`, both symmetric. */
  leastSlack(hints: readonly Hint[], claim: Polynomial, slack: Polynomial): number | undefined {
    const [target, entries] = [claim, combined(-1, slack)].map((one) =>
      entriesOf(one, this.orbitRows, this.orbits),
    );
    const columns = [...this.baseColumns, ...hints.map((hint): [Hint, Column] => [hint, this.columnOf(hint)])]
      .filter(([{ factors }]) => !factors.includes(this.problem.denial!))
      .map(([, column]) => ({ entries: column.entries.subarray(0, -1), cost: 0 }));
    return cheapestCombination(
      [{ entries: entries!.subarray(0, -1), cost: 1 }, ...columns],
      target!.subarray(0, -1),
    )?.[0];
  }

  private columnOf(hint: Hint): Column {
    let column = this.columns.get(hint);
    if (column === undefined) this.columns.set(hint, (column = columnIn(hint, this.orbitRows, this.orbits)));
    return column;
  }
}

/** With a last row to spare. */
function entriesOf(
  polynomial: Polynomial,
  rows: ReadonlyMap<Monomial, number>,
  height: number,
): Float64Array {
  const entries = new Float64Array(height + 1);
  for (const [monomial, coefficient] of polynomial) entries[rows.get(monomial)!]! += coefficient;
  return entries;
}

/** The last row counts the strict hints. Simple hints are cheap, so that samples agree and Lean checks few proofs. */
function columnIn(hint: Hint, rows: ReadonlyMap<Monomial, number>, height: number): Column {
  const polynomial = polynomialOf(hint);
  const entries = entriesOf(polynomial, rows, height);
  const scale = Math.max(1, ...[...polynomial.values()].map(Math.abs));
  entries[height] = isStrict(hint) ? scale : 0;
  return { entries, cost: scale * (polynomial.size + hint.factors.length) ** 2 };
}

/** An equation may be subtracted too. */
function bothWays(hint: Hint, column: Column): [Hint, Column][] {
  const negated = (): Column => ({ ...column, entries: column.entries.map((entry) => -entry) });
  return isEquation(hint)
    ? [
        [hint, column],
        [hint, negated()],
      ]
    : [[hint, column]];
}

/** Hints that add up to 0, though one of them is positive. */
function contradiction(offered: readonly [Hint, Column][], height: number): Hint[] | undefined {
  const target = new Float64Array(height + 1).fill(1, height);
  const weights = cheapestCombination(
    offered.map(([, column]) => column),
    target,
  );
  return weights && offered.filter((_, index) => weights[index]! > 0).map(([hint]) => hint);
}
