/** Statements that stay unproved may be false, so their negations are tried too. */
import { negationOf } from "../lean/signature.js";
import { counterexample } from "../policy/builtin/counterexample.js";
import { workWithinBudget } from "../sampling/faults.js";
import { judgeStatement } from "../sampling/judge.js";
import type { Standing } from "../store/attempt-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import { inSlices, type Context } from "./context.js";

/** After 1, 4, 16, … failed attempts: most that fail again and again are true and hard. */
function isDue({ attempts }: Standing): boolean {
  return Number.isInteger(Math.log2(attempts) / 2);
}

/** Only if Lean finds that its type is exactly `¬` before the statement's, and not that of a held-out statement. */
async function confirmedNegation(
  { verifier, run, heldOut }: Context,
  { id, header, statement }: StoredStatement,
): Promise<string | undefined> {
  const [negation, typeKey] = [negationOf(statement), run.store.statements.typeOf(id)];
  if (negation === undefined || typeKey === undefined) return undefined;
  const check = await judgeStatement(verifier, { header, statement: negation });
  return check.negatedKey === typeKey && !heldOut.hasType(check.typeKey) ? negation : undefined;
}

/** The negations to try beside these unproved statements. */
export async function chooseNegations(context: Context, unproved: readonly Standing[]): Promise<number[]> {
  if (!context.config.additions.refute || !context.verifier.lean.givesTypes) return [];
  const { statements, negations } = context.run.store;
  const due = unproved.filter(isDue).map(({ statementId }) => statements.get(statementId));
  // One that Lean did not confirm is asked about again, since it may only have timed out.
  const pending = due.filter(({ id }) => !negations.of(id));
  const texts = new Map<number, string | undefined>();
  await workWithinBudget(context, "negating", { pending, total: due.length }, async (statement) => {
    texts.set(statement.id, await confirmedNegation(context, statement));
  });
  // In the statements' order, so that ids do not follow Lean's timing.
  const ids = await inSlices(context, due, ({ id, name, header }) => {
    const statement = texts.get(id);
    if (texts.has(id))
      negations.add(
        id,
        statement === undefined ? null : statements.addNegation({ header, statement }, `not-${name}`),
      );
    return negations.of(id) ?? [];
  });
  return ids.flat();
}

/** A disproof from small values, at a negation's first attempt. Later ones are left to the policy. */
export function cheapDisproof(
  { run: { store } }: Context,
  negationId: number,
  iteration: number,
): string | undefined {
  if (store.attempts.tallies(negationId, 0, iteration - 1).some(({ samples }) => samples > 0))
    return undefined;
  return counterexample(store.statements.get(store.negations.negatedBy(negationId)).statement);
}

export function reportRefutations({ run: { store }, emit }: Context, iteration: number): void {
  for (const refutation of store.negations.refutations()) {
    if (refutation.iteration === iteration)
      emit({ type: "refuted", id: store.statements.get(refutation.statementId).name });
  }
}
