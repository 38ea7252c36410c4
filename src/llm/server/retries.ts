/** Asking again after a passing fault. */
import pRetry from "p-retry";
import type { Notify } from "../../core/notify.js";
import { PassingFault } from "./endpoint.js";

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

/** One warning a minute, however many requests are failing. */
export function faultReporter(notify?: Notify, outcome = "trying again"): Notify {
  let quietUntil = 0;
  return (fault) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    notify?.(`Warning: ${fault}; ${outcome}`);
  };
}
