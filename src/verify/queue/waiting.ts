/** Waits that can be cut short, since a server that is down never answers. */
import { setTimeout } from "node:timers/promises";

/** Ends early, and quietly, on abort. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/** Rejects with the signal's reason on abort. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

const FAREWELL_MS = 2000;

/** For tidying up on the way out. If it fails or takes long, the leases see to what is left. */
export async function tryBriefly(work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work.catch(() => undefined), pause(FAREWELL_MS, done.signal)]);
  done.abort();
}
