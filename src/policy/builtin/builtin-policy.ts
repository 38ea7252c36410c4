/** A small policy that runs anywhere: log-linear models over proof templates and statement edits. */
import { setImmediate } from "node:timers/promises";
import type { Draw, Policy, Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Proof, Theorem } from "../../core/theorem.js";
import { STARTER } from "../../data/starter.js";
import { blankCheckpoint, readCheckpoint } from "./checkpoint.js";
import { Conjecturer } from "./conjecturer/conjecturer.js";
import { Easer } from "./conjecturer/easer.js";
import { Prover } from "./prover/prover.js";

export class BuiltinPolicy implements Policy {
  private prover = new Prover(blankCheckpoint().prover, 1);
  private conjecturer = new Conjecturer(blankCheckpoint().conjecturer);
  private easer = new Easer();

  constructor(private readonly temperature = 1) {}

  async load(checkpoint = STARTER.checkpoint): Promise<void> {
    const { prover, conjecturer, easer } = await readCheckpoint(checkpoint);
    this.prover = new Prover(prover, Math.max(this.temperature, Number.EPSILON));
    this.conjecturer = new Conjecturer(conjecturer);
    this.easer = new Easer(easer);
  }

  async prove(theorem: Theorem, { samples, randomSeed, signal, helpers = [] }: Draw): Promise<Proof[]> {
    await letOthersRun(signal);
    const names = helpers.map(({ name }) => name);
    const randoms = Array.from({ length: samples }, (_, index) => new Random("prove", randomSeed + index));
    return this.prover.sample(theorem, randoms, names).map((proof) => ({ proof }));
  }

  async conjecture(seed: Seed, { samples, randomSeed, signal }: Draw): Promise<string[]> {
    await letOthersRun(signal);
    return this.conjecturer.sample(seed, samples, new Random("conjecture", randomSeed));
  }

  async ease({ statement }: Theorem, { samples, randomSeed, signal }: Draw): Promise<string[]> {
    await letOthersRun(signal);
    return this.easer.sample(statement, samples, new Random("ease", randomSeed));
  }
}

/** Sampling never waits on anything, so a long stage would starve Lean's replies and Ctrl-C. */
async function letOthersRun(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
