/** Asking again after a passing fault. */
import pRetry from "p-retry";
import { RunError } from "../../core/errors.js";
import { duration } from "../../core/format.js";
import type { Notify } from "../../core/notify.js";
import { mayBeStarting, PassingFault } from "./endpoint.js";

/** About a quarter of an hour in all: enough for a server to restart. */
const BACKOFF = { retries: 22, minTimeout: 250, maxTimeout: 60_000, randomize: true };
/** Before a server has answered, since a wrong address should be reported in seconds. */
export const FEW_RETRIES = 3;
const QUIET_MS = 60_000;

interface Options {
  signal?: AbortSignal;
  retries?: number;
  report?: Notify;
}

export function withRetries<T>(
  attempt: () => Promise<T>,
  { signal, retries = BACKOFF.retries, report }: Options,
): Promise<T> {
  const shouldRetry = (error: Error): boolean => {
    if (error instanceof PassingFault) report?.(error.message);
    return error instanceof PassingFault;
  };
  return pRetry(attempt, { ...BACKOFF, retries, signal, shouldRetry });
}

/** For the first call to a server, which may take minutes to load its model. `ask` paces itself, by its own retries. */
export async function onceStarted<T>(
  ask: () => Promise<T>,
  { startTimeout, notify, signal }: { startTimeout: number; notify?: Notify; signal?: AbortSignal },
): Promise<T> {
  const upBy = performance.now() + 1000 * startTimeout;
  const report = faultReporter(notify, `waiting up to ${duration(startTimeout)} for the server to start`);
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof RunError && mayBeStarting(error))) throw error;
      if (performance.now() >= upBy)
        throw new RunError(
          `${error.message}\nStart the server, correct its address, or raise policy.startTimeout.`,
        );
      report(error.message);
    }
  }
}

/** One warning a minute, however many requests are failing. */
export function faultReporter(notify?: Notify, outcome = "trying again"): Notify {
  let quietUntil = 0;
  return (fault) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    notify?.(`Warning: ${fault}; ${outcome}`);
  };
}
