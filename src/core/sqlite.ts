/** The one way to a SQLite file: opened, brought to the present format, and queried with types. */
import Database from "better-sqlite3";
import { InputError } from "./errors.js";

/** A reader changes nothing, so that it is safe beside a writer of any version. */
export type Access = "read" | "write";

/** From one format of a file to the next. */
export interface Migration {
  write: string;
  /** The same change in temporary tables and views, which hide the file's own from a reader. */
  read?: string;
}

export class Sql {
  private readonly database: Database.Database;
  private readonly prepared = new Map<string, Database.Statement>();
  private readonly transact: Database.Transaction<(work: () => unknown) => unknown>;

  /** The file's format is the number of migrations that it has had. */
  constructor(
    readonly path: string,
    migrations: readonly Migration[],
    access: Access = "write",
    /** Throws if the file is not to be touched. */
    inspect?: (sql: Sql) => void,
  ) {
    this.database = new Database(path, { timeout: 60_000, readonly: access === "read" });
    try {
      this.transact = this.database.transaction((work) => work());
      inspect?.(this);
      this.migrate(migrations, access);
    } catch (error) {
      this.close();
      const isForeign = (error as { code?: string }).code === "SQLITE_NOTADB";
      throw isForeign ? new InputError(`${path}: not a database`, { cause: error }) : error;
    }
  }

  all<Row>(query: string, ...values: unknown[]): Row[] {
    return this.prepare(query).all(...values) as Row[];
  }

  first<Row>(query: string, ...values: unknown[]): Row | undefined {
    return this.prepare(query).get(...values) as Row | undefined;
  }

  /** Of a query with one column. */
  column<Value>(query: string, ...values: unknown[]): Value[] {
    return this.prepare(query)
      .pluck()
      .all(...values) as Value[];
  }

  /** The first value of such a query, parsed. */
  json<Value>(query: string, ...values: unknown[]): Value | undefined {
    return this.column<string>(query, ...values).map((text) => JSON.parse(text) as Value)[0];
  }

  /** Rows as arrays, which are quicker to make than objects. */
  tuples<Row extends unknown[]>(query: string, ...values: unknown[]): Row[] {
    const statement = this.prepare(query).raw();
    return statement.all(...values) as Row[];
  }

  /** From the first column to the second. */
  map<Key, Value>(query: string, ...values: unknown[]): Map<Key, Value> {
    return new Map(this.tuples<[Key, Value]>(query, ...values));
  }

  /** While it is being read, the connection cannot write. */
  stream<Row>(query: string, ...values: unknown[]): IterableIterator<Row> {
    return this.database.prepare(query).iterate(...values) as IterableIterator<Row>;
  }

  /** Returns the id of the latest inserted row. */
  run(query: string, ...values: unknown[]): number {
    return Number(this.prepare(query).run(...values).lastInsertRowid);
  }

  atomically<T>(work: () => T): T {
    return this.transact(work) as T;
  }

  close(): void {
    this.database.close();
  }

  private migrate(migrations: readonly Migration[], access: Access): void {
    const latest = migrations.length;
    const pending = (): Migration[] => {
      const format = this.database.pragma("user_version", { simple: true }) as number;
      if (format <= latest) return migrations.slice(format);
      throw new InputError(
        `${this.path}: has format ${format}, from a later stp; this one reads up to ${latest}`,
      );
    };
    const apply = (): void => pending().forEach((migration) => this.database.exec(migration[access] ?? ""));
    if (access === "read") return apply();
    const isBehind = pending().length > 0;
    // Readers never wait for the writer, and a killed process loses no committed write.
    this.database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    // The format is read again under the write lock, since processes may share the file.
    if (isBehind)
      this.transact.immediate(() => {
        apply();
        this.database.pragma(`user_version = ${latest}`);
      });
  }

  private prepare(query: string): Database.Statement {
    let statement = this.prepared.get(query);
    if (!statement) this.prepared.set(query, (statement = this.database.prepare(query)));
    return statement;
  }
}
