/** Samples conjectures by editing a seed, and learns which edits pay for which seeds. */
import type { Seed } from "../../../core/policy.js";
import type { Random } from "../../../core/random.js";
import { TRIVIAL_LEMMA } from "../../../core/theorem.js";
import type { ConjecturerState } from "../checkpoint.js";
import { featuresOf } from "../features.js";
import type { Feature } from "../log-linear.js";
import { splitSteps } from "../prover/proof-text.js";
import { type Goal, readGoal } from "../syntax/goal.js";
import { asConjecture } from "./draft.js";
import { EditModel } from "./edit-model.js";
import { type EditName, EDITS } from "./edits.js";
import { explainEdit } from "./explain.js";

const EDIT_NAMES = Object.keys(EDITS) as EditName[];
const TRIES_OF_AN_EDIT = 3;

export interface ConjectureExample {
  seed: Omit<Seed, "header">;
  conjecture: string;
  weight: number;
}

function seedFeatures(seed: ConjectureExample["seed"], goal: Goal): Feature[] {
  const tactics = splitSteps(seed.statement, seed.proof).map((step) => `proof uses ${step.split(/\s/)[0]}`);
  return [
    ["always", 1],
    [seed.lemma.name === TRIVIAL_LEMMA.name ? "no lemma" : "a lemma", 1],
    ...[...featuresOf(goal), ...new Set(tactics), `lemma ${seed.lemma.name}`].map((name): Feature => [
      name,
      0.4,
    ]),
  ];
}

export class Conjecturer extends EditModel {
  constructor(state: ConjecturerState) {
    super(EDIT_NAMES, state);
  }

  /** Where no edit applies, a sample restates the seed. */
  sample(seed: Seed, samples: number, random: Random): string[] {
    const goal = readGoal(seed.statement);
    const lemma = readGoal(seed.lemma.statement);
    const rank = this.ranker(seedFeatures(seed, goal), random);
    return Array.from({ length: samples }, () => {
      for (const index of rank()) {
        const edit = EDITS[EDIT_NAMES[index]!];
        for (let tried = 0; tried < TRIES_OF_AN_EDIT; tried++) {
          const edited = edit({ goal, lemma, random });
          if (edited !== undefined && edited.signature !== goal.signature)
            return asConjecture(edited.signature);
        }
      }
      return asConjecture(goal.signature);
    });
  }

  /** Examples that no edit explains teach nothing. */
  learn(examples: readonly ConjectureExample[], random: Random): void {
    const lessons = examples.flatMap(({ seed, conjecture, weight }) => {
      const goal = readGoal(seed.statement);
      const edit = explainEdit(goal, readGoal(conjecture));
      return edit === undefined
        ? []
        : [{ features: seedFeatures(seed, goal), edit: EDIT_NAMES.indexOf(edit), weight }];
    });
    this.fit(lessons, random);
  }
}
