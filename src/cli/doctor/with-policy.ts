/** The policy, as `stp doctor` opens it: however a check ends, the servers are left as they were found. */
import type { Config } from "../../config/schema.js";
import { messageOf, RunError } from "../../core/errors.js";
import type { Policy } from "../../core/policy.js";
import { openPolicy } from "../../policy/open-policy.js";
import { notify, warn } from "../output.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** The checks that need a loaded policy are then not worth the same wait. */
export class NotLoaded extends Error {}

/** A signal ends the process only once `work` has cleaned up. Nor does a second one, since `npx` may pass on Ctrl-C twice. */
export async function holdingSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const onSignal = (name: string): void => {
    if (stop.signal.aborted) return;
    // The terminal, or the pipe's reader, may be gone.
    process.stderr.on("error", () => undefined);
    notify(`stp: stopped by ${name}; putting things back as they were. Ctrl-\\ ends it at once.`);
    stop.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(stop.signal);
  } catch (error) {
    if (stop.signal.aborted && error instanceof RunError) notify(`stp: ${error.message}`);
    throw error;
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
    if (stop.signal.aborted) process.exit(1);
  }
}

export async function withPolicy<T>(
  config: Config,
  signal: AbortSignal,
  use: (policy: Policy) => Promise<T>,
): Promise<T> {
  const notLoaded = (error: unknown): never => {
    throw signal.aborted ? error : new NotLoaded(messageOf(error));
  };
  const policy = await openPolicy(config, notify, { restores: true }).catch(notLoaded);
  let result: T;
  try {
    await policy.load(config.policy.checkpoint, signal).catch(notLoaded);
    signal.throwIfAborted();
    result = await use(policy);
  } catch (error) {
    // The first failure is the one to mend.
    await policy.close?.().catch((second: unknown) => warn(messageOf(second)));
    throw error;
  }
  await policy.close?.();
  return result;
}
