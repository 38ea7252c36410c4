/** The interfaces behind which a model lives. */
import type { Helper, Lemma, Proof, Sample, Theorem } from "./theorem.js";
import type { Feedback } from "./verifier.js";

/** What a conjecture grows from: a proved theorem, its proof, and one lemma that the proof uses. An unproved one has an empty proof. */
export interface Seed extends Theorem {
  proof: string;
  lemma: Lemma;
}

export interface Draw {
  samples: number;
  /** With the checkpoint and the input, this fixes the samples. */
  randomSeed: number;
  signal: AbortSignal;
  /** What messages call the statement or the seed. */
  name?: string;
  /** On offer to a prover. Those that a proof names are added to its lemmas. */
  helpers?: readonly Helper[];
}

/** A conjecture with more to it than its text. */
export interface Conjecture {
  statement: string;
  /** The training target, where the model reasoned before it answered. */
  reply?: string;
  /** It reached the token limit, and has no statement. */
  isCutOff?: boolean;
}

/** A sample that Lean refused. Its errors are placed in the lemmas, the statement and the proof, joined. */
export interface Failure extends Proof {
  reply?: string;
  errors: Feedback[];
}

export interface TokenCount {
  prompt: number;
  generated: number;
}

export interface Policy {
  /** How many calls it wants under way at once, if more than one. */
  readonly concurrency?: number;
  /** Since it was opened. */
  readonly tokens?: TokenCount;
  /** Samples from the checkpoint in this folder from now on; without one, from the base model. */
  load(checkpoint: string | undefined, signal?: AbortSignal): Promise<void>;
  /** Exactly `draw.samples` independent proofs, duplicates included. */
  prove(theorem: Theorem, draw: Draw): Promise<Sample[]>;
  /** Like `prove`, after a first try and each repair of it so far. Without it, nothing is repaired. */
  repair?(theorem: Theorem, failures: readonly Failure[], draw: Draw): Promise<Sample[]>;
  /** Exactly `draw.samples` statements under the seed's header, each ending in `:= by`. */
  conjecture(seed: Seed, draw: Draw): Promise<(string | Conjecture)[]>;
  /** Like `conjecture`, but easier than an unproved statement. Without it, a run asks for none. */
  ease?(target: Theorem, draw: Draw): Promise<(string | Conjecture)[]>;
  /** Whether it wrote this proof with no hint or step to spare, so that Lean need not look for any. */
  isMinimal?(theorem: Theorem, proof: Proof): boolean;
  /** Frees the GPU while `work` runs. `load` has to follow. */
  lendDevice?(work: () => Promise<void>): Promise<void>;
  close?(): Promise<void>;
}

/** The model takes other prompts, but not this one. Its statement is reported and passed over. */
export class PromptRefused extends Error {}

/** It is never cut to fit. */
export class PromptTooLong extends PromptRefused {}

export interface Embedder {
  /** One vector for each statement, all of one length. */
  embed(statements: readonly string[], signal: AbortSignal): Promise<Float32Array[]>;
  close?(): Promise<void>;
}
