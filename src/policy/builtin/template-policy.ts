/** Log-linear models over proof templates and statement edits. */
import type { Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Helper, Theorem } from "../../core/theorem.js";
import type { Checkpoint } from "./checkpoint.js";
import { Conjecturer } from "./conjecturer/conjecturer.js";
import { Easer } from "./conjecturer/easer.js";
import { Prover } from "./prover/prover.js";

export class TemplatePolicy {
  private readonly prover: Prover;
  private readonly conjecturer: Conjecturer;
  private readonly easer: Easer;

  constructor(
    { prover, conjecturer, easer }: Checkpoint,
    protected readonly temperature: number,
  ) {
    this.prover = new Prover(prover, temperature);
    this.conjecturer = new Conjecturer(conjecturer);
    this.easer = new Easer(easer);
  }

  /** One proof for each seed. */
  prove(theorem: Theorem, seeds: readonly number[], helpers: readonly Helper[]): string[] {
    return this.prover.sample(
      theorem,
      seeds.map((seed) => new Random("prove", seed)),
      helpers.map(({ name }) => name),
    );
  }

  conjecture(seed: Seed, samples: number, random: Random): string[] {
    return this.conjecturer.sample(seed, samples, random);
  }

  ease({ statement }: Theorem, samples: number, random: Random): string[] {
    return this.easer.sample(statement, samples, random);
  }
}
