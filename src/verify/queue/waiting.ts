/** Waits that can be cut short, since a server that is down never answers. */
import { setTimeout } from "node:timers/promises";

/** Ends early, and quietly, on abort. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

const FAREWELL_MS = 2000;

/** For tidying up on the way out. If it fails or takes long, the leases see to what is left. */
export async function tryBriefly(work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work.catch(() => undefined), pause(FAREWELL_MS, done.signal)]);
  done.abort();
}
