/** A problem with its cones, and the choice among them. What takes time is made on first use. */
import { Random } from "../../../core/random.js";
import { drawIndex, type Feature, softmax } from "../log-linear.js";
import { Cone } from "./cone.js";
import type { Problem } from "./facts.js";
import { type HintModel, LIFTS } from "./hint-model.js";
import { type Hint, polynomialOf } from "./hint.js";
import { Offer } from "./offer.js";
import { degreeOf } from "./polynomial.js";
import { Probes } from "./probes.js";
import { kindOf } from "./traits.js";

/** The share of lists that take any lift, so that none dies out. */
const EXPLORATION = 0.2;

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
    return ["always", ...kind, kind.slice(1, 3).join(" "), kind.slice(2).join(" "), kind.join(" ")].map(
      (name) => [name, 1],
    );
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
    const lift =
      lifts[
        drawIndex(
          chances.map((chance) => (1 - EXPLORATION) * chance + EXPLORATION / lifts.length),
          random,
        )
      ]!;
    return this.offer(poolSeed, lift);
  }

  offer(poolSeed: number, lift: number): Offer {
    const key = `${poolSeed} ${lift}`;
    if (!this.offers.has(key))
      this.offers.set(key, new Offer(this.model, this.cone(lift), this.probes, new Random("roots", key)));
    return this.offers.get(key)!;
  }
}
