/** Stuck statements in other words: Lean-checked variants go to the prover, and their proofs are carried back. */
import { RunError } from "../core/errors.js";
import { type Proof, proofLength } from "../core/theorem.js";
import { carryBack } from "../restate/carry-back.js";
import { restatementOf, type Variant } from "../restate/restate.js";
import { workWithinBudget } from "../sampling/faults.js";
import type { Attempt, Standing } from "../store/attempt-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import { inSlices, type Context } from "./context.js";
import { isStuck, rescue, stillStuck } from "./stuck.js";

/** One is enough unless it runs into a limit, now that the equivalence is checked with it. */
const MOST_CARRIED = 4;

async function usableVariants(context: Context, original: StoredStatement): Promise<Variant[]> {
  const { config, verifier, heldOut } = context;
  const { header, statement, name } = original;
  const options = { count: config.stuck.variants, seed: config.run.seed };
  const { verdict, message, variants } = await restatementOf(verifier, { header, statement }, options);
  // A statement is restated once, so a fault must not pass for having no variant.
  if (verdict === "error" || verdict === "bad-header")
    throw new RunError(`the verifier keeps failing on ${name}: ${message}`);
  // A held-out one would reach the shards twice: as itself, and as a lemma of the original's proof.
  return variants.filter(
    (variant) => !heldOut.has({ ...variant, header }) && !heldOut.hasType(variant.typeKey),
  );
}

/** The variants to try beside these unproved statements. Each statement is restated once. */
export async function chooseVariants(context: Context, unproved: readonly Standing[]): Promise<number[]> {
  if (!context.config.additions.restate) return [];
  const { statements, stuck } = context.run.store;
  const due = unproved
    .filter((standing) => isStuck(context, standing))
    .map(({ statementId }) => statements.get(statementId));
  const pending = due.filter(({ id }) => !stuck.restatement(id));
  await workWithinBudget(context, "restating", { pending, total: due.length }, async (original) => {
    stuck.addRestatement(original.id, await usableVariants(context, original));
  });
  // In the statements' order, so that ids do not follow Lean's timing.
  const ids = await inSlices(context, due, ({ id, name, header }) => {
    const fresh = stuck.variantIds(id).length === 0 ? (stuck.restatement<Variant>(id) ?? []) : [];
    for (const [index, { statement }] of fresh.entries())
      stuck.addVariant(id, statements.addVariant({ header, statement }, `${name}-variant-${index + 1}`));
    return stuck.variantIds(id);
  });
  return ids.flat();
}

/** This iteration's shortest proofs of the statement's variants, each as a proof of the statement. */
function carriedProofs({ run: { store } }: Context, { statementId, iteration }: Attempt): Proof[] {
  const variants = store.stuck.restatement<Variant>(statementId)!;
  return store.stuck
    .variantIds(statementId)
    .flatMap((id, index) =>
      store.attempts
        .outcomes(id, iteration, iteration)
        .flatMap(({ proofs }) => proofs.map(({ proof, lemmas }) => ({ proof, lemmas, index }))),
    )
    .sort((left, right) => proofLength(left) - proofLength(right))
    .slice(0, MOST_CARRIED)
    .map(({ index, ...proof }) => carryBack(store.statements.get(statementId), variants[index]!, proof));
}

export async function carryProofsBack(context: Context, iteration: number): Promise<void> {
  const stuck = stillStuck(context, iteration);
  await workWithinBudget(
    context,
    "carrying back",
    { pending: stuck, total: stuck.length },
    async (attempt) => {
      let refusal: string | undefined;
      for (const proof of carriedProofs(context, attempt)) {
        refusal = await rescue(context, attempt, proof, "variant");
        if (refusal === undefined) return;
      }
      if (refusal === undefined) return;
      const { name } = context.run.store.statements.get(attempt.statementId);
      const message = `${name} stays unproved, since its variant's proof did not carry back (${refusal})`;
      context.emit({ type: "warning", message });
    },
  );
}
