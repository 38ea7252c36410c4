/** The budget for faults of the verifier and of servers, which say nothing about a statement or a proof. */
import { listed, RunError } from "../core/errors.js";
import type { Sampling } from "./context.js";
import { type Work, workThrough } from "./work.js";

/** Wraps a step so that a fault puts its item off. Later steps pass over such an item. */
export type Guard<T> = (work: Work<T>) => Work<T>;

/** Beyond the budget, this many may be put off for the second pass, so that a small stage has one too. */
const FIRST_PASS_SLACK = 2;

interface Load<T> {
  pending: readonly T[];
  /** With those that are done, so that the budget does not shrink on resuming. */
  total: number;
  nameOf: (item: T) => string;
}

/**
 * Runs `pass` on the pending items, and once more on those that met a fault. Returns those that met one again.
 * Past the budget it throws, and resuming tries them all anew.
 */
export async function withinBudget<T>(
  { config, signal, emit }: Sampling,
  task: string,
  { pending, total, nameOf }: Load<T>,
  pass: (items: readonly T[], guard: Guard<T>) => Promise<void>,
): Promise<Map<T, RunError>> {
  // The margin keeps 0.29 × 100 from rounding down to 28.
  const budget = Math.floor(config.run.errorBudget * total + 1e-9);
  const lost = new Map<T, RunError>();
  let allowed = budget + FIRST_PASS_SLACK;
  const guard: Guard<T> = (work) => async (item) => {
    try {
      if (!lost.has(item)) await work(item);
    } catch (error) {
      if (!(error instanceof RunError) || signal.aborted) throw error;
      if (lost.set(item, error).size <= allowed) return;
      throw new RunError(
        `${error.message}\nThat stopped the work on ${nameOf(item)}. While ${task}, run.errorBudget allows faults on ${budget} of ${total}.`,
      );
    }
  };
  await pass(pending, guard);
  const again = [...lost.keys()];
  lost.clear();
  allowed = budget;
  await pass(again, guard);
  const [first] = lost.values();
  if (first) {
    const count = `${lost.size} of ${total} were lost to faults while ${task}, and count as no failure`;
    emit({
      type: "warning",
      message: `${count}: ${listed([...lost.keys()].map(nameOf))}. The first: ${first.message}`,
    });
  }
  return lost;
}

export function workWithinBudget<T>(
  context: Sampling,
  task: string,
  load: Load<T>,
  work: Work<T>,
): Promise<Map<T, RunError>> {
  return withinBudget(context, task, load, (some, guard) => workThrough(context, task, some, guard(work)));
}
