/** Fits the hint model to weighted proofs, against other hints that were on offer. */
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../../core/group-by.js";
import type { Random } from "../../../core/random.js";
import type { ProofExample } from "../checkpoint.js";
import type { Feature } from "../log-linear.js";
import { readGoal } from "../syntax/goal.js";
import { HintModel, type HintState } from "./hint-model.js";
import { type Hint, hintsIn, polynomialOf } from "./hint.js";
import { Offer, type RootOption } from "./offer.js";
import { keyOf, ONE, type Polynomial } from "./polynomial.js";
import { problemsOf } from "./problem.js";
import { isSimple, type Product } from "./products.js";
import { inLowestTerms, isSmall, orbitKey } from "./roots.js";
import type { Choice, Traits } from "./scorer.js";
import { Search } from "./search.js";
import { kindOf } from "./traits.js";

const RIVAL_DRAWS = 120;
const MOST_ROOTS_OF_A_KIND = 100;
const LIFT_EPOCHS = 10;
const LIFT_RATE = 0.05;

interface Lessons {
  lifts: { features: Feature[]; allowed: number[]; lift: number; weight: number }[];
  roots: Choice[];
  products: Choice[];
  used: [kind: string, root: Polynomial][];
}

function choiceOf<T>(weights: Map<T, number>, rivals: Iterable<T>, traitsOf: (one: T) => Traits): Choice {
  return {
    candidates: [...new Set([...weights.keys(), ...rivals])].map(traitsOf),
    chosen: [...weights.values()],
  };
}

function raise<T>(weights: Map<T, number>, key: T, weight: number): void {
  weights.set(key, (weights.get(key) ?? 0) + weight);
}

/** A proof's weight is split among the orbits of its hints. */
function readChoices(offer: Offer, lists: readonly [Hint[], number][], lessons: Lessons): void {
  const { cone } = offer;
  const roots = new Map<RootOption, number>();
  const products = new Map<RootOption, Map<Product, number>>();
  for (const [list, weight] of lists) {
    const drawn = list.filter((hint) => (hint.root?.size ?? 0) > 1 || !isSimple(hint));
    const orbits = new Map(drawn.map((hint) => [orbitKey(polynomialOf(hint), cone), hint]));
    for (const hint of orbits.values()) {
      const root = hint.root && hint.root.size > 1 ? inLowestTerms(hint.root) : ONE;
      const option = offer.add(root === ONE ? "" : orbitKey(root, cone), root);
      raise(roots, option, weight / orbits.size);
      if (root !== ONE && isSmall(root)) lessons.used.push([kindOf(cone).join(" "), root]);
      // The image of the hint that has the offer's own root.
      const wanted = keyOf(option.root);
      const images = cone
        .orbitOf(hint)
        .filter((image) => keyOf(image.root ? inLowestTerms(image.root) : ONE) === wanted);
      const names = images.map(({ factors }) => factors.map(({ name }) => name).join());
      const matches = offer
        .productsFor(root)
        .filter(({ factors }) => names.includes(factors.map(({ name }) => name).join()));
      if (!products.has(option)) products.set(option, new Map());
      for (const match of matches) raise(products.get(option)!, match, weight / orbits.size / matches.length);
    }
  }
  if (roots.size > 0) lessons.roots.push(choiceOf(roots, offer.roots.values(), ({ traits }) => traits));
  for (const [{ root, withProduct }, weights] of products) {
    const rivals = offer.productsFor(root);
    if (weights.size > 0 && rivals.length > 1) lessons.products.push(choiceOf(weights, rivals, withProduct));
  }
}

function readStatement(
  model: HintModel,
  examples: readonly ProofExample[],
  lessons: Lessons,
  random: Random,
): void {
  const parts = problemsOf(readGoal(examples[0]!.statement))?.parts ?? [];
  for (const [place, problem] of parts.entries()) {
    const search = new Search(model, problem);
    if (search.lifts.length === 0) continue;
    const lists = examples.flatMap(({ proof, weight }) => {
      const calls = hintsIn(proof, search.cone(0).facts, problem.names);
      const lift = calls.length === parts.length ? search.liftFor(calls[place]!) : undefined;
      return lift === undefined ? [] : { lift, weight, proof };
    });
    for (const [lift, some] of groupBy(lists, (one) => one.lift)) {
      const cone = search.cone(lift);
      const weight = some.reduce((total, one) => total + one.weight, 0);
      lessons.lifts.push({ features: search.features(), allowed: search.lifts, lift, weight });
      const read = some.map(({ proof, weight }): [Hint[], number] => [
        hintsIn(proof, cone.facts, problem.names)[place]!,
        weight,
      ]);
      readChoices(new Offer(model, cone, search.probes, random, RIVAL_DRAWS), read, lessons);
    }
  }
}

export async function trainHints(
  start: HintState | undefined,
  examples: readonly ProofExample[],
  random: Random,
  signal: AbortSignal,
): Promise<HintState> {
  const model = new HintModel(start);
  const lessons: Lessons = { lifts: [], roots: [], products: [], used: [] };
  for (const some of groupBy(examples, ({ statement }) => statement).values()) {
    await setImmediate(undefined, { signal });
    readStatement(model, some, lessons, random);
  }
  for (let epoch = 0; epoch < LIFT_EPOCHS; epoch++) {
    for (const { features, allowed, lift, weight } of random.shuffled(lessons.lifts))
      model.lifts.learn(features, allowed, lift, LIFT_RATE * (1 - epoch / LIFT_EPOCHS) * Math.min(weight, 1));
  }
  await model.roots.learn(lessons.roots, random, signal);
  await model.products.learn(lessons.products, random, signal);
  for (const [kind, used] of groupBy(random.shuffled(lessons.used), ([one]) => one)) {
    const all = [...used.map(([, root]) => root), ...(model.known.get(kind) ?? [])];
    model.known.set(
      kind,
      [...new Map(all.map((root) => [keyOf(root), root])).values()].slice(0, MOST_ROOTS_OF_A_KIND),
    );
  }
  return model.save();
}
