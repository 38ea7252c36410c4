/** What the scorers see of a hint: how its values and its terms follow the goal's, and its shape. */
import type { Cone } from "./cone.js";
import { polynomialOf } from "./hint.js";
import { claimOf } from "./points.js";
import {
  combined,
  degreeOf,
  exponentOf,
  isHomogeneous,
  type Monomial,
  ONE,
  type Polynomial,
  power,
  primitive,
  times,
} from "./polynomial.js";
import type { Probes } from "./probes.js";
import { isSign, type Product } from "./products.js";
import { inLowestTerms, orbitKey } from "./roots.js";
import type { Traits } from "./scorer.js";

export const MEASURES = 26;

/** From -1 for a millionth or less, to 0 for 1. */
function logarithm(value: number): number {
  return Math.min(0.5, Math.log10(Math.max(value, 0) + 1e-6) / 6);
}

function exponentsOf(monomial: Monomial, variables: number): string {
  return Array.from({ length: variables }, (_, place) => exponentOf(monomial, place))
    .filter((exponent) => exponent > 0)
    .sort()
    .join("");
}

/** The kind of problem: its variables and symmetries, its degree, and the degrees of its hypotheses. */
export function kindOf({ facts, symmetries, isGraded, degree, problem }: Cone): string[] {
  const others = facts.filter((fact) => fact !== problem.denial && !isSign(fact));
  const conditions = new Set(
    others.map(({ relation, polynomial }) => `${relation === "=" ? "=" : "≤"}${degreeOf(polynomial)}`),
  );
  const isSigned = facts.some((fact) => isSign(fact) && degreeOf(fact.polynomial) === 1);
  return [
    `${problem.names.length}v ${symmetries.length}s`,
    `${isGraded ? "graded" : "degree"} ${degree}`,
    `${isSigned ? "+" : "±"}${[...conditions].sort().join("")}`,
  ];
}

/** A positive polynomial that brings a homogeneous goal to the cone's degree, or 1. */
export function multiplierOf(cone: Cone): Polynomial {
  const missing = cone.degree - degreeOf(claimOf(cone.problem));
  const signs = cone.facts.filter(
    (fact) => isSign(fact) && fact.relation !== "=" && fact !== cone.problem.denial,
  );
  const degree = Math.max(1, ...signs.map(({ polynomial }) => degreeOf(polynomial)));
  if (!cone.isGraded || missing % degree !== 0) return ONE;
  const sum = signs.reduce<Polynomial>(
    (all, { polynomial }) => combined(1, all, 1, power(polynomial, degree / degreeOf(polynomial))),
    new Map(),
  );
  return isHomogeneous(sum) && sum.size > 0 ? power(sum, missing / degree) : ONE;
}

export class HintTraits {
  private readonly kind: string;
  private readonly family: string;
  private readonly goal: Polynomial;
  private readonly goalSize: number;
  private readonly subterms: Set<string>;
  private readonly ofProblem: number[];
  private readonly shapes = new Map<Monomial, string>();
  private readonly products = new Map<
    Product,
    { polynomial: Polynomial; values: Float64Array; shape: string }
  >();

  constructor(
    private readonly cone: Cone,
    private readonly probes: Probes,
  ) {
    const kind = kindOf(cone);
    [this.kind, this.family] = [kind.join(" "), kind.slice(1).join(" ")];
    this.goal = times(claimOf(cone.problem), multiplierOf(cone));
    this.goalSize = Math.hypot(...this.goal.values()) || 1;
    const subterms = cone.problem.subterms.filter(({ size }) => size > 1);
    this.subterms = new Set(subterms.map((term) => orbitKey(inLowestTerms(term), cone)));
    this.ofProblem = [
      logarithm(probes.slack),
      Number(cone.isGraded),
      Number(cone.facts.some(({ relation }) => relation === "=")),
      Number(kind[2]!.startsWith("+")),
      cone.degree / 6,
      (cone.degree - degreeOf(claimOf(cone.problem))) / 2,
    ];
  }

