/** A small policy that runs anywhere. A statement's header decides which of its two models answers. */
import { setImmediate } from "node:timers/promises";
import type { Draw, Policy, Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Proof, Theorem } from "../../core/theorem.js";
import { STARTER } from "../../data/starter.js";
import { blankCheckpoint, readCheckpoint, readMathlibCheckpoint } from "./checkpoint.js";
import { isCertificate } from "./inequalities/hint-prover.js";
import { importsMathlib, MathlibPolicy } from "./mathlib-policy.js";
import { TemplatePolicy } from "./template-policy.js";

export class BuiltinPolicy implements Policy {
  private core = new TemplatePolicy(blankCheckpoint(), 1);
  private mathlib?: MathlibPolicy;

  constructor(private readonly temperature = 1) {}

  async load(checkpoint = STARTER.checkpoint): Promise<void> {
    const temperature = Math.max(this.temperature, Number.EPSILON);
    this.core = new TemplatePolicy(await readCheckpoint(checkpoint), temperature);
    const mathlib = await readMathlibCheckpoint(checkpoint);
    this.mathlib = mathlib && new MathlibPolicy(mathlib, temperature);
  }

  async prove(theorem: Theorem, { samples, randomSeed, signal, helpers = [] }: Draw): Promise<Proof[]> {
    await letOthersRun(signal);
    const seeds = Array.from({ length: samples }, (_, index) => randomSeed + index);
    return this.modelFor(theorem)
      .prove(theorem, seeds, helpers)
      .map((proof) => ({ proof }));
  }

  async conjecture(seed: Seed, { samples, randomSeed, signal }: Draw): Promise<string[]> {
    await letOthersRun(signal);
    return this.modelFor(seed).conjecture(seed, samples, new Random("conjecture", randomSeed));
  }

  async ease(target: Theorem, { samples, randomSeed, signal }: Draw): Promise<string[]> {
    await letOthersRun(signal);
    return this.modelFor(target).ease(target, samples, new Random("ease", randomSeed));
  }

  isMinimal(theorem: Theorem, { proof }: Proof): boolean {
    return this.modelFor(theorem) === this.mathlib && isCertificate(proof);
  }

  private modelFor({ header }: Theorem): TemplatePolicy {
    return this.mathlib && importsMathlib(header) ? this.mathlib : this.core;
  }
}

/** Sampling never waits on anything, so a long stage would starve Lean's replies and Ctrl-C. */
async function letOthersRun(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
