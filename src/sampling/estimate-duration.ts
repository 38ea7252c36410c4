/** A few statements sampled and checked, to estimate how long an iteration takes. */
import pMap from "p-map";
import { Random } from "../core/random.js";
import type { DatasetStatement } from "../data/statements.js";
import { assertMostFit, type Sampling } from "./context.js";
import { Sampler } from "./sampler.js";

const TRIAL_STATEMENTS = 8;

export interface Estimate {
  samples: number;
  distinct: number;
  /** For the first iteration, in which the two overlap. */
  samplingSeconds: number;
  checkingSeconds: number;
}

export async function estimateDuration(
  context: Sampling,
  dataset: readonly DatasetStatement[],
): Promise<Estimate> {
  const { config, verifier } = context;
  const trial = new Random(config.run.seed, "trial").shuffled(dataset).slice(0, TRIAL_STATEMENTS);
  const scale = Math.min(dataset.length, config.dataset.perIteration ?? Infinity) / trial.length;
  const { samples } = config.prove;
  const samplers = trial.map(
    (row, seed) => new Sampler(context, { ...row, name: row.id }, { samples }, seed),
  );
  const start = performance.now();
  await Promise.all(samplers.map((sampler) => sampler.draw()));
  const samplingMs = performance.now() - start;
  assertMostFit(samplers.filter(({ log }) => log.drawn() === 0).length, trial.length);
  // A run pays for the import once, so it is kept out of the trial.
  await Promise.all(trial.map((theorem) => verifier.checkStatement(theorem)));
  const totals = { samples: 0, distinct: 0, workerMs: 0 };
  const timeCheck = async (sampler: Sampler): Promise<void> => {
    const begun = performance.now();
    const checked = await sampler.check();
    totals.workerMs += performance.now() - begun;
    totals.samples += checked.samples;
    totals.distinct += checked.distinct;
  };
  await pMap(samplers, timeCheck, { concurrency: verifier.concurrency });
  return {
    ...totals,
    samplingSeconds: (scale * samplingMs) / 1000,
    checkingSeconds: (scale * totals.workerMs) / verifier.concurrency / 1000,
  };
}
