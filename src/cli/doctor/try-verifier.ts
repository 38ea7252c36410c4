/** The verifier, as `stp doctor` opens it. */
import type { Config } from "../../config/schema.js";
import type { Verifier } from "../../core/verifier.js";
import { withVerifier } from "../../verify/open-verifier.js";
import { notify } from "../output.js";

export function uncached(config: Config): Config {
  return { ...config, verify: { ...config.verify, cache: undefined } };
}

/** A queue counts only the workers that it has, and fails where a run would wait for one. */
export async function tryVerifier<T>(config: Config, use: (verifier: Verifier) => Promise<T>): Promise<T> {
  const queue = { ...config.queue, plannedWorkers: 0 };
  return withVerifier({ ...config, queue }, notify, async (verifier) => {
    if (verifier.concurrency > 0) return use(verifier);
    throw new Error("the queue's server answers, but no `stp worker` with this Lean and library has joined");
  });
}
