/** Which hints to offer for a problem: how far to raise its degree, then for each hint a root and a product of facts. */
import { z } from "zod";
import { Random } from "../../../core/random.js";
import { drawIndex, type Feature, LogLinear, softmax, weightsSchema } from "../log-linear.js";
import { Cone, isSimple, type Product } from "./cone.js";
import { type Hint, polynomialOf } from "./hint.js";
import { degreeOf, ONE, type Polynomial } from "./polynomial.js";
import { Probes } from "./probes.js";
import type { Problem } from "./problem.js";
import { RootSampler } from "./roots.js";
import { Scorer, scorerSchema, type Traits } from "./scorer.js";
import { HintTraits, kindOf, MEASURES } from "./traits.js";

export const LIFTS = [0, 1, 2];
/** The share of lists that take any lift, so that none dies out. */
const EXPLORATION = 0.2;
const ROOT_DRAWS = 400;
const MOST_PRODUCTS_FOR_A_ROOT = 40;

export const hintStateSchema = z.object({
  lifts: weightsSchema,
  roots: scorerSchema,
  products: scorerSchema,
  /** By the kind of problem, the roots that proofs have used, as pairs of a monomial and a coefficient. */
  known: z.record(z.string(), z.array(z.array(z.tuple([z.int().nonnegative(), z.int()])))),
});

export type HintState = z.infer<typeof hintStateSchema>;

export class HintModel {
  readonly lifts: LogLinear;
  readonly roots: Scorer;
  readonly products: Scorer;
  readonly known: Map<string, Polynomial[]>;

  constructor(state?: HintState) {
    this.lifts = new LogLinear(LIFTS.length, state?.lifts ?? {});
    this.roots = new Scorer(MEASURES, state?.roots);
    this.products = new Scorer(MEASURES, state?.products);
    this.known = new Map(
      Object.entries(state?.known ?? {}).map(([kind, roots]) => [kind, roots.map((root) => new Map(root))]),
    );
  }

  save(): HintState {
    const known = Object.fromEntries([...this.known].map(([kind, roots]) => [kind, roots.map((root) => [...root])]));
    return { lifts: this.lifts.save(), roots: this.roots.save(), products: this.products.save(), known };
  }
}

export interface RootOption {
  root: Polynomial;
  traits: Traits;
  withProduct: (product: Product) => Traits;
}

/** The hints on offer in one cone. */
export class Offer {
  readonly traits: HintTraits;
  readonly roots = new Map<string, RootOption>();
  private readonly byDegree = new Map<number, Product[]>();
  private options?: { option: RootOption; score: number; products?: { hints: Hint[]; scores: number[] } }[];
  private readonly chances = new Map<number, number[]>();

  constructor(
    private readonly model: HintModel,
    readonly cone: Cone,
    probes: Probes,
    private readonly random: Random,
    draws = ROOT_DRAWS,
  ) {
    this.traits = new HintTraits(cone, probes);
    const kind = kindOf(cone).join(" ");
    const others = [...model.known].flatMap(([other, roots]) => (parseInt(other) === parseInt(kind) ? roots : []));
    const sampler = new RootSampler(cone, probes, { own: model.known.get(kind) ?? [], others }, random);
    for (const [key, root] of [["", ONE] as const, ...sampler.draw(draws)])
      if (this.productsFor(root).length > 0) this.add(key, root);
  }

  add(key: string, root: Polynomial): RootOption {
    if (!this.roots.has(key)) {
      const [traits, withProduct] = this.traits.of(root, key);
      this.roots.set(key, { root, traits, withProduct });
    }
    return this.roots.get(key)!;
  }

  /** Those that fill the cone's degree beside the root's square. */
  productsFor(root: Polynomial): Product[] {
    const degree = 2 * degreeOf(root);
    if (!this.byDegree.has(degree)) {
      const fitting = this.cone.products.filter(
        (product) => this.cone.fits(product.degree + degree) && (degree > 0 || !isSimple(product)),
      );
      const most = (degree > 0 ? 1 : 5) * MOST_PRODUCTS_FOR_A_ROOT;
      // The simplest come first in the cone.
      const rest = this.random.shuffled(fitting.slice(most / 2));
      this.byDegree.set(degree, [...fitting.slice(0, most / 2), ...rest.slice(0, most / 2)]);
    }
    return this.byDegree.get(degree)!;
  }

  /** Up to `count` different hints. */
  draw(count: number, temperature: number, random: Random): Hint[] {
    const { model } = this;
    this.options ??= [...this.roots.values()].map((option) => ({ option, score: model.roots.score(option.traits) }));
    if (!this.chances.has(temperature))
      this.chances.set(temperature, softmax(this.options.map(({ score }) => score), temperature));
    const hints = new Set<Hint>();
    for (let tries = 0; this.options.length > 0 && hints.size < count && tries < 3 * count; tries++) {
      const drawn = this.options[drawIndex(this.chances.get(temperature)!, random)]!;
      const { root, withProduct } = drawn.option;
      const products = this.productsFor(root);
      drawn.products ??= {
        hints: products.map(({ factors }) => ({ factors, root: root === ONE ? undefined : root })),
        scores: products.length > 1 ? products.map((product) => model.products.score(withProduct(product))) : [0],
      };
      hints.add(drawn.products.hints[drawIndex(softmax(drawn.products.scores, temperature), random)]!);
    }
    return [...hints];
  }
}

/** A problem with its cones. What takes time is made on first use. */
export class Search {
  readonly probes: Probes;
  readonly lifts: number[];
  private readonly cones: (Cone | undefined)[] = [];
  private readonly offers = new Map<string, Offer>();

  constructor(
    private readonly model: HintModel,
    readonly problem: Problem,
  ) {
    this.probes = new Probes(problem);
    this.lifts = LIFTS.filter((lift) => Cone.isWithinReach(problem, lift));
  }

  cone(lift: number): Cone {
    return (this.cones[lift] ??= Cone.of(this.problem, lift)!);
  }

  features(): Feature[] {
    const [inner, outer] = this.probes.ends;
    const kind = [...kindOf(this.cone(0)), `tight ${Number(inner > 0)}${Number(outer > inner)}`];
    return ["always", ...kind, kind.slice(1, 3).join(" "), kind.slice(2).join(" "), kind.join(" ")].map((name) => [name, 1]);
  }

  /** The least that has room for these hints, if it is within reach. */
  liftFor(hints: readonly Hint[]): number | undefined {
    const degree = Math.max(0, ...hints.map((hint) => degreeOf(polynomialOf(hint))));
    return this.lifts.find((lift) => this.cone(0).degree + lift >= degree);
  }

  /** Samples with one `poolSeed` choose among the same roots. */
  drawOffer(poolSeed: number, random: Random): Offer {
    const { model, lifts } = this;
    const chances = softmax(model.lifts.scores(this.features(), lifts));
    const lift = lifts[drawIndex(chances.map((chance) => (1 - EXPLORATION) * chance + EXPLORATION / lifts.length), random)]!;
    return this.offer(poolSeed, lift);
  }

  offer(poolSeed: number, lift: number): Offer {
    const key = `${poolSeed} ${lift}`;
    if (!this.offers.has(key))
      this.offers.set(key, new Offer(this.model, this.cone(lift), this.probes, new Random("roots", key)));
    return this.offers.get(key)!;
  }
}
