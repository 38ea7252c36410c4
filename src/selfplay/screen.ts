/** Gives sampled conjectures their fates, short of being kept. */
import { RunError } from "../core/errors.js";
import type { Theorem } from "../core/theorem.js";
import { equivalenceOf, negationOf } from "../lean/signature.js";
import { statementKey } from "../lean/statement-text.js";
import { counterexample } from "../policy/builtin/counterexample.js";
import { workWithinBudget } from "../sampling/faults.js";
import { judgeProofs, judgeStatement } from "../sampling/judge.js";
import type { Fate, StoredConjecture } from "../store/conjecture-table.js";
import { inSlices, type Context } from "./context.js";

export type Sampled = StoredConjecture & Theorem & { seedStatement: string };

/** A statement whose conclusion is `False` is meant to have contradictory hypotheses. */
const FROM_CONTRADICTION = `
  intros
  fail_if_success guard_target = False
  exfalso
  first | omega | contradiction | grind`;

const BY_REARRANGING = `
  constructor <;> (intro other; intros; with_reducible (apply other <;> assumption))`;

/** Gives each conjecture that has no fate one of `duplicate`, `ill-formed`, `error` and `spare`. */
export async function checkForm(context: Context, conjectures: readonly Sampled[]): Promise<void> {
  const { store } = context.run;
  const seen = new Set<string>();
  const distinct = await inSlices(context, conjectures, (conjecture) => {
    const key = statementKey(conjecture);
    const isDuplicate = seen.has(key) || store.statements.datasetHas(key) || context.heldOut.has(conjecture);
    seen.add(key);
    if (isDuplicate) store.conjectures.decide(conjecture, "duplicate");
    return isDuplicate ? [] : conjecture;
  });
  const load = { pending: distinct.flat().filter(({ fate }) => fate === null), total: seen.size };
  const lost = await workWithinBudget(context, "checking conjectures", load, async (conjecture) => {
    const { verdict, message, typeKey } = await judgeStatement(context.verifier, conjecture);
    if (verdict === "bad-header") throw new RunError(`a header no longer elaborates: ${message}`);
    if (typeKey !== undefined) store.conjectures.note(conjecture, { typeKey });
    if (verdict !== "ok") store.conjectures.decide(conjecture, "ill-formed", { reason: message });
    else store.conjectures.decide(conjecture, context.heldOut.hasType(typeKey) ? "duplicate" : "spare");
  });
  for (const [conjecture, { message }] of lost)
    store.conjectures.decide(conjecture, "error", { reason: message });
}

/** Those with the type of an earlier one, or of any statement that the run has tried. */
export async function dropRepeatedTypes(context: Context, conjectures: readonly Sampled[]): Promise<void> {
  const { store } = context.run;
  const seen = new Map<string, Set<string>>();
  await inSlices(context, conjectures, (conjecture) => {
    const { header, typeKey } = conjecture;
    if (typeKey === null) return;
    const keys = seen.get(header) ?? new Set<string>();
    if (keys.has(typeKey) || store.statements.hasType(header, typeKey))
      store.conjectures.decide(conjecture, "duplicate");
    seen.set(header, keys.add(typeKey));
  });
}

/** What Lean can show at little cost that makes a conjecture worthless. */
export async function flawOf({ config, verifier }: Context, conjecture: Sampled): Promise<Fate | undefined> {
  const { refute, screen } = config.additions;
  const { header, statement, seedStatement } = conjecture;
  const trials: [Fate, string | undefined, string | undefined | false][] = [
    ["false", negationOf(statement), refute && counterexample(statement)],
    ["restated", equivalenceOf(statement, seedStatement), screen && BY_REARRANGING],
    ["vacuous", statement, screen && FROM_CONTRADICTION],
  ];
  for (const [fate, claim, proof] of trials) {
    if (!claim || !proof) continue;
    const [judged] = await judgeProofs(verifier, { header, statement: claim, name: "a conjecture" }, [
      { proof },
    ]);
    if (judged!.verdict === "proved") return fate;
  }
  return undefined;
}
