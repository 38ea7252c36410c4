/** Which runs make up a comparison, and the settings of each. */
import { join } from "node:path";
import { type Assignment, assignmentsOf } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { ALL_BUT_TEST } from "../data/splits.js";
import { resolveConfig, resolveForSampling, SETTINGS } from "../selfplay/settings.js";
import { RunFolder } from "../store/run-folder.js";
import type { Arm } from "./arms.js";

export interface Plan {
  folder: string;
  arms: Arm[];
  seeds: number[];
  /** The settings of all arms, under each one's own. */
  shared: Assignment[];
}

export interface PlannedRun {
  arm: string;
  path: string;
  given: Assignment[];
  config: Config;
}

const ORIGIN = "stp compare";

/** A resumed run would keep a setting that the command has dropped, and a new run beside it would not. Its dataset stays. */
const NOTHING_INHERITED = SETTINGS.map(({ section, name }) => ({
  key: `${section}.${name}`,
  value: undefined,
  origin: ORIGIN,
})).filter(({ key }) => key !== "dataset.classes" && key !== "dataset.split");

export function runPath(folder: string, arm: string, seed: number): string {
  return join(folder, `${arm}-seed-${seed}`);
}

/** Without a `budget`, it ends where the shared settings say. */
export function plannedRun({ folder, shared }: Plan, arm: Arm, seed: number, budget?: number): PlannedRun {
  const chosen = [...NOTHING_INHERITED, ...shared, ...arm.settings];
  const { run, verify, dataset, keep, eval: evaluation } = resolveConfig(chosen);
  const path = runPath(folder, arm.name, seed);
  // By itself, sampling would take the test split that the other arms leave out.
  const needsSplit = run.method === "sampling" && dataset.split === undefined && !RunFolder.exists(path);
  budget ??= run.budget;
  const imposed = {
    ...(needsSplit && { dataset: { split: ALL_BUT_TEST } }),
    // An iteration with no sample ends a run, so this cap never comes before the budget.
    run: { seed, budget, iterations: budget ?? run.iterations },
    ...(evaluation.files.length > 0 && {
      eval: { eachIteration: evaluation.eachIteration ?? false },
      // The checkpoint to measure is the one before that of the iteration that passes the budget.
      ...(keep.checkpoints === 1 && { keep: { checkpoints: 2 } }),
    }),
    // A proof then has one verdict in all arms.
    verify: {
      cache: verify.cache ?? join(folder, "verdicts.db"),
      cacheTimeouts: verify.cacheTimeouts ?? true,
    },
  };
  const given = [...chosen, ...assignmentsOf(imposed, ORIGIN)].map((one) => ({ ...one, isReviewed: true }));
  return { arm: arm.name, path, given, config: resolveForSampling(given) };
}
