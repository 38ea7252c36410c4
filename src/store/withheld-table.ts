/** What would give a held-out statement away. It stays in the store, and nothing is trained on it. */
import type { Sql } from "../core/sqlite.js";
import type { ProofId } from "./sample-table.js";

/** A condition on `proofs JOIN attempts`. */
export const NOT_WITHHELD = `attempts.statement_id NOT IN withheld_statements AND NOT EXISTS
  (SELECT 1 FROM withheld_proofs AS held WHERE held.attempt_id = proofs.attempt_id AND held.position = proofs.position)`;

const PROOFS = "FROM proofs JOIN attempts ON attempts.id = attempt_id";

export class WithheldTable {
  constructor(private readonly sql: Sql) {}

  /** With its variants and its negation. */
  addStatement(id: number): void {
    this.sql.run(
      `INSERT OR IGNORE INTO withheld_statements SELECT @id
       UNION SELECT variant_id FROM variants WHERE statement_id = @id
       UNION SELECT negation_id FROM negations WHERE statement_id = @id AND negation_id IS NOT NULL`,
      { id },
    );
  }

  addProof({ attemptId, position }: ProofId): void {
    this.sql.run("INSERT OR IGNORE INTO withheld_proofs VALUES (?, ?)", attemptId, position);
  }

  hasStatement(id: number): boolean {
    return this.sql.first("SELECT 1 FROM withheld_statements WHERE statement_id = ?", id) !== undefined;
  }

  /** By itself, or with its statement. */
  hasProof({ attemptId, position }: ProofId): boolean {
    const query = `SELECT 1 ${PROOFS} WHERE attempt_id = ? AND position = ? AND ${NOT_WITHHELD}`;
    return this.sql.first(query, attemptId, position) === undefined;
  }
}
