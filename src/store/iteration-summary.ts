/** What is kept of a finished iteration: a line of metrics.jsonl. */
import type { TokenCount } from "../core/policy.js";
import type { VerdictCounts } from "../core/verifier.js";
import type { CostUnit } from "../llm/ledger/cost.js";
import type { ClassFigures, SplitResult } from "../reward/pass-at-k.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Health } from "../reward/shape.js";

export type Stage =
  | "loading"
  | "conjecturing"
  | "proving"
  | "searching"
  | "rewarding"
  | "exporting"
  | "training"
  | "evaluating";

/** How many conjectures were left after each step, from their seeds on. */
export interface Funnel {
  seeds: number;
  sampled: number;
  distinct: number;
  wellFormed: number;
  kept: number;
  provable: number;
  barelyProvable: number;
  elegant: number;
  rewarded: number;
}

/** The seconds for which proving waited for each. */
export interface Waits {
  sampler: number;
  lean: number;
}

export interface Cost {
  seconds: number;
  /** The seconds of each stage. */
  stages?: Partial<Record<Stage, number>>;
  waits?: Waits;
  tokens?: TokenCount;
}

export interface RestateFigures {
  /** Those that have a variant. */
  statements: number;
  variants: number;
  /** Those whose first proof was carried back from one. */
  unlocked: number;
}

export interface SearchFigures {
  statements: number;
  proved: number;
  cost: number;
  calls: number;
}

/** Each is for the whole run so far, and is there only if the run has classes, or that addition. */
export interface SideFigures {
  classes?: ClassFigures;
  restated?: RestateFigures;
  searched?: SearchFigures & { budget?: number; unit: CostUnit };
}

export interface IterationSummary extends Cost, SideFigures {
  iteration: number;
  /** All that was generated: proofs, and the policy's conjectures. */
  samples: number;
  /** The proofs among them. */
  proofs: number;
  /** The repairs among those, if there were any. */
  repairs?: Tally;
  /** The conjectures that went to the prover. */
  conjectures: number;
  /** Dataset statements proved in this iteration or before. */
  proved: number;
  cumulativePassRate: number;
  /** What that rate is a share of. An iteration of an older run does not say. */
  statements?: number;
  /** Those of them that joined at its start. */
  added?: number;
  /** Those of `proved` whose proofs came from another run. */
  inherited?: number;
  /** Dataset statements shown to be false in this iteration or before. */
  refuted?: number;
  /** Of the conjectures that were kept. */
  health?: Health;
  funnel: Funnel;
  verdicts: VerdictCounts;
  /** The accepted proofs that lost an idle tail, step, hint or lemma, if any did. */
  idleTailsCut?: number;
  /** The rows of its shards. */
  rows: number;
  /** Whether it made a checkpoint. */
  trained: boolean;
  /** Of the checkpoint that it ends with, on `eval.files`. */
  heldOut?: SplitResult[];
  /** In the folder of an evaluation, its figures. */
  evaluation?: SplitResult[];
}
