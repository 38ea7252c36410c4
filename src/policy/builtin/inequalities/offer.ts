/** The hints on offer in one cone: roots from a pool, and for each the products of facts that fit beside its square. */
import { Random } from "../../../core/random.js";
import { drawIndex, softmax } from "../log-linear.js";
import type { Cone } from "./cone.js";
import type { HintModel } from "./hint-model.js";
import type { Hint } from "./hint.js";
import { degreeOf, ONE, type Polynomial } from "./polynomial.js";
import type { Probes } from "./probes.js";
import { isSimple, type Product } from "./products.js";
import { RootSampler } from "./roots.js";
import type { Traits } from "./scorer.js";
import { HintTraits, kindOf } from "./traits.js";

const ROOT_DRAWS = 400;
const COMMON_LENGTH = 16;
const MOST_PRODUCTS_FOR_A_ROOT = 40;

export interface RootOption {
  root: Polynomial;
  traits: Traits;
  withProduct: (product: Product) => Traits;
}

export class Offer {
  readonly traits: HintTraits;
  readonly roots = new Map<string, RootOption>();
  private readonly byDegree = new Map<number, Product[]>();
  private options?: { option: RootOption; score: number; products?: { hints: Hint[]; scores: number[] } }[];
  private common?: [Hint[] | undefined];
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
    const others = [...model.known].flatMap(([other, roots]) =>
      parseInt(other) === parseInt(kind) ? roots : [],
    );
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

  /** Lists that are enough get one and the same certificate where they can, so that Lean has few proofs to check. */
  certificate(hints: readonly Hint[]): Hint[] | undefined {
    const own = this.cone.certificate(hints);
    if (own === undefined) return undefined;
    this.common ??= [this.cone.certificate(this.draw(COMMON_LENGTH, 1, new Random("common")))];
    return this.common[0] ?? own;
  }

  /** Up to `count` different hints. */
  draw(count: number, temperature: number, random: Random): Hint[] {
    const { model } = this;
    this.options ??= [...this.roots.values()].map((option) => ({
      option,
      score: model.roots.score(option.traits),
    }));
    if (!this.chances.has(temperature))
      this.chances.set(
        temperature,
        softmax(
          this.options.map(({ score }) => score),
          temperature,
        ),
      );
    const hints = new Set<Hint>();
    for (let tries = 0; this.options.length > 0 && hints.size < count && tries < 3 * count; tries++) {
      const drawn = this.options[drawIndex(this.chances.get(temperature)!, random)]!;
      const { root, withProduct } = drawn.option;
      const products = this.productsFor(root);
      drawn.products ??= {
        hints: products.map(({ factors }) => ({ factors, root: root === ONE ? undefined : root })),
        scores:
          products.length > 1 ? products.map((product) => model.products.score(withProduct(product))) : [0],
      };
      hints.add(drawn.products.hints[drawIndex(softmax(drawn.products.scores, temperature), random)]!);
    }
    return [...hints];
  }
}