  /** Of a root by itself, and a way to get those of its square times a product. */
  of(root: Polynomial = ONE, key = orbitKey(root, this.cone)): [Traits, (product: Product) => Traits] {
    const square = times(root, root);
    const values = this.probes.valuesOf(root).map((value) => value * value);
    const shape = this.shapeOf(root);
    const sizes = [...root.values()].map(Math.abs);
    const own = [
      Number(root === ONE),
      Number(this.subterms.has(key)),
      Math.min(root.size, 9) / 4,
      Math.log2(Math.max(...sizes)) / 3,
      Number([...root.values()].reduce((a, b) => a + b) === 0),
    ];
    const traits = (polynomial: Polynomial, at: Float64Array, others: number, tags: string[]): Traits => ({
      measures: [
        ...this.ofProblem,
        ...own,
        (this.cone.degree - degreeOf(polynomial)) / 4,
        others / 2,
        ...this.byValues(at),
        ...this.byTerms(polynomial),
      ],
      tags,
    });
    const alone = traits(square, values, 0, [shape, `${shape} in ${this.family}`, `${key} in ${this.kind}`]);
    const withProduct = (product: Product): Traits => {
      const factor = this.productOf(product);
      const whole = times(square, factor.polynomial);
      const tags = [
        factor.shape,
        `${shape} by ${factor.shape}`,
        `${orbitKey(whole, this.cone)} in ${this.kind}`,
      ];
      const others = product.factors.filter((fact) => !isSign(fact)).length;
      return traits(
        whole,
        values.map((value, place) => value * factor.values[place]!),
        others,
        tags,
      );
    };
    return [alone, withProduct];
  }

  private productOf(product: Product): { polynomial: Polynomial; values: Float64Array; shape: string } {
    let known = this.products.get(product);
    if (known === undefined) {
      const polynomial = polynomialOf(product);
      const signs = polynomialOf({ factors: product.factors.filter(isSign) });
      const others = product.factors
        .filter((fact) => !isSign(fact))
        .map((fact) => (fact === this.cone.problem.denial ? "goal" : `fact ${degreeOf(fact.polynomial)}`));
      const shape = [this.shapeOf(primitive(signs)), ...others].join(", ");
      this.products.set(
        product,
        (known = { polynomial, values: this.probes.valuesOf(polynomial).map(Math.abs), shape }),
      );
    }
    return known;
  }

  /** The coefficients and exponents, whichever variables they belong to. */
  private shapeOf(polynomial: Polynomial): string {
    const terms = [...polynomial].map(([monomial, coefficient]): [string, number] => {
      if (!this.shapes.has(monomial))
        this.shapes.set(monomial, exponentsOf(monomial, this.cone.problem.names.length));
      return [this.shapes.get(monomial)!, coefficient];
    });
    const texts = [1, -1].map((sign) =>
      terms
        .map(([shape, coefficient]) => `${sign * coefficient}^${shape}`)
        .sort()
        .join(" "),
    );
    return texts[0]! > texts[1]! ? texts[0]! : texts[1]!;
  }

  /** A hint of use is 0 where the goal is, and small where the goal is small. */
  private byValues(values: Float64Array): number[] {
    const { claim, ends } = this.probes;
    const [inner, outer, low] = ends;
    let [total, lowTotal, innerMost, outerMost, vanishing, excess, product, own, goal] = [
      0, 0, 0, 0, 0, 0, 0, 0, 0,
    ];
    for (let place = outer; place < values.length; place++) total += values[place]!;
    const typical = total / (values.length - outer) || 1;
    for (let place = 0; place < values.length; place++) {
      const value = values[place]! / typical;
      if (place < inner) innerMost = Math.max(innerMost, value);
      else if (place < outer) outerMost = Math.max(outerMost, value);
      if (place < outer) {
        vanishing += Number(value < 1e-4) / outer;
        continue;
      }
      if (place < low) lowTotal += value / (low - outer);
      excess = Math.max(excess, value / (Math.abs(claim[place]!) + 1e-9));
      product += value * claim[place]!;
      own += value * value;
      goal += claim[place]! ** 2;
    }
    return [
      inner > 0 ? logarithm(innerMost) : -1,
      outer > inner ? logarithm(outerMost) : -1,
      Number(innerMost < 1e-4),
      outer > 0 ? vanishing : 1,
      Number(outerMost < 1e-4),
      Math.min(2, Math.log10(1 + excess) / 2),
      3 * logarithm(lowTotal),
      product / (Math.sqrt(own * goal) || 1),
    ];
  }

  /** A hint of use has the goal's terms, with their signs. */
  private byTerms(polynomial: Polynomial): number[] {
    let [product, size, present, matched, negative, clashing, highest] = [0, 0, 0, 0, 0, 0, 0];
    for (const [monomial, coefficient] of polynomial) {
      const wanted = this.goal.get(monomial) ?? 0;
      product += coefficient * wanted;
      size += coefficient ** 2;
      present += Number(wanted !== 0) / polynomial.size;
      clashing += Number(coefficient > 0 && wanted <= 0) / polynomial.size;
      if (coefficient < 0) [matched, negative] = [matched + Number(wanted < 0), negative + 1];
      highest = Math.max(highest, Math.sign(coefficient) * wanted);
    }
    return [
      (2 * product) / (Math.sqrt(size) * this.goalSize || 1),
      present,
      matched / (negative || 1),
      2 * clashing,
      (2 * highest) / this.goalSize,
    ];
  }
}
