/** Ending work early. */
import { addAbortListener } from "node:events";

/** The reason of a signal that `run.hours` gave. */
export const TIME_IS_UP = "time";

/** Rejects as soon as the signal does, for work that takes none. That work goes on until its owner is closed. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason as Error));
    work.finally(() => listener[Symbol.dispose]()).then(resolve, reject);
  });
}
