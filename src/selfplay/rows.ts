/** What a run has to export, read from its store one row at a time. */
import type { Scored } from "../classes/representatives.js";
import type { Config } from "../config/schema.js";
import { listed } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Notify } from "../core/notify.js";
import { Random } from "../core/random.js";
import { type Proof, proofLength, type Sample, type Theorem, TRIVIAL_LEMMA } from "../core/theorem.js";
import type { Columns } from "../data/shard-formats.js";
import type { ShardRow } from "../data/shard-row.js";
import type { DatasetStatement } from "../data/statements.js";
import type { Renderer } from "../llm/renderer.js";
import { holdsUncheckedText } from "../llm/targets.js";
import { finalReward, type Weighted } from "../reward/prover-reward.js";
import { failuresOf } from "../sampling/repair.js";
import type { CorrectProof } from "../store/attempt-table.js";
import { INHERITED } from "../store/inheritance-table.js";
import { refutations } from "../store/refutations.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Store } from "../store/store.js";
import { loadSeed } from "./steps/seeds.js";

export type ProvedRow = Omit<Theorem, "informal"> & Proof & { id: string };

export const PROVED_COLUMNS: Columns<ProvedRow> = {
  id: "text",
  header: "text",
  statement: "text",
  proof: "text",
  lemmas: "texts",
};

const LATEST = Number.MAX_SAFE_INTEGER;

/** A repaired proof is both a direct answer and a correction, each with the proof's weight. */
function* proverRows(
  store: Store,
  renderer: Renderer,
  statement: StoredStatement,
  { item: proof, weight }: Weighted<CorrectProof>,
): Generator<ShardRow> {
  const trace = { id: statement.name, iteration: proof.iteration, weight };
  yield renderer.proverRow(statement, proof, trace);
  const chain = renderer.repairs ? store.repairs.leadingTo(proof) : [];
  if (chain.length === 0) return;
  const failures = failuresOf(chain, store.samples.of(proof.attemptId));
  yield renderer.correctionRow(statement, failures, { ...proof, reply: chain.at(-1)!.reply }, trace);
}

export function* iterationRows(store: Store, renderer: Renderer, iteration: number): Generator<ShardRow> {
  for (const reward of store.rewards.prover(iteration)) {
    const proof = store.attempts.correctProof(reward);
    const statement = store.statements.get(proof.statementId);
    yield* proverRows(store, renderer, statement, { item: proof, weight: reward.weight });
  }
  if (!renderer.trainsConjecturer) return;
  for (const reward of store.rewards.conjecturer(iteration)) {
    const seed = loadSeed(store, store.conjectures.seed(reward.seedId));
    const { statement, statementId } = store.conjectures.get(reward);
    const trace = { id: store.statements.get(statementId!).name, iteration, weight: reward.weight };
    yield renderer.conjecturerRow(
      { ...seed, lemma: reward.usesLemma ? seed.lemma : TRIVIAL_LEMMA },
      { statement, reply: store.conjectures.replyOf(reward) },
      trace,
    );
  }
}

/** The final re-training data. */
export function* finalRows(
  store: Store,
  renderer: Renderer,
  { run, reward }: Config,
  initial: readonly ShardRow[],
): Generator<ShardRow> {
  yield* initial;
  const lengthOf = (sample: Sample): number => renderer.targetLength(sample);
  for (const id of store.attempts.provedBetween(INHERITED, LATEST)) {
    const statement = store.statements.get(id);
    const history = store.attempts.outcomes(id, INHERITED, LATEST);
    const random = new Random(run.seed, "final", id);
    for (const rewarded of finalReward(history, statement.kind === "conjecture", reward, random, lengthOf))
      yield* proverRows(store, renderer, statement, rewarded);
  }
}

/** Such a target is the proof itself, and perhaps a closing. */
function isContinuation({ target, proof }: ShardRow): boolean {
  const [written, checked] = [target.trim(), proof.trim()];
  return written.startsWith(checked) && !written.includes("```lean", checked.length);
}

/** A run of format 4 or earlier stored each reply as it came. Says how many rows hold such text, and may leave them out. */
export function* auditedRows(
  rows: Iterable<ShardRow>,
  unchecked: "kept" | "left out",
  warn: Notify,
): Generator<ShardRow> {
  const ids: string[] = [];
  for (const row of rows) {
    const isSuspect =
      row.role === "prover" && !isContinuation(row) && holdsUncheckedText(row.target, row, row);
    if (isSuspect) ids.push(row.id);
    if (!isSuspect || unchecked === "kept") yield row;
  }
  if (ids.length > 0)
    warn(
      `${plural(ids.length, "row")} with Lean text in the target that was not checked ${ids.length > 1 ? "are" : "is"} ${unchecked}: ${listed(ids, 3)}. Their proof and lemmas were checked.`,
    );
}

function* withShortestProofs(store: Store, statements: readonly StoredStatement[]): Generator<ProvedRow> {
  for (const { id, name, header, statement } of statements) {
    const proofs = store.attempts.outcomes(id, INHERITED, LATEST).flatMap((outcome) => outcome.proofs);
    if (proofs.length === 0) continue;
    const { proof, lemmas } = proofs.reduce((best, other) =>
      proofLength(other) < proofLength(best) ? other : best,
    );
    yield { id: name, header, statement, proof, lemmas };
  }
}

export function provedRows(store: Store): Iterable<ProvedRow> {
  return withShortestProofs(store, store.statements.provedBy(LATEST));
}

/** The dataset statements that elaborate and are not refuted, each with its class and all its own samples. */
export function scoredRows(store: Store): (DatasetStatement & Scored)[] {
  const members = store.classes.members();
  return store.attempts.progressBefore(LATEST).map(({ statementId, isRescued }) => {
    const { name, ...row } = store.statements.get(statementId);
    const tally = store.attempts.drawnBefore(statementId, LATEST);
    return { ...row, id: name, isRescued, ...members.get(statementId), ...tally };
  });
}

/** Each negation goes under the id of the statement that it refutes. */
export function disprovedRows(store: Store): Iterable<ProvedRow> {
  const { statements, sql } = store;
  const refuted = refutations(sql).map(({ statementId, negationId }) => ({
    ...statements.get(negationId),
    name: statements.get(statementId).name,
  }));
  return withShortestProofs(store, refuted);
}
