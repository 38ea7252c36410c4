/** Gets through a stage's items, a bounded number at a time, and reports progress. */
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import pMap from "p-map";
import type { Sampling } from "./context.js";

export type Work<T> = (item: T) => Promise<void>;

/** Items in flight for each of the verifier's workers: enough that Lean never waits. */
const QUEUE_DEPTH = 32;

async function forEach<T>(
  { policy, verifier, signal }: Sampling,
  items: Iterable<T> | AsyncIterable<T>,
  work: Work<T>,
): Promise<void> {
  const inTurn = pLimit(1);
  const step = async (item: T): Promise<void> => {
    // One start per turn of the event loop: a policy in this process would shut out signals and Lean's replies.
    await inTurn(() => setImmediate());
    signal.throwIfAborted();
    await work(item);
  };
  await pMap(items, step, {
    concurrency: (policy.concurrency ?? 0) + verifier.concurrency * QUEUE_DEPTH,
    signal,
  });
}

function withProgress<T>({ emit }: Sampling, task: string, total: number, work: Work<T>): Work<T> {
  let done = 0;
  if (total > 0) emit({ type: "progress", task, done, total });
  return async (item) => {
    await work(item);
    emit({ type: "progress", task, done: ++done, total });
  };
}

export function workThrough<T>(
  context: Sampling,
  task: string,
  items: readonly T[],
  work: Work<T>,
): Promise<void> {
  return forEach(context, items, withProgress(context, task, items.length, work));
}

/** `draw` never waits for `check`, so it should leave what it draws on disk. A failure of either stops both. */
export async function drawAndCheck<T extends object>(
  context: Sampling,
  task: string,
  items: readonly T[],
  { draw, check }: { draw: Work<T>; check: Work<T> },
): Promise<void> {
  const end = new AbortController();
  const both = { ...context, signal: AbortSignal.any([context.signal, end.signal]) };
  const drawn = new PassThrough({ objectMode: true });
  const drawing = forEach(both, items, async (item) => {
    await draw(item);
    drawn.write(item);
  });
  const checking = forEach(both, drawn, withProgress(context, task, items.length, check));
  await Promise.all([drawing.then(() => drawn.end()), checking]).finally(() => end.abort());
}
