/** Which statement negates which. */
import type { Sql } from "../core/sqlite.js";

const DISPROOFS = "FROM negations CROSS JOIN statements AS negation ON negation.id = negation_id";

/** The ids of the dataset statements whose negation is proved. */
export const REFUTED = `SELECT negations.statement_id ${DISPROOFS} WHERE negation.proved_in IS NOT NULL`;

/** A column for a query on `statements`. */
export const REFUTED_IN = `(SELECT negation.proved_in ${DISPROOFS} WHERE statement_id = statements.id) AS refutedIn`;

export interface Refutation {
  statementId: number;
  negationId: number;
  iteration: number;
}

export class NegationTable {
  constructor(private readonly sql: Sql) {}

  /** `null` if Lean did not confirm one, and `undefined` if it has not been asked. */
  of(statementId: number): number | null | undefined {
    const query = "SELECT negation_id AS id FROM negations WHERE statement_id = ?";
    return this.sql.first<{ id: number | null }>(query, statementId)?.id;
  }

  negatedBy(negationId: number): number {
    const query = "SELECT statement_id AS id FROM negations WHERE negation_id = ?";
    return this.sql.first<{ id: number }>(query, negationId)!.id;
  }

  add(statementId: number, negationId: number | null): void {
    this.sql.run("INSERT OR REPLACE INTO negations VALUES (?, ?)", statementId, negationId);
  }

  refutations(): Refutation[] {
    return this.sql.all(
      `SELECT statement_id AS statementId, negation_id AS negationId, proved_in AS iteration
       ${DISPROOFS} WHERE proved_in IS NOT NULL ORDER BY 1`,
    );
  }
}
