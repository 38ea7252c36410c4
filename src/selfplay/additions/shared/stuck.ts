/** Which statements are stuck, and how a proof that the policy did not draw comes to count. */
import type { Proof } from "../../../core/theorem.js";
import { judgeProofs } from "../../../sampling/judge.js";
import type { Attempt, StatementProgress } from "../../../store/attempt-table.js";
import type { Context } from "../../context.js";

/** Of a statement that has no proof. */
export function isStuck({ config }: Context, { attempts }: StatementProgress): boolean {
  return attempts >= config.stuck.after;
}

/** This iteration's attempts at statements that were stuck when it began, and are still neither proved nor refuted. */
export function stillStuck(context: Context, iteration: number): Attempt[] {
  const { attempts, statements } = context.run.store;
  const unproved = new Set(statements.unprovedAfter(iteration).map(({ id }) => id));
  const stuck = new Set(
    attempts
      .progressBefore(iteration)
      .filter((progress) => unproved.has(progress.statementId) && isStuck(context, progress))
      .map(({ statementId }) => statementId),
  );
  return attempts.of(iteration).filter(({ statementId }) => stuck.has(statementId));
}

/**
 * The proof counts only if Lean accepts it for the attempt's own statement; if not, the reason is returned.
 * It is filed as drawn no times, so that no pass rate moves.
 */
export async function rescue(
  { run: { store }, verifier, heldOut, signal }: Context,
  { id, iteration, statementId }: Attempt,
  { proof, lemmas }: Proof,
  source: string,
): Promise<string | undefined> {
  const statement = store.statements.get(statementId);
  const [judged] = await judgeProofs(verifier, statement, [{ proof, lemmas }]);
  const { verdict, message, ms, premises } = judged!;
  signal.throwIfAborted();
  if (verdict !== "proved") return `${verdict}: ${message}`;
  const [givesAway] = await heldOut.inHelpers(verifier, statement, [{ proof, lemmas }]);
  store.atomically(() => {
    const count = "SELECT count(*) AS position FROM proofs WHERE attempt_id = ?";
    const { position } = store.sql.first<{ position: number }>(count, id)!;
    store.sql.run(
      `INSERT INTO proofs (attempt_id, position, draws, verdict, ms, text, lemmas, premises, message)
       VALUES (?, ?, 0, 'proved', ?, ?, ?, ?, '')`,
      ...[id, position, ms, proof, lemmas?.length ? JSON.stringify(lemmas) : null, JSON.stringify(premises)],
    );
    if (givesAway !== false) store.withheld.addProof({ attemptId: id, position });
    store.sql.run("INSERT INTO rescues VALUES (?, ?, ?)", statementId, iteration, source);
    store.sql.run("UPDATE statements SET proved_in = ? WHERE id = ?", iteration, statementId);
  });
  return undefined;
}
