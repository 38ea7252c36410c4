/** Which statements are stuck, and how a proof that the policy did not draw comes to count. */
import type { Proof } from "../core/theorem.js";
import { judgeProofs } from "../sampling/judge.js";
import type { Attempt, Standing } from "../store/attempt-table.js";
import type { ProofSource } from "../store/stuck-table.js";
import type { Context } from "./context.js";

/** Of a statement that has no proof. */
export function isStuck({ config }: Context, { attempts }: Standing): boolean {
  return attempts >= config.stuck.after;
}

/** This iteration's attempts at statements that were stuck when it began, and are still neither proved nor refuted. */
export function stillStuck(context: Context, iteration: number): Attempt[] {
  const { attempts, statements } = context.run.store;
  const unproved = new Set(statements.unprovedAfter(iteration).map(({ id }) => id));
  const stuck = new Set(
    attempts
      .standings(iteration)
      .filter((standing) => unproved.has(standing.statementId) && isStuck(context, standing))
      .map(({ statementId }) => statementId),
  );
  return attempts.of(iteration).filter(({ statementId }) => stuck.has(statementId));
}

/** The proof counts only if Lean accepts it for the attempt's own statement. Returns the reason if it does not. */
export async function rescue(
  { run: { store }, verifier, signal }: Context,
  attempt: Attempt,
  proof: Proof,
  source: ProofSource,
): Promise<string | undefined> {
  const verdict = (await judgeProofs(verifier, store.statements.get(attempt.statementId), [proof]))[0]!;
  signal.throwIfAborted();
  if (verdict.verdict !== "proved") return `${verdict.verdict}: ${verdict.message}`;
  store.stuck.addProof(attempt, proof, verdict, source);
  return undefined;
}
