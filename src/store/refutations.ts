/** The dataset statements whose negation is proved. They are retired: neither tried again nor counted as unproved. */
import type { Sql } from "../core/sqlite.js";

const DISPROOFS = "FROM negations CROSS JOIN statements AS negation ON negation.id = negation_id";

/** Their ids. */
export const REFUTED = `SELECT negations.statement_id ${DISPROOFS} WHERE negation.proved_in IS NOT NULL`;

/** A column for a query on `statements`. */
export const REFUTED_IN = `(SELECT negation.proved_in ${DISPROOFS} WHERE statement_id = statements.id) AS refutedIn`;

export interface Refutation {
  statementId: number;
  negationId: number;
  iteration: number;
}

export function refutations(sql: Sql): Refutation[] {
  return sql.all(
    `SELECT statement_id AS statementId, negation_id AS negationId, proved_in AS iteration
     ${DISPROOFS} WHERE proved_in IS NOT NULL ORDER BY 1`,
  );
}
