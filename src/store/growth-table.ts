/** Statements that a run was given after it began. They wait, unseen by any step, until an iteration starts. */
import type { Sql } from "../core/sqlite.js";
import type { DatasetStatement } from "../data/statements.js";
import { HeaderTable } from "./header-table.js";

export interface Joining {
  iteration: number;
  /** Those that joined at its start, and were not set aside. */
  statements: number;
}

export class GrowthTable {
  private readonly headers: HeaderTable;

  constructor(private readonly sql: Sql) {
    this.headers = new HeaderTable(sql);
  }

  /** In place of those that wait now. */
  setWaiting(rows: readonly DatasetStatement[]): void {
    this.sql.run("DELETE FROM waiting_statements");
    for (const { header, ...row } of rows) {
      const json = JSON.stringify({ ...row, origin: undefined });
      this.sql.run("INSERT INTO waiting_statements VALUES (?, ?)", this.headers.add(header), json);
    }
  }

  waitingCount(): number {
    return this.sql.column<number>("SELECT count(*) FROM waiting_statements")[0]!;
  }

  /** `add` stores one as a dataset statement, and returns its id. */
  join(iteration: number, add: (row: DatasetStatement) => number): void {
    this.sql.atomically(() => {
      const query = "SELECT header_id, json FROM waiting_statements ORDER BY rowid";
      for (const [headerId, json] of this.sql.tuples<[number, string]>(query)) {
        const id = add({ ...(JSON.parse(json) as DatasetStatement), header: this.headers.text(headerId) });
        this.sql.run("INSERT INTO added_statements VALUES (?, ?)", id, iteration);
      }
      this.setWaiting([]);
    });
  }

  joinings(): Joining[] {
    return this.sql.all(
      `SELECT iteration, count(*) AS statements FROM added_statements CROSS JOIN statements ON id = statement_id
       WHERE status = 'ok' GROUP BY iteration ORDER BY iteration`,
    );
  }

  addedIn(iteration: number): number | undefined {
    return this.joinings().find((joining) => joining.iteration === iteration)?.statements;
  }
}
