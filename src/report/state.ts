/** Whether a run is going on, and how much of it is left. */
import type { Config } from "../config/schema.js";
import { isOver, samplesIn } from "../selfplay/budget.js";
import type { AttemptCounts } from "../store/iteration-counts.js";
import type { Cost, IterationSummary } from "../store/iteration-summary.js";
import type { RunFolder } from "../store/run-folder.js";
import { type RunState, runState } from "../store/run-state.js";

export interface WorkLeft {
  /** Missing under a budget, where their number is only a cap. The unfinished one counts. */
  iterations?: number;
  budget?: { samples: number; left: number };
  /** At the pace of the last finished iteration, or of the unfinished one if that is slower. */
  seconds?: number;
  /** Until one has finished: what the first one's proving still takes, at its pace so far. */
  provingSeconds?: number;
}

export function stateOf({ path, store }: RunFolder): RunState {
  return runState(path, isOver(store.fact("config").run, store.finishedIterations()));
}

export function workLeft(
  { iterations: planned, budget }: Config["run"],
  finished: readonly IterationSummary[],
  next: AttemptCounts & Partial<Cost>,
): WorkLeft {
  const last = finished.at(-1);
  const unspent = budget === undefined ? Infinity : Math.max(0, budget - samplesIn(finished));
  // An iteration that has begun is finished, whatever it takes of the budget.
  const iterations = Math.min(planned - finished.length, Math.ceil(unspent / (last?.samples || 1)));
  const proving = next.verified > 0 ? next.stages?.proving : undefined;
  const provingSeconds = proving && proving * (next.planned / next.verified - 1);
  const spent = next.seconds ?? 0;
  const pace = last && Math.max(last.seconds, spent + (provingSeconds ?? 0));
  return {
    ...(budget === undefined
      ? { iterations }
      : { budget: { samples: budget, left: Math.max(0, unspent - next.proofs) } }),
    ...(pace === undefined ? { provingSeconds } : { seconds: iterations * pace - spent }),
  };
}
