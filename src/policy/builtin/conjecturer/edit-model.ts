/** Learns which of a list of edits pays for which statement. */
import type { Random } from "../../../core/random.js";
import type { ConjecturerState } from "../checkpoint.js";
import { type Feature, LogLinear, softmax } from "../log-linear.js";

/** The share of draws that ignore what was learnt, so that no edit dies out. */
const EXPLORATION = 0.25;
const EPOCHS = 5;
const RATE = 0.05;
const DECAY = 0.95;

export interface Lesson {
  features: Feature[];
  edit: number;
  weight: number;
}

export class EditModel {
  private readonly model: LogLinear;
  private readonly all: number[];

  constructor(
    private readonly names: string[],
    { edits, weights }: ConjecturerState,
  ) {
    // Weights follow an edit's name, so a checkpoint outlives a change to the list of edits.
    const places = edits.map((name) => names.indexOf(name));
    const rows = Object.entries(weights).map(([feature, pairs]): [string, [number, number][]] => [
      feature,
      pairs.flatMap(([edit, weight]) => ((places[edit] ?? -1) < 0 ? [] : [[places[edit]!, weight]])),
    ]);
    this.model = new LogLinear(names.length, Object.fromEntries(rows));
    this.all = [...names.keys()];
  }

  /** Each call of the result gives all the edits, in the order of draws without replacement. */
  protected ranker(features: readonly Feature[], random: Random): () => number[] {
    const probabilities = softmax(this.model.scores(features, this.all)).map(
      (probability) => (1 - EXPLORATION) * probability + EXPLORATION / this.all.length,
    );
    return () => {
      // A race of exponential clocks.
      const times = probabilities.map((probability) => -Math.log(1 - random.next()) / probability);
      return this.all.toSorted((a, b) => times[a]! - times[b]!);
    };
  }

  protected fit(lessons: readonly Lesson[], random: Random): void {
    const featureNames = new Set(lessons.flatMap(({ features }) => features.map(([name]) => name)));
    const heaviest = lessons.reduce((most, { weight }) => Math.max(most, weight), 1);
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      for (const { features, edit, weight } of random.shuffled(lessons))
        this.model.learn(features, this.all, edit, (RATE * weight) / heaviest);
      this.model.shrink(featureNames, DECAY);
    }
  }

  save(): ConjecturerState {
    return { edits: this.names, weights: this.model.save() };
  }
}
