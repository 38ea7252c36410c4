/** Verdicts in a SQLite file of their own, which several runs may share. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError, isDiskFull, messageOf } from "../core/errors.js";
import { Sql } from "../core/sqlite.js";
import type { Verdict } from "../core/verifier.js";

/** One row for each request, since a row for each proof would cost as much as the run's own database. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS requests (
    id INTEGER PRIMARY KEY,
    statement TEXT NOT NULL,  -- a digest of it, its header and all that a verdict depends on
    proofs TEXT NOT NULL,     -- their digests, with spaces between
    verdicts TEXT NOT NULL    -- a JSON list, in the same order
  );
  CREATE INDEX IF NOT EXISTS requests_by_statement ON requests (statement)`;

const VERDICTS = "SELECT verdicts FROM requests WHERE id = ?";

export class VerdictCache {
  private readonly sql: Sql;

  constructor(path: string) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.sql = new Sql(path, [{ write: TABLES }]);
    } catch (error) {
      throw isDiskFull(error)
        ? error
        : new InputError(`verify.cache: cannot open ${path}: ${messageOf(error)}`);
    }
  }

  /** The earliest verdict of each of these proofs that has one. Both arguments are digests. */
  find(statement: string, proofs: readonly string[]): Map<string, Verdict> {
    const wanted = new Set(proofs);
    const found = new Map<string, Verdict>();
    const query = "SELECT id, proofs FROM requests WHERE statement = ? ORDER BY id";
    for (const request of this.sql.all<{ id: number; proofs: string }>(query, statement)) {
      let verdicts: Verdict[] | undefined;
      for (const [index, proof] of request.proofs.split(" ").entries()) {
        if (wanted.delete(proof))
          found.set(proof, (verdicts ??= this.sql.json<Verdict[]>(VERDICTS, request.id)!)[index]!);
      }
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
    const forget = `DELETE FROM requests WHERE id IN
      (SELECT id FROM requests WHERE id <= (SELECT max(id) FROM requests) - ? ORDER BY id LIMIT 1000) RETURNING id`;
    while (this.sql.all(forget, kept).length > 0) await setImmediate(undefined, { signal });
  }

  close(): void {
    this.sql.close();
  }
}
