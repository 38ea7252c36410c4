/** What the page is told of a run, an iteration and a statement, whether live or in a report. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/schema.js";
import { sum } from "../core/format.js";
import { isOver } from "../selfplay/budget.js";
import { storedConfig } from "../selfplay/settings.js";
import { type AttemptCounts, attemptCounts, outcomeCounts, tallyCounts } from "../store/iteration-counts.js";
import type { Cost } from "../store/iteration-summary.js";
import type { RunFolder } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import {
  type Offspring,
  offspringOf,
  type StatementHistory,
  statementHistory,
} from "../store/statement-history.js";
import { newlyProvedCounts, statementCount } from "../store/statement-search.js";
import { type Bin, histogram } from "./histogram.js";
import { stateOf, type WorkLeft, workLeft } from "./state.js";
import { type Status, statusOf } from "./status.js";

export interface UnfinishedIteration extends AttemptCounts, Partial<Cost> {
  iteration: number;
  /** Dataset statements that Lean has yet to look at. */
  unchecked: number;
  /** Sampled so far. */
  conjectures: number;
}

/** It holds only chosen settings, since a report is passed around and the others name servers and paths. */
export interface RunView extends Status, RunState {
  name: string;
  method: Config["run"]["method"] | "eval";
  policy: Config["policy"]["kind"];
  samples: number;
  /** Missing under a budget, where the number of iterations is only a cap. */
  plannedIterations?: number;
  reward: Config["reward"];
  /** The dataset statements that each iteration was the first to prove. */
  newlyProved: Record<number, number>;
  unfinished?: UnfinishedIteration;
  left?: WorkLeft;
  /** In milliseconds since 1970. */
  writtenAt: number;
}

/** A served run that was moved, say. */
export interface UnreadableRun {
  name: string;
  error: string;
}

export interface Overview {
  runs: (RunView | UnreadableRun)[];
  /** By the same clock as `writtenAt`. */
  readAt: number;
}

export interface IterationView {
  conjectures: Bin[];
  dataset: Bin[];
  outcomes: Record<string, number>;
}

export interface StatementView extends StatementHistory {
  offspring: Offspring[];
  /** Whether earlier ones are left out. */
  hasMoreOffspring: boolean;
}

/** A reader may create an empty log, which is no sign of life. */
function lastWrite(folder: string): number {
  const files = ["run.db", "run.db-wal"].map((name) =>
    statSync(join(folder, name), { throwIfNoEntry: false }),
  );
  return Math.max(...files.map((file) => (file?.size ? file.mtimeMs : 0)));
}

function unfinishedIteration({ store }: RunFolder, status: Status): UnfinishedIteration {
  const [{ sql }, meter] = [store, store.fact("meter")];
  const iteration = status.iterations.length;
  return {
    ...(meter?.iteration === iteration && meter),
    iteration,
    ...attemptCounts(sql, iteration),
    unchecked: statementCount(sql, "dataset") - status.statements - status.setAside,
    conjectures: sum(Object.values(outcomeCounts(sql, iteration))),
  };
}

export function runView(run: RunFolder, name: string): RunView {
  const config = storedConfig(run);
  const status = statusOf(run.store);
  const next = unfinishedIteration(run, status);
  const isLeft = !isOver(config.run, status.iterations);
  return {
    ...status,
    ...stateOf(run),
    name,
    method: run.store.fact("isEvaluation") ? "eval" : config.run.method,
    policy: config.policy.kind,
    samples: config.prove.samples,
    plannedIterations: config.run.budget === undefined ? config.run.iterations : undefined,
    reward: config.reward,
    newlyProved: newlyProvedCounts(run.store.sql),
    unfinished: isLeft || next.planned > 0 ? next : undefined,
    left: isLeft ? workLeft(config.run, status.iterations, next) : undefined,
    writtenAt: lastWrite(run.path),
  };
}

export function iterationView(run: RunFolder, iteration: number): IterationView {
  const [{ sql }, { reward }] = [run.store, storedConfig(run)];
  const tallies = tallyCounts(sql, iteration);
  const conjectures = tallies.filter(({ kind }) => kind === "conjecture");
  const dataset = tallies.filter(({ kind }) => kind === "dataset");
  return {
    conjectures: histogram(conjectures, { max: reward.conjectureMaxPassRate, includesMax: true }),
    dataset: histogram(dataset, { max: reward.proverMaxPassRate, includesMax: false }),
    outcomes: outcomeCounts(sql, iteration),
  };
}

export function statementView(
  { store }: RunFolder,
  id: number,
  maxOffspring: number,
): StatementView | undefined {
  const history = statementHistory(store.sql, id);
  if (!history) return undefined;
  const offspring = offspringOf(store.sql, history, maxOffspring + 1);
  return {
    ...history,
    offspring: offspring.slice(0, maxOffspring),
    hasMoreOffspring: offspring.length > maxOffspring,
  };
}
