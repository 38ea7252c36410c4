/** A log-linear choice among a fixed list of options, given named features. */
import { z } from "zod";
import type { Random } from "../../core/random.js";

/** A feature's name and value. */
export type Feature = readonly [string, number];

/** For each feature, pairs of an option's index and its weight. */
export const weightsSchema = z.record(z.string(), z.array(z.tuple([z.int().nonnegative(), z.number()])));

export type SavedWeights = z.infer<typeof weightsSchema>;

/** Smaller weights are not saved. */
const NEGLIGIBLE = 0.01;

export function rounded(weight: number): number {
  return Math.round(weight * 1000) / 1000;
}

export function softmax(scores: readonly number[], temperature = 1): number[] {
  const highest = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const masses = scores.map((score) => Math.exp((score - highest) / temperature));
  const total = masses.reduce((a, b) => a + b, 0);
  return masses.map((mass) => mass / total);
}

export function drawIndex(probabilities: readonly number[], random: Random): number {
  let rest = random.next();
  for (let index = 0; index < probabilities.length - 1; index++) {
    rest -= probabilities[index]!;
    if (rest < 0) return index;
  }
  return probabilities.length - 1;
}

export class LogLinear {
  private readonly weights = new Map<string, Float32Array>();

  constructor(
    private readonly options: number,
    saved: SavedWeights,
  ) {
    for (const [feature, pairs] of Object.entries(saved)) {
      const row = this.row(feature);
      for (const [option, weight] of pairs) row[option] = weight;
    }
  }

  /** The score of each of the `allowed` options. */
  scores(features: readonly Feature[], allowed: readonly number[]): number[] {
    const scores = allowed.map(() => 0);
    for (const [name, value] of features) {
      const row = this.weights.get(name);
      if (row === undefined) continue;
      for (let place = 0; place < allowed.length; place++) scores[place]! += value * row[allowed[place]!]!;
    }
    return scores;
  }

  /** One gradient step on the log-probability of `chosen`. */
  learn(features: readonly Feature[], allowed: readonly number[], chosen: number, rate: number): void {
    const errors = softmax(this.scores(features, allowed)).map(
      (probability, place) => rate * (Number(allowed[place] === chosen) - probability),
    );
    for (const [name, value] of features) {
      const row = this.row(name);
      for (let place = 0; place < allowed.length; place++) row[allowed[place]!]! += value * errors[place]!;
    }
  }

  /** Weight decay, on the named features alone: what the data says nothing of is kept. */
  shrink(features: Iterable<string>, factor: number): void {
    for (const name of features) {
      const row = this.row(name);
      for (let option = 0; option < row.length; option++) row[option]! *= factor;
    }
  }

  save(): SavedWeights {
    const rows = [...this.weights].map(([feature, row]): [string, [number, number][]] => [
      feature,
      [...row].flatMap((weight, option) =>
        Math.abs(weight) < NEGLIGIBLE ? [] : [[option, rounded(weight)]],
      ),
    ]);
    return Object.fromEntries(rows.filter(([, pairs]) => pairs.length > 0));
  }

  private row(feature: string): Float32Array {
    let row = this.weights.get(feature);
    if (row === undefined) this.weights.set(feature, (row = new Float32Array(this.options)));
    return row;
  }
}
