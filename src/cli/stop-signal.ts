/** What stops a run from outside: SIGINT, SIGTERM, and the end of `run.hours`. */
import { TIME_IS_UP } from "../core/abort.js";

/** How long a clean stop may take. Slurm kills 30 s after its SIGTERM. */
const GRACE_MS = 20_000;

/**
 * The hours count from the start of the process and include the stop. Where that overruns, `giveUp` should exit:
 * a run loses no more by it than by a clean stop.
 */
export function stopSignal(hours: number | undefined, giveUp: () => void): AbortSignal {
  const controller = new AbortController();
  const stop = (reason: string, graceMs: number): void => {
    controller.abort(reason);
    setTimeout(giveUp, graceMs).unref();
  };
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop(name, GRACE_MS));
  if (hours !== undefined) {
    const limitMs = hours * 3_600_000;
    const graceMs = Math.min(GRACE_MS, limitMs / 10);
    const leftMs = Math.max(0, limitMs - graceMs - process.uptime() * 1000);
    setTimeout(() => stop(TIME_IS_UP, graceMs), leftMs).unref();
  }
  return controller.signal;
}
