/** Verdicts in a SQLite file of their own, which several runs may share. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import Database from "better-sqlite3";
import { InputError, isDiskFull, messageOf } from "../errors.js";
import type { Verdict } from "../verify/verifier.js";
import { Sql, useWriteAheadLog } from "./sql.js";

/** One row for each request, since a row for each proof would cost as much as the run's own database. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS requests (
    id INTEGER PRIMARY KEY,
    statement TEXT NOT NULL,  -- a digest of it, its header and all that a verdict depends on
    proofs TEXT NOT NULL,     -- their digests, with spaces between
    verdicts TEXT NOT NULL    -- a JSON list, in the same order
  );
  CREATE INDEX IF NOT EXISTS requests_by_statement ON requests (statement)`;

export class VerdictCache {
  private readonly database: Database.Database;
  private readonly sql: Sql;
  /** Format 1 had a row for each proof. Those cannot be grouped by statement, so they are read where they are. */
  private readonly hasFormat1: boolean;

  constructor(path: string) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.database = new Database(path, { timeout: 60_000 });
      useWriteAheadLog(this.database);
      this.database.exec(TABLES);
    } catch (error) {
      throw isDiskFull(error)
        ? error
        : new InputError(`verify.cache: cannot open ${path}: ${messageOf(error)}`);
    }
    this.sql = new Sql(this.database);
    this.hasFormat1 = this.sql.first("SELECT 1 FROM sqlite_schema WHERE name = 'verdicts'") !== undefined;
  }

  /** The earliest verdict of each of these proofs that has one. Both arguments are digests. */
  find(statement: string, proofs: readonly string[]): Map<string, Verdict> {
    const wanted = new Set(proofs);
    const found = new Map<string, Verdict>();
    const query = "SELECT id, proofs FROM requests WHERE statement = ? ORDER BY id";
    for (const request of this.sql.all<{ id: number; proofs: string }>(query, statement)) {
      let verdicts: Verdict[] | undefined;
      for (const [index, proof] of request.proofs.split(" ").entries()) {
        if (wanted.delete(proof)) found.set(proof, (verdicts ??= this.verdictsOf(request.id))[index]!);
      }
    }
    for (const proof of this.hasFormat1 ? wanted : []) {
      const row = this.sql.first<{ verdict: string }>(
        "SELECT verdict FROM verdicts WHERE key = unhex(?)",
        proof,
      );
      if (row) found.set(proof, JSON.parse(row.verdict) as Verdict);
    }
    return found;
  }

  add(statement: string, entries: readonly [proof: string, verdict: Verdict][]): void {
    if (entries.length === 0) return;
    this.sql.run(
      "INSERT INTO requests (statement, proofs, verdicts) VALUES (?, ?, ?)",
      statement,
      entries.map(([proof]) => proof).join(" "),
      JSON.stringify(entries.map(([, verdict]) => verdict)),
    );
  }

  /** Forgets all but the latest `kept` requests. Only for a cache that no other process uses. */
  async trim(kept: number, signal: AbortSignal): Promise<void> {
    const forget = this.database.prepare(`DELETE FROM requests WHERE id IN
      (SELECT id FROM requests WHERE id <= (SELECT max(id) FROM requests) - ? ORDER BY id LIMIT 1000)`);
    while (forget.run(kept).changes > 0) await setImmediate(undefined, { signal });
  }

  close(): void {
    this.database.close();
  }

  private verdictsOf(id: number): Verdict[] {
    return JSON.parse(
      this.sql.first<{ verdicts: string }>("SELECT verdicts FROM requests WHERE id = ?", id)!.verdicts,
    ) as Verdict[];
  }
}
