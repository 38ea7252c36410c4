/** run.db: the single source of truth for a run. */
import type { Config } from "../config/schema.js";
import { type Access, Sql } from "../core/sqlite.js";
import { AttemptTable } from "./attempt-table.js";
import { ClassTable } from "./class-table.js";
import { ConjectureTable } from "./conjecture-table.js";
import { EmbeddingTable } from "./embedding-table.js";
import { EvaluationTable } from "./evaluation-table.js";
import type { Cost, IterationSummary } from "./iteration-summary.js";
import { RewardTable } from "./reward-table.js";
import { SampleTable } from "./sample-table.js";
import { MIGRATIONS } from "./schema.js";
import { StatementTable } from "./statement-table.js";

export interface Facts {
  /** As of the latest `stp run`. */
  config: Config;
  datasetDigest: string;
  leanVersion: string;
  /** Failed samples of the iterations before this one have lost their text. */
  prunedBefore?: number;
  /** What the unfinished iteration has cost, over all the processes that worked on it. */
  meter?: Cost & { iteration: number };
  /** The parts that a program replaced with its own. */
  ownParts?: string[];
}

export class Store {
  readonly statements: StatementTable;
  readonly attempts: AttemptTable;
  readonly samples: SampleTable;
  readonly conjectures: ConjectureTable;
  readonly classes: ClassTable;
  readonly rewards: RewardTable;
  readonly embeddings: EmbeddingTable;
  readonly evaluations: EvaluationTable;
  readonly sql: Sql;

  constructor(path: string, access: Access) {
    this.sql = new Sql(path, MIGRATIONS, access);
    this.statements = new StatementTable(this.sql);
    this.attempts = new AttemptTable(this.sql);
    this.samples = new SampleTable(this.sql);
    this.conjectures = new ConjectureTable(this.sql);
    this.classes = new ClassTable(this.sql);
    this.rewards = new RewardTable(this.sql);
    this.embeddings = new EmbeddingTable(this.sql);
    this.evaluations = new EvaluationTable(this.sql);
  }

  fact<Name extends keyof Facts>(name: Name): Facts[Name] {
    const row = this.sql.first<{ json: string }>("SELECT json FROM facts WHERE name = ?", name);
    return (row && JSON.parse(row.json)) as Facts[Name];
  }

  setFacts(facts: Partial<Facts>): void {
    for (const [name, value] of Object.entries(facts)) {
      this.sql.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(value));
    }
  }

  finishedIterations(): IterationSummary[] {
    const rows = this.sql.all<{ summary: string }>("SELECT summary FROM iterations ORDER BY iteration");
    return rows.map(({ summary }) => JSON.parse(summary) as IterationSummary);
  }

  finishIteration(summary: IterationSummary): void {
    this.sql.run("INSERT INTO iterations VALUES (?, ?)", summary.iteration, JSON.stringify(summary));
  }

  atomically<T>(work: () => T): T {
    return this.sql.atomically(work);
  }

  close(): void {
    this.sql.close();
  }
}
