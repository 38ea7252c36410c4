/** Before their first iteration: statements that do not elaborate, or are held out, are set aside. */
import { InputError, listed, RunError } from "../core/errors.js";
import type { StatementCheck } from "../core/verifier.js";
import { workWithinBudget } from "../sampling/faults.js";
import { judgeStatement, reportCauses } from "../sampling/judge.js";
import type { StoredStatement } from "../store/statement-table.js";
import { SetAsideTally } from "../verify/set-aside-causes.js";
import type { Context } from "./context.js";

export const HELD_OUT = {
  type: { verdict: "bad-statement", message: "it has the type of a statement of eval.files" },
  class: { verdict: "bad-statement", message: "it has the class of a statement of eval.files" },
  header: { verdict: "bad-statement", message: "its header has a copy of a statement of eval.files" },
} satisfies Record<string, StatementCheck>;

const CLASSMATE = "a member of its class has the type of a statement of eval.files";

export function isHeldOutReason(reason: string | null): boolean {
  return reason === CLASSMATE || Object.values(HELD_OUT).some(({ message }) => message === reason);
}

/** A copy takes its class with it, even if it joins a class that the run has tried. */
function setClassmatesAside({ run: { store }, emit }: Context): void {
  store.classes.setAsideWith(HELD_OUT.type.message, CLASSMATE);
  const tried = store.classes.leftBeside(HELD_OUT.type.message);
  if (tried.length === 0) return;
  store.atomically(() => {
    for (const { id } of tried) {
      store.withheld.addStatement(id);
      store.statements.recordCheck(id, { verdict: "bad-statement", message: CLASSMATE });
    }
  });
  const names = tried.map(({ name }) => name);
  const message =
    `a copy of a statement of eval.files is in the class of ${listed(names, 3)}. That class is left out from now on, ` +
    "but earlier shards and checkpoints may have it, so the held-out results may be too high";
  emit({ type: "warning", message });
}

function unlessHeldOut(
  { heldOut, run }: Context,
  statement: StoredStatement & { class?: string },
  check: StatementCheck,
): StatementCheck {
  if (heldOut.hasCopy(statement, check) || run.store.withheld.hasStatement(statement.id))
    return HELD_OUT.type;
  if (heldOut.hasClass(statement.class)) return HELD_OUT.class;
  return heldOut.isInHeader(statement) ? HELD_OUT.header : check;
}

/** Returns how many there were. */
async function checkUnchecked(context: Context): Promise<number> {
  const { classes, statements } = context.run.store;
  const pending = statements.unchecked();
  if (pending.length === 0) return 0;
  const checked = statements.progress();
  const load = {
    pending,
    total: pending.length + checked.statements + checked.setAside,
    nameOf: ({ name }: { name: string }) => name,
  };
  const goodHeaders = statements.headersThatElaborate();
  const members = classes.members();
  const lost = await workWithinBudget(context, "checking statements", load, async (statement) => {
    const check = await judgeStatement(context.verifier, statement);
    if (check.verdict === "bad-header" && goodHeaders.has(statement.header))
      throw new RunError(`a header no longer elaborates: ${check.message}`);
    if (check.verdict === "ok") goodHeaders.add(statement.header);
    const member = { ...statement, class: members.get(statement.id)?.class };
    statements.recordCheck(statement.id, unlessHeldOut(context, member, check));
  });
  for (const [{ id }, { message }] of lost) statements.recordCheck(id, { verdict: "error", message });
  return pending.length;
}

export async function admitStatements(context: Context): Promise<void> {
  const { statements } = context.run.store;
  const hasChecked = (await checkUnchecked(context)) > 0;
  if (hasChecked) {
    // A header may have failed, on a slow or broken worker, before it was known to be good.
    statements.reconsider("faults");
    await checkUnchecked(context);
  }
  // Every time, since a kill may have come just after the last check.
  setClassmatesAside(context);
  if (hasChecked) {
    for (const { name, reason } of statements.setAside())
      context.emit({ type: "set-aside", id: name, reason });
    reportCauses(context, new SetAsideTally(statements.failedChecks()));
  }
  if (!context.heldOut.isEmpty && statements.progress().statements === 0)
    throw new InputError("every statement of the dataset that elaborates is held out by eval.files");
}
