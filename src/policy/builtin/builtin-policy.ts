/** A small policy that runs anywhere. A theorem's text decides which of its two models answers. */
import { setImmediate } from "node:timers/promises";
import type { Draw, Policy, Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Proof, Theorem } from "../../core/theorem.js";
import { STARTER } from "../../data/starter.js";
import { blankCheckpoint, isBlank, readCheckpoint, readMathlibCheckpoint } from "./checkpoint.js";
import { isCertificate } from "./inequalities/hint-prover.js";
import { MathlibPolicy } from "./mathlib-policy.js";
import { TemplatePolicy } from "./template-policy.js";
import { importsAllTactics, usesMathlib } from "./uses-mathlib.js";

/** Of the samples under a header that may lack Mathlib's tactics. */
const CORE_SHARE = 0.25;

export class BuiltinPolicy implements Policy {
  private core = new TemplatePolicy(blankCheckpoint(), 1);
  private mathlib?: MathlibPolicy;

  constructor(private readonly temperature = 1) {}

  async load(checkpoint = STARTER.checkpoint): Promise<void> {
    const temperature = Math.max(this.temperature, Number.EPSILON);
    const [core, mathlib] = [await readCheckpoint(checkpoint), await readMathlibCheckpoint(checkpoint)];
    this.mathlib = mathlib && new MathlibPolicy(mathlib, temperature);
    this.core = (isBlank(core) && this.mathlib) || new TemplatePolicy(core, temperature);
  }

  async prove(theorem: Theorem, { samples, randomSeed, signal, helpers = [] }: Draw): Promise<Proof[]> {
    await letOthersRun(signal);
    const seeds = Array.from({ length: samples }, (_, index) => randomSeed + index);
    const model = this.modelFor(theorem);
    const proofs = model.prove(theorem, seeds, helpers);
    if (model === this.core || importsAllTactics(theorem.header)) return proofs.map((proof) => ({ proof }));
    const plain = this.core.prove(theorem, seeds, helpers);
    return seeds.map((seed, index) => ({
      proof: (new Random("model", seed).next() < CORE_SHARE ? plain : proofs)[index]!,
    }));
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

  private modelFor(theorem: Theorem): TemplatePolicy {
    return this.mathlib && usesMathlib(theorem) ? this.mathlib : this.core;
  }
}

/** Sampling never waits on anything, so a long stage would starve Lean's replies and Ctrl-C. */
async function letOthersRun(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
