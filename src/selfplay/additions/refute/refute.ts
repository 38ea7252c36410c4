/** Statements that stay unproved may be false, so their negations are tried too. The store retires the refuted. */
import { InputError } from "../../../core/errors.js";
import { negationOf } from "../../../lean/signature.js";
import { workWithinBudget } from "../../../sampling/faults.js";
import { isProof, judgeStatement } from "../../../sampling/judge.js";
import type { StatementProgress } from "../../../store/attempt-table.js";
import { refutations } from "../../../store/refutations.js";
import type { StoredStatement } from "../../../store/statement-table.js";
import { type Context, inSlices } from "../../context.js";
import type { Addition, Planner } from "../../hooks.js";
import { counterexample } from "./counterexample.js";

/** A negation gets this share of its statement's samples, since most statements are true. */
const NEGATION_SHARE = 1 / 4;

export const refute: Addition = {
  order: 10,
  isDefault: true,
  summary: "Try the negation of a statement that stays unproved, and retire it once that is proved.",

  /** By default a back end without types just refutes no statement. Asked for by name, that is refused. */
  open({ verifier, askedIn }) {
    if (askedIn === undefined || verifier.lean.givesTypes) return {};
    throw new InputError(`${askedIn}: additions.refute needs verify.kind "native" or "queue"`);
  },

  moreStatements: chooseNegations,

  async reasonToDrop({ verifier }, { header, statement }) {
    const [negation, proof] = [negationOf(statement), counterexample(statement)];
    return negation && proof && (await isProof(verifier, header, negation, proof)) ? "false" : undefined;
  },

  plan: planNegations,

  afterProving({ run: { store }, emit }, iteration) {
    for (const { statementId } of refutations(store.sql).filter((one) => one.iteration === iteration))
      emit({ type: "refuted", id: store.statements.get(statementId).name });
  },

  /** A disproof is worth learning however easily it came. */
  alwaysRewarded: ({ run }) => refutations(run.store.sql).map(({ negationId }) => negationId),
};

/** After 1, 4, 16, … failed attempts: most that fail again and again are true and hard. */
function isDue({ attempts }: StatementProgress): boolean {
  return Number.isInteger(Math.log2(attempts) / 2);
}

/** Only if Lean finds that its type is exactly `¬` before the statement's, and not that of a held-out statement. */
async function confirmedNegation(
  { verifier, run, heldOut }: Context,
  { id, header, statement }: StoredStatement,
): Promise<string | undefined> {
  const negation = negationOf(statement);
  const type = run.store.sql.first<{ key: string }>("SELECT key FROM types WHERE statement_id = ?", id);
  if (negation === undefined || type === undefined) return undefined;
  const negated = { header, statement: negation };
  const check = await judgeStatement(verifier, negated);
  return check.negatedKey === type.key && !heldOut.hasCopy(negated, check) ? negation : undefined;
}

async function chooseNegations(context: Context, unproved: readonly StatementProgress[]): Promise<number[]> {
  if (!context.verifier.lean.givesTypes) return [];
  const { statements, sql } = context.run.store;
  const negationIdOf = (id: number): number | null | undefined =>
    sql.column<number | null>("SELECT negation_id FROM negations WHERE statement_id = ?", id)[0];
  const due = unproved.filter(isDue).map(({ statementId }) => statements.get(statementId));
  // One that Lean did not confirm is asked about again, since it may only have timed out.
  const pending = due.filter(({ id }) => !negationIdOf(id));
  const texts = new Map<number, string | undefined>();
  await workWithinBudget(
    context,
    "negating",
    { pending, total: due.length, nameOf: ({ name }) => name },
    async (statement) => {
      texts.set(statement.id, await confirmedNegation(context, statement));
    },
  );
  // In the statements' order, so that ids do not follow Lean's timing.
  const ids = await inSlices(context, due, ({ id, name, header }) => {
    const statement = texts.get(id);
    const added = statement ? statements.add("negation", { header, statement }, `not-${name}`) : null;
    if (texts.has(id)) sql.run("INSERT OR REPLACE INTO negations VALUES (?, ?)", id, added);
    return negationIdOf(id) ?? [];
  });
  return ids.flat();
}

/** A negation's first attempt is a counterexample, if there is one. Later ones are the policy's. */
function planNegations({ run: { store } }: Context, iteration: number, earlier: Planner): Planner {
  const negated = new Map(store.sql.map<number, number>("SELECT negation_id, statement_id FROM negations"));
  return (id) => {
    const original = negated.get(id);
    if (original === undefined) return earlier(id);
    const isFirst = store.attempts.drawnBefore(id, iteration).samples === 0;
    const proof = isFirst ? counterexample(store.statements.get(original).statement) : undefined;
    if (proof !== undefined) return { samples: 0, given: [{ proof }], drawsAll: true };
    return { samples: Math.ceil(NEGATION_SHARE * earlier(original).samples), drawsAll: true };
  };
}
