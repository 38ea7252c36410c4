/** The permutations of the variables that leave a problem as it is. Hints are drawn up to those. */
import type { Fact } from "./facts.js";
import { combined, keyOf, type Permutation, permuted, primitive } from "./polynomial.js";

export interface Symmetry {
  permutation: Permutation;
  images: Map<Fact, Fact>;
}

/** All of them for up to four variables, and beyond that the rotations. The identity comes first. */
export function permutationsOf(count: number): Permutation[] {
  const places = Array.from({ length: count }, (_, place) => place);
  if (count > 4) return places.map((shift) => places.map((place) => (place + shift) % count));
  const orders = (rest: number[]): number[][] =>
    rest.length === 0
      ? [[]]
      : rest.flatMap((first) => orders(rest.filter((one) => one !== first)).map((tail) => [first, ...tail]));
  return orders(places);
}

export function symmetriesOf(facts: readonly Fact[], variables: number): Symmetry[] {
  const byKey = new Map<string, Fact>();
  for (const fact of facts) {
    const polynomial = primitive(fact.polynomial);
    byKey.set(fact.relation + keyOf(polynomial), fact);
    if (fact.relation === "=") byKey.set(`=${keyOf(combined(-1, polynomial))}`, fact);
  }
  return permutationsOf(variables).flatMap((permutation) => {
    const images = new Map<Fact, Fact>();
    for (const fact of facts) {
      const image = byKey.get(fact.relation + keyOf(permuted(primitive(fact.polynomial), permutation)));
      if (image === undefined) return [];
      images.set(fact, image);
    }
    return { permutation, images };
  });
}
