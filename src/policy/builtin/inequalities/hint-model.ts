/** What is learnt about hints: how far to lift a problem's degree, which roots to square, and what to multiply them by. */
import { z } from "zod";
import { LogLinear, weightsSchema } from "../log-linear.js";
import type { Polynomial } from "./polynomial.js";
import { Scorer, scorerSchema } from "./scorer.js";
import { MEASURES } from "./traits.js";

export const LIFTS = [0, 1, 2];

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
    const known = Object.fromEntries(
      [...this.known].map(([kind, roots]) => [kind, roots.map((root) => [...root])]),
    );
    return { lifts: this.lifts.save(), roots: this.roots.save(), products: this.products.save(), known };
  }
}
