/** Verdicts in a SQLite file of their own, which several runs may share. */
import {
  closeSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { InputError, isDiskFull, messageOf } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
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

const INDEX = "requests_by_statement";
const FIRST_LAYOUT = "CREATE TABLE verdicts (key BLOB NOT NULL UNIQUE, verdict TEXT NOT NULL)";
const USUAL_NAME = "verdicts.db";
const PAGE_BYTES = 4096;
/** The queries are fixed, so even a plain error means that the file is not as it was written. */
const DAMAGE = /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|IOERR_SHORT_READ)/;

const storedRequest = z
  .object({
    proofs: z.string().transform((digests) => digests.split(" ")),
    verdicts: z
      .string()
      .transform((json): unknown => JSON.parse(json))
      .pipe(z.array(z.looseObject({ verdict: z.string(), message: z.string() }))),
  })
  .refine(({ proofs, verdicts }) => proofs.length === verdicts.length);

function isDamage(error: unknown): boolean {
  if (error instanceof z.ZodError || error instanceof SyntaxError) return true;
  return (
    error instanceof Error && (DAMAGE.test((error as { code?: string }).code ?? "") || isDamage(error.cause))
  );
}

function assertCache(sql: Sql): void {
  const parts = sql.all<{ name: string; sql: string }>("SELECT name, sql FROM sqlite_schema");
  if (parts.length > 0 && !parts.some(({ name, sql }) => name === INDEX || sql === FIRST_LAYOUT))
    throw new Error("it is some other database");
}

/** For a file that SQLite cannot read: by its name, or by the schema on its first page. */
function wasCache(path: string): boolean {
  const [file, page] = [openSync(path, "r"), Buffer.alloc(PAGE_BYTES)];
  readSync(file, page);
  closeSync(file);
  const hasSchema = page.toString("latin1").startsWith("SQLite format 3") && page.includes(INDEX);
  return basename(path) === USUAL_NAME || hasSchema;
}

export class VerdictCache {
  private sql!: Sql;
  private inode?: number;

  constructor(
    private readonly path: string,
    private readonly notify?: Notify,
  ) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.open();
    } catch (error) {
      if (isDamage(error) && wasCache(path)) this.rebuild();
      else if (isDiskFull(error)) throw error;
      else throw new InputError(`verify.cache: cannot open ${path}: ${messageOf(error)}`);
    }
  }

  /** The earliest verdict of each of these proofs that has one. Both arguments are digests. */
  find(statement: string, proofs: readonly string[]): Map<string, Verdict> {
    return this.mending(() => {
      const wanted = new Set(proofs);
      const found = new Map<string, Verdict>();
      const query = "SELECT id, proofs FROM requests WHERE statement = ? ORDER BY id";
      for (const request of this.sql.all<{ id: number; proofs: unknown }>(query, statement)) {
        let verdicts: Verdict[] | undefined;
        for (const [index, proof] of storedRequest.shape.proofs.parse(request.proofs).entries()) {
          if (wanted.delete(proof)) found.set(proof, (verdicts ??= this.verdictsOf(request.id))[index]!);
        }
      }
      return found;
    });
  }

  add(statement: string, entries: readonly [proof: string, verdict: Verdict][]): void {
    if (entries.length === 0) return;
    this.mending(() =>
      this.sql.run(
        "INSERT INTO requests (statement, proofs, verdicts) VALUES (?, ?, ?)",
        statement,
        entries.map(([proof]) => proof).join(" "),
        JSON.stringify(entries.map(([, verdict]) => verdict)),
      ),
    );
  }

  /** Forgets all but the latest `kept` requests. Only for a cache that no other process uses. */
  async trim(kept: number, signal: AbortSignal): Promise<void> {
    const forget = `DELETE FROM requests WHERE id IN
      (SELECT id FROM requests WHERE id <= (SELECT max(id) FROM requests) - ? ORDER BY id LIMIT 1000) RETURNING id`;
    while (this.mending(() => this.sql.all(forget, kept)).length > 0)
      await setImmediate(undefined, { signal });
  }

  close(): void {
    this.sql.close();
  }

  private open(): void {
    this.sql = new Sql(this.path, [{ write: TABLES }], "write", assertCache);
    this.inode = statSync(this.path).ino;
  }

  /** The damaged file is renamed and not deleted, since its name alone does not prove that it was a cache. */
  private rebuild(): void {
    const file = realpathSync(this.path);
    const aside = `${file}.damaged-${Date.now()}`;
    for (const log of ["-wal", "-shm"]) rmSync(file + log, { force: true });
    renameSync(file, aside);
    this.notify?.(
      `${this.path} is corrupt, so it is rebuilt, and proofs are checked anew. ${aside} may be deleted.`,
    );
    this.open();
  }

  /** Damage in the middle of the file shows only when that part is read. */
  private mending<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.sql.close();
      // Another process that shares it may have rebuilt it already.
      if (statSync(this.path, { throwIfNoEntry: false })?.ino === this.inode) this.rebuild();
      else this.open();
      return work();
    }
  }

  private verdictsOf(id: number): Verdict[] {
    const request = this.sql.first("SELECT proofs, verdicts FROM requests WHERE id = ?", id);
    return storedRequest.parse(request).verdicts as unknown as Verdict[];
  }
}
