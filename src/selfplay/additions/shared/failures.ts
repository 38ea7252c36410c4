/** The failed proofs of an unproved statement, as seeds. */
import { Random } from "../../../core/random.js";
import type { ProofId } from "../../../store/sample-table.js";
import type { Context } from "../../context.js";

export interface FailedProof extends ProofId {
  proof: string;
  lemmas: string | null;
  /** Null once it is pruned. */
  message: string | null;
}

/** Of the statement's latest attempt before this iteration, in a seeded order. */
export function latestFailures(
  { config, run }: Context,
  iteration: number,
  statementId: number,
): FailedProof[] {
  const query = `SELECT attempt_id AS attemptId, position, text AS proof, lemmas, message FROM proofs
    WHERE verdict <> 'proved' AND attempt_id = (SELECT max(id) FROM attempts WHERE statement_id = ? AND iteration < ?)
    ORDER BY position`;
  const failures = run.store.sql.all<FailedProof>(query, statementId, iteration);
  return new Random(config.run.seed, "harvest", iteration, statementId).shuffled(failures);
}
