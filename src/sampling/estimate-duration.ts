/** A few statements sampled and checked, to estimate how long an iteration takes. */
import pMap from "p-map";
import { Random } from "../core/random.js";
import type { DatasetStatement } from "../data/statements.js";
import type { LoggedSample } from "../store/sample-table.js";
import { assertMostFit, type Sampling } from "./context.js";
import { MemoryLog } from "./sample-log.js";
import { Sampler } from "./sampler.js";

const TRIAL_STATEMENTS = 8;

export interface Estimate {
  samples: LoggedSample[];
  /** For the first tries of the first iteration, in which the two overlap. */
  samplingSeconds: number;
  checkingSeconds: number;
}

export async function estimateDuration(
  context: Sampling,
  dataset: readonly DatasetStatement[],
): Promise<Estimate> {
  const { config, verifier } = context;
  // A repair would put the model's time down to Lean.
  const firstTries = { ...context, config: { ...config, repair: { rounds: 0 } } };
  const trial = new Random(config.run.seed, "trial").shuffled(dataset).slice(0, TRIAL_STATEMENTS);
  const scale = Math.min(dataset.length, config.dataset.perIteration ?? Infinity) / trial.length;
  const { samples } = config.prove;
  const samplers = trial.map(
    (row, seed) => new Sampler(firstTries, { ...row, name: row.id }, { samples }, seed, new MemoryLog()),
  );
  const start = performance.now();
  await Promise.all(samplers.map((sampler) => sampler.draw()));
  const samplingMs = performance.now() - start;
  assertMostFit(samplers.filter(({ log }) => log.drawn() === 0).length, trial.length);
  // A run pays for the import once, so it is kept out of the trial.
  await Promise.all(trial.map((theorem) => verifier.checkStatement(theorem)));
  let workerMs = 0;
  const timeCheck = async (sampler: Sampler): Promise<void> => {
    const begun = performance.now();
    await sampler.check();
    workerMs += performance.now() - begun;
  };
  await pMap(samplers, timeCheck, { concurrency: verifier.concurrency });
  return {
    samples: samplers.flatMap(({ log }) => log.samples),
    samplingSeconds: (scale * samplingMs) / 1000,
    checkingSeconds: (scale * workerMs) / verifier.concurrency / 1000,
  };
}
