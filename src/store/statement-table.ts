/** Dataset statements and kept conjectures. */
import type { Sql } from "../core/sqlite.js";
import type { Theorem } from "../core/theorem.js";
import type { StatementCheck } from "../core/verifier.js";
import type { DatasetStatement } from "../data/statements.js";
import { statementKey } from "../lean/statement-text.js";
import { REFUTED } from "./negation-table.js";

export interface StoredStatement extends Theorem {
  id: number;
  /** The id that the user sees. */
  name: string;
  isConjecture: boolean;
  isNegation: boolean;
  weight: number;
}

export interface DatasetProgress {
  /** Those that elaborate. */
  statements: number;
  setAside: number;
  proved: number;
  /** Shown to be false. They count among `statements`. */
  refuted: number;
}

interface Row {
  id: number;
  name: string;
  is_conjecture: number;
  header_id: number;
  weight: number;
  text: string;
}

/** The values of `is_conjecture`. */
export const KINDS = { dataset: 0, conjecture: 1, negation: 2, variant: 3 } as const;

const GOOD_HEADERS = "SELECT DISTINCT header_id FROM statements WHERE status = 'ok'";

export class StatementTable {
  /** Shared, so that 90,000 statements do not hold 90,000 copies. */
  private readonly headers = new Map<number, string>();

  constructor(private readonly sql: Sql) {}

  addDataset(statements: readonly DatasetStatement[]): number[] {
    return statements.map((statement) => this.insert(statement, KINDS.dataset));
  }

  /** A conjecture that an earlier iteration made too is the same statement, so that their samples pool. */
  addConjecture(theorem: Theorem, name: string): number {
    const query =
      "SELECT id FROM statements INDEXED BY statements_by_key WHERE key = ? AND is_conjecture = 1";
    const known = this.sql.first<{ id: number }>(query, statementKey(theorem));
    return known?.id ?? this.insert({ ...theorem, id: name, weight: 1 }, KINDS.conjecture);
  }

  addNegation(theorem: Theorem, name: string): number {
    return this.insert({ ...theorem, id: name, weight: 1 }, KINDS.negation);
  }

  addVariant(theorem: Theorem, name: string): number {
    return this.insert({ ...theorem, id: name, weight: 1 }, KINDS.variant);
  }

  get(id: number): StoredStatement {
    return this.where("id = ?", id)[0]!;
  }

  dataset(): StoredStatement[] {
    return this.where("NOT is_conjecture");
  }

  variants(): StoredStatement[] {
    return this.where("is_conjecture = ?", KINDS.variant);
  }

  unchecked(): StoredStatement[] {
    return this.where("NOT is_conjecture AND status IS NULL");
  }

  recordType(id: number, key: string | undefined): void {
    if (key !== undefined) this.sql.run("INSERT OR REPLACE INTO types VALUES (?, ?)", id, key);
  }

  typeOf(id: number): string | undefined {
    return this.sql.first<{ key: string }>("SELECT key FROM types WHERE statement_id = ?", id)?.key;
  }

  /** Whether a dataset statement or a kept conjecture under this header has the type. */
  hasType(header: string, key: string): boolean {
    const query = "SELECT header_id FROM types JOIN statements ON id = statement_id WHERE types.key = ?";
    return this.sql.all<Row>(query, key).some(({ header_id }) => this.header(header_id) === header);
  }

  recordCheck(id: number, { verdict, message, typeKey }: StatementCheck): void {
    this.recordType(id, typeKey);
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

  /** What was held against each of those that were set aside. */
  failedChecks(): StatementCheck[] {
    return this.sql.all("SELECT status AS verdict, reason AS message FROM statements WHERE status <> 'ok'");
  }

  /** The dataset statements that have no proof up to the end of this iteration, and no disproof. */
  unprovedAfter(iteration: number): StoredStatement[] {
    return this.where(
      `is_conjecture = 0 AND status = 'ok' AND (proved_in IS NULL OR proved_in > ?) AND id NOT IN (${REFUTED})`,
      iteration,
    );
  }

  /** The dataset statements that have a proof by the end of this iteration. */
  provedBy(iteration: number): StoredStatement[] {
    return this.where("is_conjecture = 0 AND status = 'ok' AND proved_in <= ?", iteration);
  }

  /** The dataset statements that this iteration tries, and that had no proof when it began. */
  targetsOf(iteration: number): StoredStatement[] {
    return this.where(
      `id IN (SELECT statement_id FROM attempts WHERE iteration = @iteration)
       AND +is_conjecture = 0 AND (proved_in IS NULL OR proved_in >= @iteration)`,
      { iteration },
    );
  }

  /** The latest of the conjectures that have a proof by the end of this iteration. */
  provedConjectures(iteration: number, limit: number): StoredStatement[] {
    const latest =
      "SELECT id FROM statements WHERE is_conjecture = 1 AND proved_in <= ? ORDER BY id DESC LIMIT ?";
    return this.where(`id IN (${latest})`, iteration, limit);
  }

  datasetHas(key: string): boolean {
    return this.sql.first("SELECT 1 FROM statements WHERE key = ? AND NOT is_conjecture", key) !== undefined;
  }

  progress(): DatasetProgress {
    return this.sql.first<DatasetProgress>(
      `SELECT count(*) FILTER (WHERE status = 'ok') AS statements, count(*) FILTER (WHERE status <> 'ok') AS setAside,
              count(proved_in) AS proved, (SELECT count(*) FROM (${REFUTED})) AS refuted
       FROM statements WHERE is_conjecture = 0`,
    )!;
  }

  private insert({ id, header, statement, weight }: DatasetStatement, kind: number): number {
    this.sql.run("INSERT OR IGNORE INTO headers (text) VALUES (?)", header);
    return this.sql.run(
      `INSERT INTO statements (name, is_conjecture, header_id, weight, status, key, text)
       VALUES (?, ?, (SELECT id FROM headers WHERE text = ?), ?, ?, ?, ?)`,
      ...[
        id,
        kind,
        header,
        weight,
        kind === KINDS.dataset ? null : "ok",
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
      isConjecture: row.is_conjecture === KINDS.conjecture,
      isNegation: row.is_conjecture === KINDS.negation,
      header: this.header(row.header_id),
      statement: row.text,
      weight: row.weight,
    }));
  }
}
