/** Dataset statements, kept conjectures, and what additions derive from them. */
import type { Sql } from "../core/sqlite.js";
import type { Theorem } from "../core/theorem.js";
import type { StatementCheck } from "../core/verifier.js";
import type { CutStatement, InFile } from "../data/own-file.js";
import type { DatasetStatement } from "../data/statements.js";
import { statementKey } from "../lean/statement-text.js";
import { HeaderTable } from "./header-table.js";
import { REFUTED } from "./refutations.js";

/** The method has the first two. An addition names its own. */
export type StatementKind = "dataset" | "conjecture" | (string & {});

export interface StoredStatement extends Theorem {
  id: number;
  /** The id that the user sees. */
  name: string;
  kind: StatementKind;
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

type Row = Omit<StoredStatement, "header" | "informal"> & { headerId: number; informal: string | null };

const GOOD_HEADERS = "SELECT DISTINCT header_id FROM statements WHERE status = 'ok'";

export class StatementTable {
  private readonly headers: HeaderTable;

  constructor(private readonly sql: Sql) {
    this.headers = new HeaderTable(sql);
  }

  addFromDataset(statement: DatasetStatement): number {
    const { informal = null, inFile } = statement;
    const id = this.add("dataset", statement, statement.id, statement.weight);
    if (informal ?? inFile)
      this.sql.run(
        "INSERT INTO statement_notes VALUES (?, ?, ?)",
        id,
        informal,
        inFile ? JSON.stringify(inFile) : null,
      );
    return id;
  }

  /** A conjecture that an earlier iteration made too is the same statement, so that their samples pool. */
  addConjecture(theorem: Theorem, name: string): number {
    const query =
      "SELECT id FROM statements INDEXED BY statements_by_key WHERE key = ? AND kind = 'conjecture'";
    const known = this.sql.first<{ id: number }>(query, statementKey(theorem));
    return known?.id ?? this.add("conjecture", theorem, name);
  }

  /** Lean has seen all but a dataset statement before it is added. */
  add(kind: StatementKind, theorem: Theorem, name: string, weight = 1): number {
    const headerId = this.headers.add(theorem.header);
    const status = kind === "dataset" ? null : "ok";
    return this.sql.run(
      `INSERT INTO statements (name, kind, header_id, weight, status, key, text)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      ...[name, kind, headerId, weight, status, statementKey(theorem), theorem.statement],
    );
  }

  get(id: number): StoredStatement {
    return this.where("id = ?", id)[0]!;
  }

  unchecked(): (StoredStatement & CutStatement)[] {
    const query = "SELECT in_file FROM statement_notes WHERE statement_id = ? AND in_file IS NOT NULL";
    return this.where("kind = 'dataset' AND status IS NULL").map((row) => ({
      ...row,
      inFile: this.sql.json<InFile>(query, row.id),
    }));
  }

  recordType(id: number, key: string | undefined): void {
    if (key !== undefined) this.sql.run("INSERT OR REPLACE INTO types VALUES (?, ?)", id, key);
  }

  recordCheck(id: number, { verdict, message, typeKey }: StatementCheck): void {
    this.recordType(id, typeKey);
    const reason = verdict === "ok" ? null : message;
    this.sql.run("UPDATE statements SET status = ?, reason = ? WHERE id = ?", verdict, reason, id);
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
    return new Set(this.sql.column<number>(GOOD_HEADERS).map((id) => this.headers.text(id)));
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
      `kind = 'dataset' AND status = 'ok' AND (proved_in IS NULL OR proved_in > ?) AND id NOT IN (${REFUTED})`,
      iteration,
    );
  }

  /** The dataset statements that have a proof by the end of this iteration. */
  provedBy(iteration: number): StoredStatement[] {
    return this.where("kind = 'dataset' AND status = 'ok' AND proved_in <= ?", iteration);
  }

  /** Of any kind, even if its attempt is unfinished. */
  withProofs(): StoredStatement[] {
    const attempts = "SELECT attempt_id FROM proofs WHERE verdict = 'proved'";
    return this.where(`id IN (SELECT statement_id FROM attempts WHERE id IN (${attempts}))`);
  }

  /** By statement id. */
  typeKeys(): Map<number, string> {
    return this.sql.map("SELECT statement_id, key FROM types");
  }

  datasetHas(key: string): boolean {
    return this.sql.first("SELECT 1 FROM statements WHERE key = ? AND kind = 'dataset'", key) !== undefined;
  }

  progress(): DatasetProgress {
    return this.sql.first<DatasetProgress>(
      `SELECT count(*) FILTER (WHERE status = 'ok') AS statements, count(*) FILTER (WHERE status <> 'ok') AS setAside,
              count(proved_in) FILTER (WHERE status = 'ok') AS proved,
              count(*) FILTER (WHERE status = 'ok' AND id IN (${REFUTED})) AS refuted
       FROM statements WHERE kind = 'dataset'`,
    )!;
  }

  /** In the order of their ids. `condition` is SQL on the table `statements`. */
  where(condition: string, ...values: unknown[]): StoredStatement[] {
    const query = `SELECT id, name, kind, header_id AS headerId, weight, text AS statement,
        (SELECT informal FROM statement_notes WHERE statement_id = id) AS informal
      FROM statements WHERE ${condition} ORDER BY id`;
    return this.sql
      .all<Row>(query, ...values)
      .map(({ id, name, kind, headerId, weight, statement, informal }) => ({
        id,
        name,
        kind,
        header: this.headers.text(headerId),
        statement,
        weight,
        ...(informal !== null && { informal }),
      }));
  }
}
