/** A few statements sampled and checked, to project how long an iteration takes. */
import pMap from "p-map";
import type { Config } from "../config/schema.js";
import type { Policy } from "../core/policy.js";
import { Random } from "../core/random.js";
import { proofKey } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";
import type { DatasetStatement } from "../data/statements.js";

const TRIAL_STATEMENTS = 8;

export interface Projection {
  samples: number;
  distinct: number;
  /** For the first iteration, in which the two overlap. */
  samplingSeconds: number;
  checkingSeconds: number;
}

export async function projectIteration(
  config: Config,
  dataset: readonly DatasetStatement[],
  policy: Policy,
  verifier: Verifier,
): Promise<Projection> {
  const trial = new Random(config.run.seed, "trial").shuffled(dataset).slice(0, TRIAL_STATEMENTS);
  const scale = Math.min(dataset.length, config.dataset.perIteration ?? Infinity) / trial.length;
  const { samples } = config.prove;
  const { signal } = new AbortController();
  const start = performance.now();
  const drawn = await Promise.all(
    trial.map((theorem, randomSeed) => policy.prove(theorem, { samples, randomSeed, signal })),
  );
  const samplingMs = performance.now() - start;
  const distinct = drawn.map((proofs) => [
    ...new Map(proofs.map((proof) => [proofKey(proof), proof])).values(),
  ]);
  // A run pays for the import once, so it is kept out of the trial.
  await Promise.all(trial.map((theorem) => verifier.checkStatement(theorem)));
  const timeCheck = async (theorem: DatasetStatement, index: number): Promise<number> => {
    const begun = performance.now();
    await verifier.verify(theorem, distinct[index]!);
    return performance.now() - begun;
  };
  const workerMs = (await pMap(trial, timeCheck, { concurrency: verifier.concurrency })).reduce(
    (a, b) => a + b,
  );
  return {
    samples: samples * trial.length,
    distinct: distinct.flat().length,
    samplingSeconds: (scale * samplingMs) / 1000,
    checkingSeconds: (scale * workerMs) / verifier.concurrency / 1000,
  };
}
