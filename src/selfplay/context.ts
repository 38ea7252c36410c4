/** What every stage works with. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { type Embedder, type Policy, PromptTooLong } from "../core/policy.js";
import type { Trainer } from "../core/trainer.js";
import type { Verifier } from "../core/verifier.js";
import type { HeldOut } from "../eval/held-out.js";
import type { Tiers } from "../evolve/tiers.js";
import type { Renderer } from "../llm/renderer.js";
import type { Guide } from "../policy/guide.js";
import type { RunFolder } from "../store/run-folder.js";
import type { VerdictCache } from "../verify/verdict-cache.js";
import type { RunEvent } from "./events.js";

/** What it takes to sample and check. */
export interface Sampling {
  config: Config;
  policy: Policy;
  verifier: Verifier;
  signal: AbortSignal;
  emit: (event: RunEvent) => void;
}

export interface Context extends Sampling {
  run: RunFolder;
  renderer: Renderer;
  embedder: Embedder;
  /** Without one, shards are written and the checkpoint stays. */
  trainer?: Trainer;
  guide?: Guide;
  /** The models of `additions.search`. */
  tiers?: Tiers;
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

/** No samples, and a warning, where the prompt does not fit the model. */
export function orSkip<T>({ emit }: Sampling, id: string, samples: Promise<T[]>): Promise<T[]> {
  return samples.catch((error: unknown) => {
    if (!(error instanceof PromptTooLong)) throw error;
    emit({
      type: "warning",
      message: `${id} is passed over, since its prompt is too long: ${error.message}`,
    });
    return [];
  });
}

/** Where most prompts are too long, the fault is in the settings and not in the statements. */
export function assertMostFit(skipped: number, total: number): void {
  if (skipped <= total / 2) return;
  throw new InputError(
    `${skipped} of ${total} prompts do not fit the model; lower policy.maxTokens, or shorten policy.header`,
  );
}
