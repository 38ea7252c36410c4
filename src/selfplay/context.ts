/** What every step and every addition works with. */
import { setImmediate } from "node:timers/promises";
import type { Embedder } from "../core/policy.js";
import type { Trainer } from "../core/trainer.js";
import type { HeldOut } from "../eval/held-out.js";
import type { Renderer } from "../llm/renderer.js";
import type { Sampling } from "../sampling/context.js";
import type { RunFolder } from "../store/run-folder.js";
import type { VerdictCache } from "../verify/verdict-cache.js";

export interface Context extends Sampling {
  run: RunFolder;
  renderer: Renderer;
  embedder: Embedder;
  /** Without one, shards are written and the checkpoint stays. */
  trainer?: Trainer;
  heldOut: HeldOut;
  /** The cache behind `verifier`, unless runs share it. It holds messages too, so it is pruned with them. */
  ownCache?: VerdictCache;
}

export function embed(
  { embedder, signal }: Context,
  theorems: readonly { statement: string }[],
): Promise<Float32Array[]> {
  return embedder.embed(
    theorems.map(({ statement }) => statement),
    signal,
  );
}

/** Items in one transaction of `inSlices`. */
const SLICE_LENGTH = 256;

/** For work on the store that never waits: a signal is heard between slices. */
export async function inSlices<T, R>(
  { run, signal }: Context,
  items: readonly T[],
  work: (item: T) => R,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += SLICE_LENGTH) {
    await setImmediate();
    signal.throwIfAborted();
    results.push(
      ...run.store.atomically(() => items.slice(start, start + SLICE_LENGTH).map((item) => work(item))),
    );
  }
  return results;
}
