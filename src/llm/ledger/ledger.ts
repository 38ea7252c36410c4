/**
 * ledger.db: every call of a search, with its cost and its reply. A search resumes by running again from the top,
 * since whatever is here comes back at once and for nothing.
 */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { assignmentsOf } from "../../config/load.js";
import { changesBetween } from "../../core/changes.js";
import { InputError } from "../../core/errors.js";
import { type FileLock, lockFile } from "../../core/file-lock.js";
import type { Notify } from "../../core/notify.js";
import { Sql } from "../../core/sqlite.js";
import { assertUnused } from "../../data/folders.js";
import { faultReporter } from "../server/retries.js";
import { Account, type Caps } from "./account.js";

const TABLES = `
  -- What must stay the same for the calls below to mean anything.
  CREATE TABLE identity (name TEXT PRIMARY KEY, json TEXT NOT NULL);

  -- Written before the request is sent, at the most that it could cost.
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL,
    step TEXT NOT NULL,
    request TEXT NOT NULL,  -- a digest of the messages
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    cost REAL NOT NULL,
    usage TEXT,             -- tokens by bucket, as JSON, if the server said
    is_cut_off INTEGER,
    reply TEXT              -- null while in flight, and for good if it was lost
  );
  CREATE INDEX calls_by_step ON calls (account, step);

  -- Verdicts and scores. They are free, but could come out otherwise a second time.
  CREATE TABLE results (account TEXT NOT NULL, key TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (account, key));
`;

function openDatabase(path: string, identity: object): Sql {
  const sql = new Sql(path, [{ write: TABLES }]);
  try {
    // What was paid for should outlast a power cut too.
    sql.run("PRAGMA synchronous = FULL");
    const given = assignmentsOf(identity, "").map(
      ({ key, value }) => [key, JSON.stringify(value ?? null)] as const,
    );
    sql.atomically(() => {
      if (sql.first("SELECT 1 FROM calls")) return;
      // Nothing was paid for, so a mistake in the task or in a model's name can be mended in the same folder.
      for (const table of ["identity", "results"]) sql.run(`DELETE FROM ${table}`);
      for (const row of given) sql.run("INSERT INTO identity VALUES (?, ?)", ...row);
    });
    const stored = (name: string): unknown =>
      sql.json("SELECT json FROM identity WHERE name = ?", name) ?? null;
    const [change] = changesBetween(
      Object.fromEntries(given.map(([name]) => [name, stored(name)])),
      Object.fromEntries(given.map(([name, json]) => [name, JSON.parse(json)])),
    );
    if (change) throw new InputError(`${path}: holds another search: ${change}; name a new folder`);
    return sql;
  } catch (error) {
    sql.close();
    throw error;
  }
}

export class Ledger {
  private constructor(
    private readonly sql: Sql,
    private readonly lock: FileLock,
    private readonly reportFault: Notify,
  ) {}

  /** Refuses a folder that holds something other than a search. */
  static assertUsable(folder: string): void {
    // The lock comes first, and is all that an early kill leaves.
    if (!["ledger.lock", "ledger.db"].some((name) => existsSync(join(folder, name)))) assertUnused(folder);
  }

  /** `identity` is what may not change once a call is paid for. Its tables are stored by dotted key, as settings are. */
  static open(folder: string, identity: object, notify: Notify): Ledger {
    mkdirSync(folder, { recursive: true });
    const lock = lockFile(join(folder, "ledger.lock"), `${folder}: another stp is running there`);
    try {
      return new Ledger(openDatabase(join(folder, "ledger.db"), identity), lock, faultReporter(notify));
    } catch (error) {
      lock.close();
      throw error;
    }
  }

  /** The caps cover all that was ever booked under this name. */
  account(name: string, caps: Caps = {}): Account {
    return new Account(this.sql, name, caps, this.reportFault);
  }

  close(): void {
    this.sql.close();
    this.lock.close();
  }
}
