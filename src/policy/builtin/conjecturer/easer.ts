/** Samples easier versions of an unproved statement, and learns which easings pay. */
import type { Random } from "../../../core/random.js";
import type { ConjecturerState } from "../checkpoint.js";
import { featuresOf } from "../features.js";
import type { Feature } from "../log-linear.js";
import { type Goal, readGoal } from "../syntax/goal.js";
import type { ConjectureExample } from "./conjecturer.js";
import { asConjecture } from "./draft.js";
import { EASING_NAMES, easingsOf } from "./easings.js";
import { EditModel } from "./edit-model.js";

function targetFeatures(goal: Goal): Feature[] {
  return [["always", 1], ...featuresOf(goal).map((name): Feature => [name, 0.4])];
}

export class Easer extends EditModel {
  constructor(state: ConjecturerState = { edits: [], weights: {} }) {
    super(EASING_NAMES, state);
  }

  /** Where no easing applies, a sample restates the target. */
  sample(statement: string, samples: number, random: Random): string[] {
    const goal = readGoal(statement);
    const variants = easingsOf(goal);
    const rank = this.ranker(targetFeatures(goal), random);
    return Array.from({ length: samples }, () => {
      const easing = rank().find((index) => variants[index]!.length > 0);
      return asConjecture(easing === undefined ? goal.signature : random.pick(variants[easing]!)!);
    });
  }

  /** Examples that no easing gives teach nothing. */
  learn(examples: readonly ConjectureExample[], random: Random): void {
    const lessons = examples.flatMap(({ seed, conjecture, weight }) => {
      const goal = readGoal(seed.statement);
      const { signature } = readGoal(conjecture);
      const edit = easingsOf(goal).findIndex((variants) => variants.includes(signature));
      return edit < 0 ? [] : [{ features: targetFeatures(goal), edit, weight }];
    });
    this.fit(lessons, random);
  }
}
