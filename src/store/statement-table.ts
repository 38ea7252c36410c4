/** Dataset statements and kept conjectures. */
import type { DatasetStatement } from "../data/statements.js";
import { statementKey } from "../lean/statement-text.js";
import type { Theorem } from "../theorem.js";
import type { StatementCheck } from "../verify/verifier.js";
import type { Sql } from "./sql.js";

export interface StoredStatement extends Theorem {
  id: number;
  /** The id that the user sees. */
  name: string;
  isConjecture: boolean;
  weight: number;
}

export interface DatasetProgress {
  /** Those that elaborate. */
  statements: number;
  setAside: number;
  proved: number;
}

interface Row {
  id: number;
  name: string;
  is_conjecture: number;
  header_id: number;
  weight: number;
  text: string;
}

const GOOD_HEADERS = "SELECT DISTINCT header_id FROM statements WHERE status = 'ok'";

export class StatementTable {
  /** Shared, so that 90,000 statements do not hold 90,000 copies. */
  private readonly headers = new Map<number, string>();

  constructor(private readonly sql: Sql) {}

  addDataset(statements: readonly DatasetStatement[]): void {
    for (const statement of statements) this.insert(statement, false);
  }

  /** A conjecture that an earlier iteration made too is the same statement, so that their samples pool. */
  addConjecture(theorem: Theorem, name: string): number {
    const query = "SELECT id FROM statements WHERE key = ? AND is_conjecture";
    const known = this.sql.first<{ id: number }>(query, statementKey(theorem));
    return known?.id ?? this.insert({ ...theorem, id: name, weight: 1 }, true);
  }

  get(id: number): StoredStatement {
    return this.where("id = ?", id)[0]!;
  }

  dataset(): StoredStatement[] {
    return this.where("NOT is_conjecture");
  }

  unchecked(): StoredStatement[] {
    return this.where("NOT is_conjecture AND status IS NULL");
  }

  recordCheck(id: number, { verdict, message }: StatementCheck): void {
    this.sql.run(
      "UPDATE statements SET status = ?, reason = ? WHERE id = ?",
      verdict,
      verdict === "ok" ? null : message,
      id,
    );
  }

  /** Has Lean look again at those that were set aside: all, or only those lost to a fault. */
  reconsider(which: "all" | "faults"): void {
    const condition =
      which === "all"
        ? "status <> 'ok'"
        : `status = 'error' OR status = 'bad-header' AND header_id IN (${GOOD_HEADERS})`;
    this.sql.run(`UPDATE statements SET status = NULL, reason = NULL WHERE ${condition}`);
  }

  headersThatElaborate(): Set<string> {
    return new Set(
      this.sql.all<Pick<Row, "header_id">>(GOOD_HEADERS).map(({ header_id }) => this.header(header_id)),
    );
  }

  setAside(): { name: string; reason: string }[] {
    return this.sql.all("SELECT name, reason FROM statements WHERE status <> 'ok' ORDER BY id");
  }

  /** The dataset statements that have no proof up to the end of this iteration. */
  unprovedAfter(iteration: number): StoredStatement[] {
    return this.where(
      "is_conjecture = 0 AND status = 'ok' AND (proved_in IS NULL OR proved_in > ?)",
      iteration,
    );
  }

  /** The dataset statements that have a proof by the end of this iteration. */
  provedBy(iteration: number): StoredStatement[] {
    return this.where("is_conjecture = 0 AND status = 'ok' AND proved_in <= ?", iteration);
  }

  datasetHas(key: string): boolean {
    return this.sql.first("SELECT 1 FROM statements WHERE key = ? AND NOT is_conjecture", key) !== undefined;
  }

  progress(): DatasetProgress {
    return this.sql.first<DatasetProgress>(
      `SELECT count(*) FILTER (WHERE status = 'ok') AS statements, count(*) FILTER (WHERE status <> 'ok') AS setAside,
              count(proved_in) AS proved
       FROM statements WHERE is_conjecture = 0`,
    )!;
  }

  private insert({ id, header, statement, weight }: DatasetStatement, isConjecture: boolean): number {
    this.sql.run("INSERT OR IGNORE INTO headers (text) VALUES (?)", header);
    return this.sql.run(
      `INSERT INTO statements (name, is_conjecture, header_id, weight, status, key, text)
       VALUES (?, ?, (SELECT id FROM headers WHERE text = ?), ?, ?, ?, ?)`,
      ...[
        id,
        Number(isConjecture),
        header,
        weight,
        isConjecture ? "ok" : null,
        statementKey({ header, statement }),
        statement,
      ],
    );
  }

  private header(id: number): string {
    if (!this.headers.has(id)) {
      this.headers.set(
        id,
        this.sql.first<{ text: string }>("SELECT text FROM headers WHERE id = ?", id)!.text,
      );
    }
    return this.headers.get(id)!;
  }

  private where(condition: string, ...values: unknown[]): StoredStatement[] {
    const query = `SELECT id, name, is_conjecture, header_id, weight, text FROM statements WHERE ${condition} ORDER BY id`;
    return this.sql.all<Row>(query, ...values).map((row) => ({
      id: row.id,
      name: row.name,
      isConjecture: row.is_conjecture === 1,
      header: this.header(row.header_id),
      statement: row.text,
      weight: row.weight,
    }));
  }
}
