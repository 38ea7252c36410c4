/** Keeps copies of held-out statements out of training: helpers of proofs, and what a resumed run already holds. */
import { existsSync } from "node:fs";
import { InputError, listed } from "../core/errors.js";
import { plural } from "../core/format.js";
import { removeFolder } from "../data/folders.js";
import { mayHaveHelpers } from "../eval/held-out.js";
import { failuresOf } from "../sampling/repair.js";
import { workThrough } from "../sampling/work.js";
import type { Attempt } from "../store/attempt-table.js";
import type { ProofId } from "../store/sample-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import { HELD_OUT } from "./admit.js";
import type { Context } from "./context.js";

interface Suspect extends ProofId {
  /** Of its statement. */
  name: string;
  /** If not, Lean would not say. */
  isSure: boolean;
}

/** A repaired proof's rows hold the refused samples too. Their helpers go by their text. */
function followsCopy({ run: { store }, heldOut }: Context, proof: ProofId): boolean {
  const chain = store.repairs.leadingTo(proof);
  const failures = chain.length > 0 ? failuresOf(chain, store.samples.of(proof.attemptId)) : [];
  return failures.some(({ lemmas = [] }) => lemmas.some((text) => heldOut.isInText(text)));
}

/** The attempt's proofs with a held-out helper. Their verdicts are mostly in the cache, so Lean is seldom asked. */
async function suspectProofs(context: Context, attempt: Attempt): Promise<Suspect[]> {
  const { run, heldOut, verifier } = context;
  const all = heldOut.isEmpty ? [] : run.store.attempts.proofsOf(attempt.id);
  const proofs = all.filter((proof) => mayHaveHelpers(proof) || followsCopy(context, proof));
  if (proofs.length === 0) return [];
  const statement = run.store.statements.get(attempt.statementId);
  const texts = proofs.map(({ proof, lemmas }) => ({ proof, lemmas }));
  const findings = await heldOut.inHelpers(verifier, statement, texts);
  return proofs.flatMap(({ attemptId, position }, index) => {
    const finding = followsCopy(context, { attemptId, position }) || findings[index];
    return finding === false ? [] : { attemptId, position, name: statement.name, isSure: !!finding };
  });
}

/** Call it before the attempt is finished, since its proofs can be exported from then on. They still count as proofs. */
export async function withholdProofs(context: Context, attempt: Attempt): Promise<void> {
  const suspects = await suspectProofs(context, attempt);
  if (suspects.length === 0) return;
  for (const proof of suspects) context.run.store.withheld.addProof(proof);
  const message = `${suspects[0]!.name}: not training on ${plural(suspects.length, "proof")}, since a helper is in eval.files`;
  context.emit({ type: "warning", message });
}

/** Of all kinds. A copy takes its class with it. */
async function storedCopies(context: Context): Promise<StoredStatement[]> {
  const { run, heldOut, verifier } = context;
  const all = run.store.statements.where("status = 'ok' AND id NOT IN withheld_statements");
  const members = run.store.classes.members();
  const copies = new Set<number>();
  await workThrough(context, "comparing with eval.files", all, async (statement) => {
    const isHeld = heldOut.hasClass(members.get(statement.id)?.class) || heldOut.isInHeader(statement);
    if (isHeld || (await heldOut.findsCopy(verifier, statement))) copies.add(statement.id);
  });
  const classes = new Set<string | undefined>([...copies].flatMap((id) => members.get(id)?.class ?? []));
  return all.filter(({ id }) => copies.has(id) || classes.has(members.get(id)?.class));
}

async function storedSuspects(context: Context): Promise<Suspect[]> {
  const suspects: Suspect[] = [];
  await workThrough(
    context,
    "comparing helpers",
    context.run.store.attempts.withProofs(),
    async (attempt) => {
      suspects.push(...(await suspectProofs(context, attempt)));
    },
  );
  return suspects.sort((left, right) => left.attemptId - right.attemptId);
}

/** What the unfinished iteration decided without this comparison is decided again. */
async function reopenIteration({ run }: Context, hasCopies: boolean): Promise<void> {
  const iteration = run.store.finishedIterations().length;
  if (run.store.attempts.of(iteration).length === 0) run.store.conjectures.reconsider(iteration);
  if (hasCopies && !existsSync(run.checkpoint(iteration))) await removeFolder(run.shards(iteration));
}

async function withholdStored(context: Context, isEdited: boolean): Promise<void> {
  const { store } = context.run;
  const copies = await storedCopies(context);
  const suspects = await storedSuspects(context);
  const helpers = suspects.filter(({ isSure }) => isSure).map(({ name }) => `a helper of ${name}`);
  const names = [...new Set([...copies.map(({ name }) => name), ...helpers])];
  if (isEdited && names.length > 0) {
    const cause = `eval.files now hold statements that the run trains on (${listed(names, 3)})`;
    throw new InputError(
      `${context.run.path}: cannot resume, since ${cause}. Undo that, or name a new folder.`,
    );
  }
  await reopenIteration(context, copies.length + suspects.length > 0);
  store.atomically(() => {
    for (const proof of suspects) store.withheld.addProof(proof);
    for (const { id, kind } of copies) {
      store.withheld.addStatement(id);
      if (kind === "dataset") store.statements.recordCheck(id, HELD_OUT.type);
    }
  });
  if (names.length === 0) return;
  const message =
    `the run holds copies of statements of eval.files (${listed(names, 3)}). They are left out from now on, ` +
    "but its earlier shards and checkpoints may have them, so its held-out results may be too high";
  context.emit({ type: "warning", message });
}

/** Lean looks at the whole run only if it was never compared with this held-out set, or only by text. */
export async function compareWithHeldOut(context: Context): Promise<void> {
  const { run, heldOut, verifier } = context;
  const before = run.store.fact("heldOut");
  const now = { digest: heldOut.digest, byType: verifier.lean.givesTypes ?? false };
  const isKnown = before?.digest === now.digest && (before.byType || !now.byType);
  if (!isKnown && !heldOut.isEmpty)
    await withholdStored(context, before !== undefined && before.digest !== now.digest);
  run.store.setFacts({ heldOut: now });
}
