/** Where an addition can change an iteration. The steps call these, and know nothing of who fills them. */
import type { Config } from "../config/schema.js";
import type { Notify } from "../core/notify.js";
import type { Draw } from "../core/policy.js";
import type { Theorem } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";
import type { Sampler } from "../sampling/sampler.js";
import type { SamplingPlan } from "../sampling/sampling-plan.js";
import type { Attempt, StatementProgress } from "../store/attempt-table.js";
import type { Aim, ConjectureOutcome, StoredConjecture, StoredSeed } from "../store/conjecture-table.js";
import type { SideFigures, Stage } from "../store/iteration-summary.js";
import type { ConjecturerReward } from "../store/reward-table.js";
import type { Judged, ProofId } from "../store/sample-table.js";
import type { Store } from "../store/store.js";
import type { Context } from "./context.js";

export type SampledConjecture = StoredConjecture & Theorem & { seedStatement: string };

/** It follows from earlier iterations alone, so that a resumed run agrees. */
export type Planner = (statementId: number) => SamplingPlan;

/** Conjectures that grow from the failed proofs of an unproved statement. */
export interface ConjectureSource {
  aim: Aim;
  /** If not, they count as no samples and earn the conjecturer nothing. */
  isFromPolicy: boolean;
  seeds(context: Context, iteration: number, statementId: number): ProofId[];
  /** Stores the seed's conjectures, in one transaction. */
  conjecture(context: Context, iteration: number, seed: StoredSeed, draw: Draw): Promise<void> | void;
}

/** In the order of an iteration. After a kill a hook is called again, so it skips what it has stored. */
export interface Hooks {
  /** False holds back a dataset statement that the method would try. */
  isDue?(context: Context, iteration: number, progress: StatementProgress): boolean;
  /** What else to try beside these unproved statements. Returns ids of the table `statements`. */
  moreStatements?(context: Context, unproved: readonly StatementProgress[]): Promise<number[]>;
  moreConjectures?: ConjectureSource;
  /** Marks more of the iteration's conjectures as `duplicate`. */
  dropDuplicates?(context: Context, conjectures: readonly SampledConjecture[]): Promise<void>;
  /** A reason to drop a conjecture that would be kept. */
  reasonToDrop?(context: Context, conjecture: SampledConjecture): Promise<ConjectureOutcome | undefined>;
  /** Changes the plans that the method and the earlier additions have made. */
  plan?(context: Context, iteration: number, earlier: Planner): Promise<Planner> | Planner;
  /** The successes at which an attempt with this many samples may end. */
  stopAt?(context: Context, attempt: Attempt, samples: number): number | undefined;
  /** What takes the place of a checked attempt's proofs. It is stored as the attempt is finished. */
  replaceProofs?(context: Context, attempt: Attempt, sampler: Sampler): Promise<Judged[]>;
  /** Proofs from elsewhere, and news of those that were found. */
  afterProving?(context: Context, iteration: number): Promise<void> | void;
  /** Where the time of `afterProving` is booked, if not under `proving`. */
  stage?: Stage;
  reweighConjectures?(
    context: Context,
    iteration: number,
    rewards: readonly ConjecturerReward[],
  ): Promise<ConjecturerReward[]>;
  /** The statements whose proofs are rewarded at any pass rate. */
  alwaysRewarded?(context: Context, iteration: number): number[];
  close?(): Promise<void>;
}

export interface Opening {
  config: Config;
  verifier: Verifier;
  /** Where the user turned the addition on, if it is not just on by default. */
  askedIn?: string;
  notify: Notify;
  signal: AbortSignal;
}

export interface Addition extends Hooks {
  /** Additions' hooks run, and their switches are listed, by rising order. */
  order: number;
  isDefault: boolean;
  /** The description of its switch. */
  summary: string;
  /** It only decides where samples go, so a published method takes it too if the user sets it. */
  isScheduling?: boolean;
  /** Keys or sections that only additions read. A run reports one that is set while all its readers are off. */
  settings?: string[];
  /** Before a run starts: refuses what it cannot work with, and returns the hooks that need a connection. */
  open?(opening: Opening): Promise<Hooks> | Hooks;
  /** For the whole run so far: in the status, and in each iteration's summary. */
  figures?(store: Store, config: Config): SideFigures;
}

export interface StepContext extends Context {
  hooks: readonly Hooks[];
}
