/** Stuck statements in other words: Lean-checked variants go to the prover, and their proofs are carried back. */
import { RunError } from "../../core/errors.js";
import type { Sql } from "../../core/sqlite.js";
import { type Proof, proofLength } from "../../core/theorem.js";
import { carryBack } from "../../restate/carry-back.js";
import { assertRestates, restatementOf, type Variant } from "../../restate/restate.js";
import { workWithinBudget } from "../../sampling/faults.js";
import type { Attempt, StatementProgress } from "../../store/attempt-table.js";
import type { RestateFigures } from "../../store/iteration-summary.js";
import type { StoredStatement } from "../../store/statement-table.js";
import { dealAmong } from "../class-shares.js";
import { inSlices, type Context } from "../context.js";
import type { Addition, Planner } from "../hooks.js";
import { isStuck, rescue, stillStuck } from "./shared/stuck.js";

/** One is enough unless it runs into a limit, now that the equivalence is checked with it. */
const MOST_CARRIED = 4;

export const restate: Addition = {
  order: 100,
  isDefault: false,
  summary: "Spread a stuck statement's samples over equivalent variants, and carry a variant's proof back.",
  settings: ["stuck.after", "stuck.variants"],

  open({ verifier }) {
    assertRestates(verifier);
    return {};
  },
  moreStatements: chooseVariants,
  plan: planTurns,
  afterProving: carryProofsBack,
  figures: ({ sql }) => ({
    restated: sql.first<RestateFigures>(
      `SELECT count(DISTINCT statement_id) AS statements, count(*) AS variants,
              (SELECT count(*) FROM rescues WHERE source = 'variant') AS unlocked FROM variants`,
    ),
  }),
};

/** As Lean gave them, perhaps none; `undefined` if it has not been asked. */
function variantsOf(sql: Sql, statementId: number): Variant[] | undefined {
  return sql.json("SELECT json FROM restatements WHERE statement_id = ?", statementId);
}

/** In the order of `variantsOf`. */
function variantIds(sql: Sql, statementId: number): number[] {
  return sql.column("SELECT variant_id FROM variants WHERE statement_id = ? ORDER BY 1", statementId);
}

async function usableVariants(context: Context, original: StoredStatement): Promise<Variant[]> {
  const { config, verifier, heldOut } = context;
  const { header, statement, name } = original;
  const options = { count: config.stuck.variants, seed: config.run.seed };
  const { verdict, message, variants } = await restatementOf(verifier, { header, statement }, options);
  // A statement is restated once, so a fault must not pass for having no variant.
  if (verdict === "error" || verdict === "bad-header")
    throw new RunError(`the verifier keeps failing on ${name}: ${message}`);
  // A held-out one would reach the shards twice: as itself, and as a lemma of the original's proof.
  const areHeld = await Promise.all(
    variants.map((variant) => heldOut.findsCopy(verifier, { ...variant, header })),
  );
  return variants.filter((_, index) => !areHeld[index]);
}

/** The variants to try beside these unproved statements. Each statement is restated once. */
async function chooseVariants(context: Context, unproved: readonly StatementProgress[]): Promise<number[]> {
  const { statements, sql } = context.run.store;
  const due = unproved
    .filter((progress) => isStuck(context, progress))
    .map(({ statementId }) => statements.get(statementId));
  const pending = due.filter(({ id }) => !variantsOf(sql, id));
  await workWithinBudget(
    context,
    "restating",
    { pending, total: due.length, nameOf: ({ name }) => name },
    async (original) => {
      const variants = await usableVariants(context, original);
      sql.run("INSERT INTO restatements VALUES (?, ?)", original.id, JSON.stringify(variants));
    },
  );
  // In the statements' order, so that ids do not follow Lean's timing.
  const ids = await inSlices(context, due, ({ id, name, header }) => {
    const fresh = variantIds(sql, id).length === 0 ? (variantsOf(sql, id) ?? []) : [];
    for (const [index, { statement }] of fresh.entries()) {
      const added = statements.add("variant", { header, statement }, `${name}-variant-${index + 1}`);
      sql.run("INSERT INTO variants VALUES (?, ?)", added, id);
    }
    return variantIds(sql, id);
  });
  return ids.flat();
}

/** A statement and its variants take turns at its samples, with its helpers. */
function planTurns(context: Context, iteration: number, earlier: Planner): Planner {
  const { sql } = context.run.store;
  const originals = sql.map<number, number>(
    `SELECT variant_id, variants.statement_id
     FROM variants CROSS JOIN attempts ON attempts.statement_id = variant_id WHERE iteration = ?`,
    iteration,
  );
  const restated = new Set(originals.values());
  return (id) => {
    const original = originals.get(id) ?? id;
    if (!restated.has(original)) return earlier(id);
    const { samples, helpers } = earlier(original);
    const turns = dealAmong(context, samples, [original, ...variantIds(sql, original)], iteration);
    return { ...earlier(id), samples: turns.get(id)!, helpers, drawsAll: true };
  };
}

/** This iteration's shortest proofs of the statement's variants, each as a proof of the statement. */
function carriedProofs({ run: { store } }: Context, { statementId, iteration }: Attempt): Proof[] {
  const variants = variantsOf(store.sql, statementId)!;
  return variantIds(store.sql, statementId)
    .flatMap((id, index) =>
      store.attempts
        .outcomes(id, iteration, iteration)
        .flatMap(({ proofs }) => proofs.map(({ proof, lemmas }) => ({ proof, lemmas, index }))),
    )
    .sort((left, right) => proofLength(left) - proofLength(right))
    .slice(0, MOST_CARRIED)
    .map(({ index, ...proof }) => carryBack(store.statements.get(statementId), variants[index]!, proof));
}

async function carryProofsBack(context: Context, iteration: number): Promise<void> {
  const stuck = stillStuck(context, iteration);
  const nameOf = ({ statementId }: Attempt): string => context.run.store.statements.get(statementId).name;
  const load = { pending: stuck, total: stuck.length, nameOf };
  await workWithinBudget(context, "carrying back", load, async (attempt) => {
    let refusal: string | undefined;
    for (const proof of carriedProofs(context, attempt)) {
      refusal = await rescue(context, attempt, proof, "variant");
      if (refusal === undefined) return;
    }
    if (refusal === undefined) return;
    const { name } = context.run.store.statements.get(attempt.statementId);
    const message = `${name} stays unproved, since its variant's proof did not carry back (${refusal})`;
    context.emit({ type: "warning", message });
  });
}
