/** A run's state in words, for the page and for `stp status`. */
import { duration } from "../core/format.js";
import type { RunState } from "../store/run-state.js";

/** A running process gives a sign of life every 10 s, unless it is busy or suspended. */
const SUSPICIOUS_SILENCE_MS = 120_000;

/** `now` is by the same clock as the state. */
export function stateText({ state, reason, seenAt, stopsAt }: RunState, now: number): string {
  const span = (ms: number): string => duration(Math.max(0, Math.round(ms / 1000)));
  const age = seenAt === undefined ? 0 : now - seenAt;
  if (state === "running") {
    if (age > SUSPICIOUS_SILENCE_MS) return `Running, but silent for ${span(age)}.`;
    return stopsAt === undefined ? "Running." : `Running; its time is up in ${span(stopsAt - now)}.`;
  }
  const when = seenAt === undefined ? "" : ` ${span(age)} ago`;
  if (state === "finished") return "Finished.";
  if (state === "failed") return `Failed${when}: ${reason}`;
  return `Stopped${when}${reason ? `: ${reason}` : ""}.`;
}
