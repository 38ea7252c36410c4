/** Scores one of a list of candidates: a network with one hidden layer on its measures, plus a weight for each tag. */
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { Random } from "../../../core/random.js";
import { rounded, softmax } from "../log-linear.js";

const HIDDEN = 16;
const EPOCHS = 12;
const NETWORK_RATE = 0.03;
const TAG_RATE = 0.25;
/** The L2 penalty on a tag's weight each time that it is chosen or likely, which keeps rare tags from memorising. */
const TAG_DECAY = 0.05;
/** Smaller weights of tags are not saved. */
const NEGLIGIBLE = 0.02;

export const scorerSchema = z.object({
  network: z.array(z.number()),
  tags: z.record(z.string(), z.number()),
});

export type ScorerState = z.infer<typeof scorerSchema>;

export interface Traits {
  measures: number[];
  tags: string[];
}

/** Candidates, each with the weight of the rows that chose it. */
export interface Choice {
  candidates: Traits[];
  chosen: number[];
}

export class Scorer {
  /** For each hidden unit its weights, its bias and its weight in the score; then the measures' own weights. */
  private readonly network: Float64Array;
  private readonly tags: Map<string, number>;
  private readonly hidden = new Float64Array(HIDDEN);

  /** A blank one gives every candidate the same score. */
  constructor(
    private readonly measures: number,
    { network, tags }: ScorerState = { network: [], tags: {} },
  ) {
    const random = new Random("scorer");
    const size = HIDDEN * (measures + 2) + measures;
    const first = (index: number): number =>
      index < size - measures && index % (measures + 2) <= measures ? (random.next() - 0.5) * 0.8 : 0;
    this.network = Float64Array.from({ length: size }, (_, index) => network[index] ?? first(index));
    this.tags = new Map(Object.entries(tags));
  }

  score({ measures, tags }: Traits): number {
    const { network, hidden, measures: count } = this;
    let score = 0;
    let at = 0;
    for (let unit = 0; unit < HIDDEN; unit++, at += count + 2) {
      let input = network[at + count]!;
      for (let place = 0; place < count; place++) input += network[at + place]! * measures[place]!;
      score += network[at + count + 1]! * (hidden[unit] = Math.max(0, input));
    }
    for (let place = 0; place < count; place++) score += network[at + place]! * measures[place]!;
    for (const tag of tags) score += this.tags.get(tag) ?? 0;
    return score;
  }

  /** AdaGrad on the weighted cross-entropy. */
  async learn(choices: readonly Choice[], random: Random, signal: AbortSignal): Promise<void> {
    const { network } = this;
    const gradient = new Float64Array(network.length);
    const squares = new Float64Array(network.length).fill(1);
    const tagSquares = new Map<string, number>();
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      await setImmediate(undefined, { signal });
      for (const { candidates, chosen } of random.shuffled(choices)) {
        const total = chosen.reduce((a, b) => a + b);
        const tagErrors = new Map<string, number>();
        for (const [index, chance] of softmax(candidates.map((one) => this.score(one))).entries()) {
          const error = (chosen[index] ?? 0) - total * chance;
          if (Math.abs(error) < total / 1000) continue;
          this.accumulate(candidates[index]!, error, gradient);
          for (const tag of candidates[index]!.tags) {
            const decay = TAG_DECAY * ((chosen[index] ?? 0) + total * chance) * (this.tags.get(tag) ?? 0);
            tagErrors.set(tag, (tagErrors.get(tag) ?? 0) + error - decay);
          }
        }
        for (let index = 0; index < network.length; index++) {
          squares[index]! += gradient[index]! ** 2;
          network[index]! += (NETWORK_RATE * gradient[index]!) / Math.sqrt(squares[index]!);
        }
        gradient.fill(0);
        for (const [tag, error] of tagErrors) {
          tagSquares.set(tag, (tagSquares.get(tag) ?? 1) + error ** 2);
          this.tags.set(
            tag,
            (this.tags.get(tag) ?? 0) + (TAG_RATE * error) / Math.sqrt(tagSquares.get(tag)!),
          );
        }
      }
    }
  }

  save(): ScorerState {
    const tags = [...this.tags].filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE);
    return {
      network: [...this.network].map(rounded),
      tags: Object.fromEntries(tags.map(([tag, weight]) => [tag, rounded(weight)])),
    };
  }

  private accumulate(traits: Traits, error: number, gradient: Float64Array): void {
    const { network, hidden, measures: count } = this;
    this.score(traits);
    let at = 0;
    for (let unit = 0; unit < HIDDEN; unit++, at += count + 2) {
      if (hidden[unit] === 0) continue;
      const inner = error * network[at + count + 1]!;
      for (let place = 0; place < count; place++) gradient[at + place]! += inner * traits.measures[place]!;
      gradient[at + count]! += inner;
      gradient[at + count + 1]! += error * hidden[unit]!;
    }
    for (let place = 0; place < count; place++) gradient[at + place]! += error * traits.measures[place]!;
  }
}
