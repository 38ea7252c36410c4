/** The end of step 2: which sampled conjectures are new, elaborate, and are drawn for proving. */
import { excerpt, RunError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { statementKey } from "../../lean/statement-text.js";
import { workWithinBudget } from "../../sampling/faults.js";
import { judgeStatement } from "../../sampling/judge.js";
import type { ConjectureOutcome } from "../../store/conjecture-table.js";
import { inSlices, type Context } from "../context.js";
import type { SampledConjecture, StepContext } from "../hooks.js";

const USABLE: (ConjectureOutcome | null)[] = ["spare", "kept"];
const UNFIT: (ConjectureOutcome | null)[] = [null, "duplicate", "ill-formed", "error"];

function nameOf({ statement }: SampledConjecture): string {
  return `the conjecture ${excerpt(statement)}`;
}

/** Gives each conjecture that has no outcome one of `duplicate`, `ill-formed`, `error` and `spare`. */
export async function checkForm(context: Context, conjectures: readonly SampledConjecture[]): Promise<void> {
  const { store } = context.run;
  const seen = new Set<string>();
  const distinct = await inSlices(context, conjectures, (conjecture) => {
    const key = statementKey(conjecture);
    const isDuplicate =
      seen.has(key) || store.statements.datasetHas(key) || context.heldOut.hasCopy(conjecture);
    seen.add(key);
    if (isDuplicate) store.conjectures.decide(conjecture, "duplicate");
    return isDuplicate ? [] : conjecture;
  });
  const load = {
    pending: distinct.flat().filter(({ outcome }) => outcome === null),
    total: seen.size,
    nameOf,
  };
  const lost = await workWithinBudget(context, "checking conjectures", load, async (conjecture) => {
    const check = await judgeStatement(context.verifier, conjecture);
    const { verdict, message, typeKey } = check;
    if (verdict === "bad-header") throw new RunError(`a header no longer elaborates: ${message}`);
    if (typeKey !== undefined) store.conjectures.note(conjecture, { typeKey });
    if (verdict !== "ok") store.conjectures.decide(conjecture, "ill-formed", { reason: message });
    else
      store.conjectures.decide(
        conjecture,
        context.heldOut.hasCopy(conjecture, check) ? "duplicate" : "spare",
      );
  });
  for (const [conjecture, { message }] of lost)
    store.conjectures.decide(conjecture, "error", { reason: message });
}

/** A random order in which the aims take turns, so that none crowds out another. */
export function inKeepingOrder(
  { config }: Context,
  iteration: number,
  conjectures: readonly SampledConjecture[],
): SampledConjecture[] {
  // Those that `dropUnwanted` took keep their places, so that the order is the same before and after it.
  const candidates = conjectures.filter(({ outcome }) => !UNFIT.includes(outcome));
  const turns: Record<string, number> = {};
  return new Random(config.run.seed, "keep", iteration)
    .shuffled(candidates)
    .map((conjecture) => ({ conjecture, turn: (turns[conjecture.aim] = (turns[conjecture.aim] ?? 0) + 1) }))
    .sort((left, right) => left.turn - right.turn)
    .map(({ conjecture }) => conjecture)
    .filter(({ outcome }) => USABLE.includes(outcome));
}

/** Asks for reasons only as far as it takes to find `wanted` without one. */
export async function dropUnwanted(
  context: StepContext,
  candidates: readonly SampledConjecture[],
  wanted: number,
): Promise<void> {
  let dropped = 0;
  const judge = async (conjecture: SampledConjecture): Promise<void> => {
    for (const hooks of context.hooks) {
      const reason = await hooks.reasonToDrop?.(context, conjecture);
      if (reason === undefined) continue;
      dropped++;
      return context.run.store.conjectures.decide(conjecture, reason);
    }
  };
  for (let next = 0; next < Math.min(wanted + dropped, candidates.length);) {
    const pending = candidates.slice(next, wanted + dropped);
    next += pending.length;
    await workWithinBudget(context, "checking conjectures", { pending, total: wanted, nameOf }, judge);
  }
}
