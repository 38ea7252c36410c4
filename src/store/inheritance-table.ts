/** The proofs of the run that this one began from: as they were copied, and once Lean has accepted them here. */
import type { Sql } from "../core/sqlite.js";
import type { Sample } from "../core/theorem.js";
import type { Verdict } from "../core/verifier.js";
import type { Tally } from "../reward/pass-rate.js";
import type { ProofId } from "./sample-table.js";

/** The iteration under which accepted ones are filed, so that they are in no figure of the run's own iterations. */
export const INHERITED = -1;

/** One statement's proofs, and how all its samples did in the other run. */
export interface CopiedProofs extends Tally {
  proofs: Sample[];
}

interface Keys {
  textKey: string;
  typeKey?: string;
}

/** A condition on `statements`. */
export const MAY_INHERIT = `kind = 'dataset' AND status = 'ok' AND proved_in IS NULL AND id NOT IN inheritance_checks`;

export class InheritanceTable {
  constructor(private readonly sql: Sql) {}

  addCopy(textKey: string, typeKey: string | undefined, copy: CopiedProofs): void {
    this.sql.run(
      "INSERT INTO copied_proofs VALUES (?, ?, ?)",
      textKey,
      typeKey ?? null,
      JSON.stringify(copy),
    );
  }

  copies(): (CopiedProofs & Keys)[] {
    return this.sql
      .tuples<[string, string | null, string]>(
        "SELECT text_key, type_key, json FROM copied_proofs ORDER BY rowid",
      )
      .map(([textKey, typeKey, json]) => ({
        textKey,
        typeKey: typeKey ?? undefined,
        ...(JSON.parse(json) as CopiedProofs),
      }));
  }

  hasCopy({ textKey, typeKey }: Keys): boolean {
    const query = "SELECT 1 FROM copied_proofs WHERE text_key = ? OR type_key = ?";
    return this.sql.first(query, textKey, typeKey ?? null) !== undefined;
  }

  /** Those of statements with this text, or with this statement's type. */
  copiesFor(statementId: number, textKey: string): CopiedProofs[] {
    const query = `SELECT json FROM copied_proofs
      WHERE text_key = ? OR type_key = (SELECT key FROM types WHERE statement_id = ?) ORDER BY rowid`;
    return this.sql
      .column<string>(query, textKey, statementId)
      .map((json) => JSON.parse(json) as CopiedProofs);
  }

  /** Once for each statement, also if none was accepted. The proofs are filed as drawn no times. */
  record(
    statementId: number,
    { samples, correct }: Tally,
    accepted: readonly (Sample & Verdict)[],
  ): ProofId[] {
    this.sql.run("INSERT INTO inheritance_checks VALUES (?)", statementId);
    if (accepted.length === 0) return [];
    const attemptId = this.sql.run(
      "INSERT INTO attempts (iteration, statement_id, samples, correct) VALUES (?, ?, ?, ?)",
      ...[INHERITED, statementId, samples, correct],
    );
    this.sql.run("INSERT INTO rescues VALUES (?, ?, 'inherited')", statementId, INHERITED);
    this.sql.run("UPDATE statements SET proved_in = ? WHERE id = ?", INHERITED, statementId);
    return accepted.map(({ proof, lemmas, reply = null, ms, premises }, position) => {
      this.sql.run(
        `INSERT INTO proofs (attempt_id, position, draws, verdict, ms, text, lemmas, reply, premises, message)
         VALUES (?, ?, 0, 'proved', ?, ?, ?, ?, ?, '')`,
        ...[attemptId, position, ms, proof, lemmas?.length ? JSON.stringify(lemmas) : null],
        ...[reply, JSON.stringify(premises)],
      );
      return { attemptId, position };
    });
  }

  /** The statements that are proved so. */
  statementIds(): number[] {
    const query = "SELECT id FROM statements WHERE kind = 'dataset' AND status = 'ok' AND proved_in = ?";
    return this.sql.column(query, INHERITED);
  }
}
