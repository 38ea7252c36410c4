/** An evaluation in a folder: a run of one iteration that only samples. `stp eval --run` and the library both come here. */
import { type Assignment, assignmentsOf } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { changesBetween } from "../core/changes.js";
import { readDataset } from "../data/statements.js";
import { type Measured, resultsBySplit } from "../eval/evaluate.js";
import { HeldOut } from "../eval/held-out.js";
import { measureStored, writeResults } from "../eval/stored-evaluation.js";
import { Renderer } from "../llm/renderer.js";
import type { SplitResult } from "../reward/pass-at-k.js";
import type { Caller } from "../sampling/context.js";
import type { Attempt } from "../store/attempt-table.js";
import type { RunFolder } from "../store/run-folder.js";
import { admitStatements } from "./admit.js";
import { createRun } from "./create-run.js";
import { watchFirstSamples } from "./first-samples.js";
import type { StepContext } from "./hooks.js";
import { Meter } from "./meter.js";
import { type OwnParts, withParts } from "./parts.js";
import { adoptSettings, inFolder, withCache, writeTo } from "./resume-run.js";
import { assertSameRun } from "./same-run.js";
import {
  inheritedSettings,
  namesDataset,
  resolveConfig,
  resolveForSampling,
  storedConfig,
} from "./settings.js";
import { rewardProver } from "./steps/prover-reward.js";
import { summarise } from "./summary.js";
import { countingWaits } from "./waits.js";

export interface Evaluation {
  measured: Measured;
  results: SplitResult[];
}

/** The file of settings may be a run's, whose other settings are then free to change. */
const USED =
  /^((policy|repair|reward|verify|queue|lean|shards)\.|dataset\.(?!perIteration)|(run\.(seed|hours|errorBudget)|prove\.samples|classes\.shareSamples|trainer\.model)$)/;

/** Unusable replies get a warning and no stop, since they are part of what is measured. */
const ONLY_SAMPLING = assignmentsOf({ run: { method: "sampling", iterations: 1, maxUnusable: 1 } }, "eval");

const NO_CONJECTURES = { provable: 0, barelyProvable: 0, elegant: 0, rewarded: 0 };

/** A run may change these as it goes, but one figure cannot stand for two limits. */
function limitsOf({ policy, verify }: Config): Record<string, unknown> {
  return {
    "policy.maxTokens": policy.maxTokens,
    "verify.timeout": verify.timeout,
    "verify.memory": verify.memory,
  };
}

async function evaluateIn(context: StepContext): Promise<Evaluation> {
  const { config, run, policy, signal } = context;
  await admitStatements(context);
  const meter = new Meter(context, 0);
  const start = async (): Promise<(attempt: Attempt) => void> => {
    await policy.load(run.checkpointBefore(0), signal);
    return watchFirstSamples(context, 0);
  };
  const counting = countingWaits(context, meter.waits);
  const measured = await meter.time("proving", () => measureStored(counting, run.store, start));
  const results = resultsBySplit(measured, config.prove.samples);
  // For `export`. Its warnings are about training.
  await rewardProver({ ...context, emit: () => {} }, 0);
  await writeResults(run, measured);
  const counts = await summarise(context, 0, NO_CONJECTURES);
  run.store.finishIteration({ ...counts, rows: 0, trained: false, evaluation: results, ...meter.cost });
  run.writeMirrors();
  return { measured, results };
}

export function startOrResumeEvaluation(
  path: string,
  all: Assignment[],
  caller: Caller,
  own: OwnParts = {},
): Promise<Evaluation> {
  const { notify, signal, emit } = caller;
  return inFolder(path, "eval", caller, async (existing) => {
    const isNamed = namesDataset(all);
    const given = all.filter(({ key }) => USED.test(key));
    const assignments = [...(existing ? inheritedSettings(existing) : []), ...given, ...ONLY_SAMPLING];
    const config = own.policy ? resolveConfig(assignments) : resolveForSampling(assignments);
    const dataset = !existing || isNamed ? await readDataset(config.dataset, notify) : undefined;
    const [renderer, heldOut] = [await Renderer.open(config), new HeldOut()];

    return withParts(config, { own }, caller, async ({ ownParts, ...parts }) => {
      const resume = async (run: RunFolder): Promise<Evaluation> => {
        const changes = changesBetween(limitsOf(storedConfig(run)), limitsOf(config));
        const leanVersion = parts.verifier.lean.version;
        await assertSameRun(run, { config, leanVersion, ownParts, heldOut, dataset, changes }, notify);
        await adoptSettings(run, config, notify);
        const { checkpoint, model } = config.policy;
        // It may come from the folder alone.
        if (existing && (checkpoint ?? model)) notify(`Resuming the evaluation of ${checkpoint ?? model}.`);
        return withCache({ ...parts, config, run, renderer, heldOut, signal, emit }, evaluateIn);
      };
      if (existing) return resume(existing);
      await createRun(
        path,
        config,
        dataset!,
        { ...parts, signal, notify, ownParts },
        { facts: { isEvaluation: true } },
      );
      return writeTo(path, caller, resume);
    });
  });
}
