/** The built-in policy under Mathlib: hints for inequalities, and templates for all else. */
import type { Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Helper, Theorem } from "../../core/theorem.js";
import type { MathlibCheckpoint } from "./checkpoint.js";
import { HintModel } from "./inequalities/hint-model.js";
import { HintProver } from "./inequalities/hint-prover.js";
import { InequalityConjecturer } from "./inequalities/inequality-conjecturer.js";
import { EASIER, HARDER } from "./inequalities/edits.js";
import { problemsOf } from "./inequalities/problem.js";
import { joinSteps, proofOpening } from "./prover/proof-text.js";
import { numbersOf, readGoal } from "./syntax/goal.js";
import { TemplatePolicy } from "./template-policy.js";

/** An attempt's samples have consecutive seeds, so nearly always they share the work on one pool of roots. */
const SEEDS_OF_A_POOL = 4096;

/** Where the hints are not enough, this is what is left to try, and it fails fast. */
const LAST_RESORT = "positivity";

/** Of the samples of a statement whose certificates cannot be trusted. */
const TEMPLATE_SHARE = 0.5;

export class MathlibPolicy extends TemplatePolicy {
  private readonly hints: HintModel;
  private readonly harder: InequalityConjecturer;
  private readonly easier: InequalityConjecturer;

  constructor(checkpoint: MathlibCheckpoint, temperature: number) {
    super(checkpoint, temperature);
    this.hints = new HintModel(checkpoint.hints);
    this.harder = new InequalityConjecturer(HARDER, this.hints, checkpoint.inequalities.conjecturer);
    this.easier = new InequalityConjecturer(EASIER, this.hints, checkpoint.inequalities.easer);
  }

  override prove(theorem: Theorem, seeds: readonly number[], helpers: readonly Helper[]): string[] {
    const goal = readGoal(theorem.statement);
    const problems = problemsOf(goal);
    if (problems === undefined) return super.prove(theorem, seeds, []);
    const prover = new HintProver(this.hints, goal, problems, this.temperature, helpers);
    const { isInReach, isPrecise } = prover;
    const others = isInReach && isPrecise ? [] : super.prove(theorem, seeds, []);
    const lastResort = [...(goal.introduction ? [`rintro ${goal.introduction}`] : []), LAST_RESORT];
    return seeds.map((seed, index) => {
      const random = new Random("hints", seed);
      const skipsHints = !isPrecise && random.next() < TEMPLATE_SHARE;
      const steps = skipsHints ? undefined : prover.sample(Math.floor(seed / SEEDS_OF_A_POOL), random);
      return (!steps && others[index]) || proofOpening(theorem.statement) + joinSteps(steps ?? lastResort);
    });
  }

  override conjecture(seed: Seed, samples: number, random: Random): string[] {
    const drawn = this.harder.sample(seed.statement, samples, random);
    return drawn ?? (isOnNumbers(seed) ? super.conjecture(seed, samples, random) : restated(seed, samples));
  }

  override ease(target: Theorem, samples: number, random: Random): string[] {
    const drawn = this.easier.sample(target.statement, samples, random);
    return drawn ?? (isOnNumbers(target) ? super.ease(target, samples, random) : restated(target, samples));
  }
}

/** The templates' edits can test only these for truth. */
function isOnNumbers({ statement }: Theorem): boolean {
  const goal = readGoal(statement);
  return goal.variables.length > 0 && numbersOf(goal).length === goal.variables.length;
}

function restated({ statement }: Theorem, samples: number): string[] {
  return Array<string>(samples).fill(statement);
}
