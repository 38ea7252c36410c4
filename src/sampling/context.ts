/** What it takes to sample and check, and what becomes of a prompt that is refused. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { type Policy, PromptRefused, PromptTooLong } from "../core/policy.js";
import type { Verifier } from "../core/verifier.js";
import type { RunEvent } from "./events.js";

/** Whoever started the work: how they stop it, and how they hear of it. */
export interface Caller {
  signal: AbortSignal;
  emit: (event: RunEvent) => void;
  notify: Notify;
  /** When `run.hours` will abort the signal, in milliseconds since 1970. */
  stopsAt?: number;
}

export interface Sampling extends Pick<Caller, "signal" | "emit"> {
  config: Config;
  policy: Policy;
  verifier: Verifier;
}

/** No samples, and a warning, where the model does not take the prompt. */
export function orSkip<T>({ emit }: Sampling, id: string, samples: Promise<T[]>): Promise<T[]> {
  return samples.catch((error: unknown) => {
    if (!(error instanceof PromptRefused)) throw error;
    const cause = error instanceof PromptTooLong ? "its prompt is too long" : "the server fails on it alone";
    emit({
      type: "warning",
      message: `${id} is passed over, and counts as no failure, since ${cause}: ${error.message}`,
    });
    return [];
  });
}

/** Where most prompts are passed over, the fault is in the settings and not in the statements. */
export function assertMostFit(skipped: number, total: number): void {
  if (skipped <= total / 2) return;
  throw new InputError(
    `${skipped} of ${total} prompts do not fit the model, or were refused, as the warnings say; give the model a longer context, or shorten policy.header`,
  );
}
