/** Remembers verdicts in a SQLite file, which several runs may share. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import Database from "better-sqlite3";
import type { Config } from "../config/schema.js";
import { digestOf } from "../digest.js";
import { InputError, isDiskFull, messageOf } from "../errors.js";
import { useWriteAheadLog } from "../store/sql.js";
import type { Lemma, Proof, Theorem } from "../theorem.js";
import {
  CRASH_NOTICE,
  type LeanIdentity,
  type ProvedTheorem,
  type StatementCheck,
  type Verdict,
  type Verifier,
} from "./verifier.js";

/** A limit or a crash depends on the machine's load, and so can a bad statement or header. */
function isRepeatable({ verdict, message }: Verdict): boolean {
  return ["proved", "failed", "sorry", "forbidden"].includes(verdict) && !message.startsWith(CRASH_NOTICE);
}

function openCache(path: string): Database.Database {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const database = new Database(path, { timeout: 60_000 });
    useWriteAheadLog(database);
    return database.exec(
      "CREATE TABLE IF NOT EXISTS verdicts (key BLOB NOT NULL UNIQUE, verdict TEXT NOT NULL)",
    );
  } catch (error) {
    if (isDiskFull(error)) throw error;
    throw new InputError(`verify.cache: cannot open ${path}: ${messageOf(error)}`);
  }
}

export class CachingVerifier implements Verifier {
  readonly lean: LeanIdentity;
  private readonly database: Database.Database;
  private readonly find: Database.Statement<[Buffer], string>;
  private readonly remember: (entries: [Buffer, Verdict][]) => void;
  private readonly scope: string;

  constructor(
    private readonly inner: Verifier,
    path: string,
    { timeout, memory, axioms, messages }: Config["verify"],
  ) {
    this.lean = inner.lean;
    this.scope = digestOf(inner.lean.fingerprint, timeout, memory, axioms.toSorted(), messages);
    this.database = openCache(path);
    this.find = this.database.prepare<[Buffer], string>("SELECT verdict FROM verdicts WHERE key = ?").pluck();
    const insert = this.database.prepare("INSERT OR IGNORE INTO verdicts VALUES (?, ?)");
    this.remember = this.database.transaction((entries: [Buffer, Verdict][]) => {
      for (const [key, verdict] of entries)
        if (isRepeatable(verdict)) insert.run(key, JSON.stringify(verdict));
    });
  }

  get concurrency(): number {
    return this.inner.concurrency;
  }

  async verify(theorem: Theorem, proofs: readonly Proof[]): Promise<Verdict[]> {
    const context = digestOf(this.scope, theorem.header, theorem.statement);
    // The common prefix keeps a statement's verdicts on one page of the index, however large that grows.
    const keys = proofs.map(({ proof, lemmas = [] }) =>
      Buffer.from(context.slice(0, 12) + digestOf(context, proof, lemmas), "hex"),
    );
    const known = keys.map((key) => this.find.get(key));
    const isNew = (_: unknown, index: number): boolean => known[index] === undefined;
    const fresh = known.includes(undefined) ? await this.inner.verify(theorem, proofs.filter(isNew)) : [];
    this.remember(keys.filter(isNew).map((key, index) => [key, fresh[index]!]));
    return known.map((text) => (text === undefined ? fresh.shift()! : (JSON.parse(text) as Verdict)));
  }

  checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return this.inner.checkStatement(theorem);
  }

  describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]> {
    return this.inner.describeLemmas(header, names);
  }

  extract(module: string, source: string): Promise<ProvedTheorem[]> {
    return this.inner.extract(module, source);
  }

  /** Forgets all but the latest `kept` verdicts. */
  async trim(kept: number, signal: AbortSignal): Promise<void> {
    const forget = this.database.prepare(`DELETE FROM verdicts WHERE rowid IN
      (SELECT rowid FROM verdicts WHERE rowid <= (SELECT max(rowid) FROM verdicts) - ? ORDER BY rowid LIMIT 10000)`);
    while (forget.run(kept).changes > 0) await setImmediate(undefined, { signal });
  }

  /** Leaves the verifier inside open. */
  closeCache(): void {
    this.database.close();
  }

  async close(): Promise<void> {
    await this.inner.close();
    this.closeCache();
  }
}
