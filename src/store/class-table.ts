/** Which class each dataset statement belongs to. */
import type { Sql } from "../core/sqlite.js";
import type { DatasetStatement } from "../data/statements.js";
import type { ClassCount } from "../reward/class-coverage.js";

export interface Membership {
  statementId: number;
  class: string;
  /** Empty if its row had none. */
  label: string;
}

export class ClassTable {
  constructor(private readonly sql: Sql) {}

  add(statementId: number, { class: name, label = "" }: DatasetStatement): void {
    if (name !== undefined)
      this.sql.run("INSERT INTO class_members VALUES (?, ?, ?)", statementId, name, label);
  }

  /** By statement id. */
  members(): Map<number, Membership> {
    const rows = this.sql.all<Membership>(
      "SELECT statement_id AS statementId, class, label FROM class_members",
    );
    return new Map(rows.map((row) => [row.statementId, row]));
  }

  /** Of the members that elaborate. */
  counts(): ClassCount[] {
    return this.sql.all(
      `SELECT count(*) AS members, count(proved_in) AS proved
       FROM class_members CROSS JOIN statements ON id = statement_id WHERE status = 'ok' GROUP BY class ORDER BY class`,
    );
  }

  /** Sets aside the untried members of each class in which one was set aside for the reason `cause`. */
  setAsideWith(cause: string, reason: string): void {
    this.sql.run(
      `UPDATE statements SET status = 'bad-statement', reason = @reason
       WHERE id IN (SELECT statement_id FROM class_members WHERE class IN
           (SELECT class FROM class_members CROSS JOIN statements ON id = statement_id WHERE reason = @cause))
         AND status = 'ok' AND NOT EXISTS (SELECT 1 FROM attempts WHERE statement_id = statements.id)`,
      { cause, reason },
    );
  }

  /** The members that `setAsideWith` has left, since they were tried. */
  leftBeside(cause: string): { id: number; name: string }[] {
    const query = `SELECT id, name FROM class_members CROSS JOIN statements ON id = statement_id WHERE status = 'ok'
      AND class IN (SELECT class FROM class_members CROSS JOIN statements ON id = statement_id WHERE reason = ?)`;
    return this.sql.all(query, cause);
  }

  /** The members of each class whose samples in these iterations, taken together, pass less often than this. */
  membersBelow(passRate: number, first: number, last: number): number[] {
    const query = `SELECT statement_id AS id FROM class_members WHERE class IN
      (SELECT class FROM class_members CROSS JOIN attempts USING (statement_id) WHERE iteration BETWEEN ? AND ?
       GROUP BY class HAVING total(correct) / total(samples) < ?)`;
    return this.sql.column(query, first, last, passRate);
  }
}
