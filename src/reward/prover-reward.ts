/** Which proofs of a statement the prover trains on, and with what weight. */
import type { Config } from "../config/schema.js";
import type { Random } from "../core/random.js";
import { type Proof, proofKey, proofLength } from "../core/theorem.js";
import { pooledPassRate, type Tally } from "./pass-rate.js";

type Settings = Config["reward"];

export interface TimedProof extends Proof {
  ms: number;
}

/** A statement's samples in one iteration, with its correct proofs. */
export interface Outcome<P> extends Tally {
  proofs: readonly P[];
}

export interface Weighted<T> {
  item: T;
  weight: number;
}

/** A proof that was found again counts once, as it was first found. */
function distinctProofs<P extends Proof>(outcomes: readonly Outcome<P>[]): P[] {
  const byText = new Map<string, P>();
  for (const proof of outcomes.flatMap((outcome) => outcome.proofs)) {
    if (!byText.has(proofKey(proof))) byText.set(proofKey(proof), proof);
  }
  return [...byText.values()];
}

/** `window` holds the statement's outcomes in the latest iterations, oldest first. */
export function proverReward<P extends TimedProof>(
  window: readonly Outcome<P>[],
  settings: Settings,
  lengthOf: (proof: P) => number = proofLength,
): Weighted<P>[] {
  if (pooledPassRate(window) >= settings.proverMaxPassRate) return [];
  const proofs = distinctProofs(window);
  return proofs.map((proof) => {
    const penalty = settings.lengthPenalty * lengthOf(proof) + (settings.timePenalty * proof.ms) / 1000;
    return { item: proof, weight: Math.exp(-penalty) / proofs.length };
  });
}

/** A proof's weight in the initial and the final data. */
export function lengthWeight(length: number, { lengthPenalty }: Settings): number {
  return Math.exp(-lengthPenalty * length);
}

/** The statement's part of the final re-training data. `history` holds all its outcomes. */
export function finalReward<P extends Proof>(
  history: readonly Outcome<P>[],
  isConjecture: boolean,
  settings: Settings,
  random: Random,
  lengthOf: (proof: P) => number = proofLength,
): Weighted<P>[] {
  if (isConjecture && pooledPassRate(history) > settings.finalMaxPassRate) return [];
  return random
    .shuffled(distinctProofs(history))
    .slice(0, settings.finalMaxProofs)
    .map((proof) => ({ item: proof, weight: lengthWeight(lengthOf(proof), settings) }));
}
