/** A run whose first samples are nearly all unusable stops, since the rest of its night would go the same way. */
import { existsSync } from "node:fs";
import { RunError } from "../core/errors.js";
import { sum } from "../core/format.js";
import { diagnose, drawsOf } from "../sampling/unusable.js";
import type { Attempt } from "../store/attempt-table.js";
import type { Context } from "./context.js";

/** Fewer samples, or those of fewer statements, may be unusable because the statements are hard. */
const ENOUGH_SAMPLES = 200;
const ENOUGH_STATEMENTS = 16;
const SHARE_TO_WARN_OF = 0.25;

/**
 * Returns what to call as each attempt ends. It waits for a fixed set of them, since unusable samples need no Lean,
 * and so end first. If the run has stopped for this before, the attempts that proved nothing start afresh.
 */
export function watchFirstSamples(context: Context, iteration: number): (attempt: Attempt) => void {
  const { config, run, emit } = context;
  const { attempts, samples } = run.store;
  const earlier = sum(run.store.finishedIterations().map(({ proofs }) => proofs));
  if (earlier >= ENOUGH_SAMPLES || existsSync(run.shards(iteration))) return () => {};
  const size = Math.max(ENOUGH_STATEMENTS, Math.ceil((1.25 * ENOUGH_SAMPLES) / config.prove.samples));
  const first = (): Attempt[] => attempts.of(iteration).slice(0, size);
  const examine = (): { text: string; share: number; isFatal: boolean } | undefined => {
    const seen = samples.upTo(first().at(-1)?.id ?? 0);
    const diagnosis = diagnose(seen);
    const isFatal = drawsOf(seen) >= ENOUGH_SAMPLES && (diagnosis?.share ?? 0) > config.run.maxUnusable;
    return diagnosis && { ...diagnosis, isFatal };
  };

  if (examine()?.isFatal) attempts.restartUnproved(iteration);
  const awaited = new Set(first().flatMap(({ id, correct }) => (correct === null ? id : [])));
  return ({ id }) => {
    const found = awaited.delete(id) && awaited.size === 0 ? examine() : undefined;
    if (found?.isFatal)
      throw new RunError(
        `${found.text}\nThey are drawn again on resuming; run.maxUnusable = 1 keeps them and goes on.`,
      );
    if (found && found.share >= SHARE_TO_WARN_OF) emit({ type: "warning", message: found.text });
  };
}
