/** A proof that came from another run counts once Lean accepts it for this run's statement, under this run's header. */
import { listed } from "../core/errors.js";
import { plural, sum } from "../core/format.js";
import { proofKey } from "../core/theorem.js";
import { proofTarget } from "../llm/targets.js";
import { workWithinBudget } from "../sampling/faults.js";
import { judgeProofs } from "../sampling/judge.js";
import { MAY_INHERIT } from "../store/inheritance-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Context } from "./context.js";
import { claimKey } from "./same-dataset.js";

/** Returns Lean's reason if there were proofs, and it refused them all. */
async function inheritOne(
  { run: { store }, verifier, heldOut }: Context,
  statement: StoredStatement,
): Promise<string | undefined> {
  const copies = store.inheritance.copiesFor(statement.id, claimKey(statement));
  const samples = [
    ...new Map(copies.flatMap(({ proofs }) => proofs).map((one) => [proofKey(one), one])).values(),
  ];
  const proofs = samples.map(({ proof, lemmas }) => ({ proof, lemmas }));
  const verdicts = proofs.length > 0 ? await judgeProofs(verifier, statement, proofs) : [];
  const held = proofs.filter((_, index) => verdicts[index]!.verdict === "proved");
  const givesAway = held.length > 0 ? await heldOut.inHelpers(verifier, statement, held) : [];
  const accepted = samples.flatMap((sample, index) => {
    if (verdicts[index]!.verdict !== "proved") return [];
    // The statement may have another name here.
    return {
      ...sample,
      ...verdicts[index]!,
      reply: sample.reply && proofTarget(sample.reply, statement, sample),
    };
  });
  const total = (field: "samples" | "correct"): number => sum(copies.map((copy) => copy[field]));
  store.atomically(() => {
    const ids = store.inheritance.record(
      statement.id,
      { samples: total("samples"), correct: total("correct") },
      accepted,
    );
    for (const id of ids.filter((_, index) => givesAway[index] !== false)) store.withheld.addProof(id);
  });
  return accepted.length === 0 ? verdicts[0]?.message : undefined;
}

/** For the statements that are not yet looked up. Those that are set aside, as held-out ones are, get none. */
export async function inheritProofs(context: Context): Promise<void> {
  const { store } = context.run;
  if (!store.fact("from")) return;
  const pending = store.statements.where(MAY_INHERIT);
  const load = {
    pending,
    total: store.statements.progress().statements,
    nameOf: ({ name }: StoredStatement) => name,
  };
  const refused = new Map<string, string>();
  await workWithinBudget(context, "checking inherited proofs", load, async (statement) => {
    const reason = await inheritOne(context, statement);
    if (reason !== undefined) refused.set(statement.name, reason);
  });
  if (refused.size === 0) return;
  const [reason] = refused.values();
  const finding = `no proof from the other run holds here for ${plural(refused.size, "statement")} (${listed([...refused.keys()], 3)})`;
  context.emit({
    type: "warning",
    message: `${finding}, so sampling starts afresh there. The first: ${reason}`,
  });
}
