/** Typed queries on one connection, each prepared once. */
import type { Database, Statement } from "better-sqlite3";

/** Readers never wait for the writer, and a killed process loses no committed write. */
export function useWriteAheadLog(database: Database): void {
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = NORMAL");
}

export class Sql {
  private readonly prepared = new Map<string, Statement>();

  private readonly transact: (work: () => unknown) => unknown;

  constructor(private readonly database: Database) {
    this.transact = database.transaction((work: () => unknown) => work());
  }

  all<Row>(query: string, ...values: unknown[]): Row[] {
    return this.prepare(query).all(...values) as Row[];
  }

  first<Row>(query: string, ...values: unknown[]): Row | undefined {
    return this.prepare(query).get(...values) as Row | undefined;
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

  private prepare(query: string): Statement {
    let statement = this.prepared.get(query);
    if (!statement) this.prepared.set(query, (statement = this.database.prepare(query)));
    return statement;
  }
}
