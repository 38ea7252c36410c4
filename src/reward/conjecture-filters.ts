/** Which conjectures are worth a reward: the barely provable ones, less the least elegant. */
import { type Proof, proofLength } from "../core/theorem.js";
import { passRate, type Tally } from "./pass-rate.js";

export interface TriedConjecture extends Tally {
  statement: string;
  /** Its correct proofs. */
  proofs: readonly (Proof & { premises: readonly string[] })[];
}

export function isBarelyProvable(tally: Tally, maxPassRate: number): boolean {
  return tally.correct > 0 && passRate(tally) <= maxPassRate;
}

export function usesLemma({ proofs }: TriedConjecture, lemma: string): boolean {
  return proofs.some(({ premises }) => premises.includes(lemma));
}

/** Low where a long statement has a short proof, as when it is hard only for its bulk. */
export function elegance({ statement, proofs }: TriedConjecture): number {
  return Math.min(...proofs.map(proofLength)) / [...statement].length;
}

/** Drops the lowest `share`, rounded down. Of equals, the earlier goes first. The rest keep their order. */
export function dropInelegant<C extends TriedConjecture>(conjectures: readonly C[], share: number): C[] {
  const ranked = conjectures.map((conjecture, index) => ({ index, score: elegance(conjecture) }));
  ranked.sort((left, right) => left.score - right.score);
  // The margin keeps 0.29 × 100 from rounding down to 28.
  const count = Math.floor(share * conjectures.length + 1e-9);
  const dropped = new Set(ranked.slice(0, count).map(({ index }) => index));
  return conjectures.filter((_, index) => !dropped.has(index));
}
