/** Before the first iteration: statements that do not elaborate are set aside. */
import { checkAnswered } from "../data/open-answers.js";
import { RunError } from "../errors.js";
import type { Theorem } from "../theorem.js";
import type { StatementCheck, Verifier } from "../verify/verifier.js";
import type { Context } from "./context.js";
import { workWithinBudget } from "./faults.js";

/** Lean's word on a statement. A fault of the verifier is never held against it. */
export async function judgeStatement(verifier: Verifier, theorem: Theorem): Promise<StatementCheck> {
  const check = await checkAnswered(verifier, theorem);
  if (check.verdict === "error") throw new RunError(`the verifier keeps failing: ${check.message}`);
  return check;
}

export async function admitStatements(context: Context): Promise<void> {
  const { statements } = context.run.store;
  const unchecked = statements.unchecked();
  const checked = statements.progress();
  const load = { pending: unchecked, total: unchecked.length + checked.statements + checked.setAside };
  const lost = await workWithinBudget(context, "checking statements", load, async (statement) => {
    statements.recordCheck(statement.id, await judgeStatement(context.verifier, statement));
  });
  for (const [{ id }, { message }] of lost) statements.recordCheck(id, { verdict: "error", message });
  if (unchecked.length === 0) return;
  for (const { name, reason } of statements.setAside()) context.emit({ type: "set-aside", id: name, reason });
}
