/** run.db: the single source of truth for a run. */
import type { Config } from "../config/schema.js";
import { type Access, Sql } from "../core/sqlite.js";
import { AttemptTable } from "./attempt-table.js";
import { ClassTable } from "./class-table.js";
import { ConjectureTable } from "./conjecture-table.js";
import { EmbeddingTable } from "./embedding-table.js";
import { EvaluationTable } from "./evaluation-table.js";
import { GrowthTable } from "./growth-table.js";
import { InheritanceTable } from "./inheritance-table.js";
import type { Cost, IterationSummary } from "./iteration-summary.js";
import { RepairTable } from "./repair-table.js";
import { RewardTable } from "./reward-table.js";
import { SampleTable } from "./sample-table.js";
import { MIGRATIONS } from "./schema.js";
import { StatementTable } from "./statement-table.js";
import { WithheldTable } from "./withheld-table.js";

/** Of the files of one setting, by name. */
export type Digests = Record<string, string>;

export interface Facts {
  /** As of the latest `stp run`. */
  config: Config;
  /** Where the run's folder was then. */
  folder?: string;
  /** What the files of each setting held when the run first read them. */
  inputs?: Partial<Record<string, Digests>>;
  /** Without it, a dataset is compared with the stored statements. */
  datasetDigest?: string;
  leanVersion: string;
  /** Failed samples of the iterations before this one have lost their text. */
  prunedBefore?: number;
  /** What the unfinished iteration has cost, over all the processes that worked on it. */
  meter?: Cost & { iteration: number };
  /** The parts that a program replaced with its own. */
  ownParts?: string[];
  /** The run that it began from, by its whole path and by its path from this one. */
  from?: [string, string];
  /** Whether `stp eval` made the folder. */
  isEvaluation?: boolean;
  /** The held-out set that all of the run has been compared with, and whether by type or only by text. */
  heldOut?: { digest: string; byType: boolean };
  /** Pass@k by held-out statement, of the checkpoint that `stp compare` last measured. The digest is of what it asked. */
  comparedCheckpoint?: { digest: string; passAtK: [id: string, value: number][] };
}

export class Store extends Sql {
  readonly statements = new StatementTable(this);
  readonly attempts = new AttemptTable(this);
  readonly samples = new SampleTable(this);
  readonly repairs = new RepairTable(this, this.samples);
  readonly conjectures = new ConjectureTable(this);
  readonly classes = new ClassTable(this);
  readonly rewards = new RewardTable(this);
  readonly embeddings = new EmbeddingTable(this);
  readonly evaluations = new EvaluationTable(this);
  readonly withheld = new WithheldTable(this);
  readonly growth = new GrowthTable(this);
  readonly inheritance = new InheritanceTable(this);
  /** For queries that no table has. */
  readonly sql: Sql = this;

  constructor(path: string, access: Access) {
    super(path, MIGRATIONS, access);
  }

  fact<Name extends keyof Facts>(name: Name): Facts[Name] {
    return this.json("SELECT json FROM facts WHERE name = ?", name) as Facts[Name];
  }

  setFacts(facts: Partial<Facts>): void {
    for (const [name, value] of Object.entries(facts)) {
      this.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(value));
    }
  }

  finishedIterations(): IterationSummary[] {
    const rows = this.all<{ summary: string }>("SELECT summary FROM iterations ORDER BY iteration");
    return rows.map(({ summary }) => JSON.parse(summary) as IterationSummary);
  }

  /** Whether the iteration has stored a choice that rests on which statements are unproved. */
  hasBegun(iteration: number): boolean {
    const query = `SELECT 1 FROM seeds WHERE iteration = @iteration
      UNION ALL SELECT 1 FROM attempts WHERE iteration = @iteration`;
    return this.first(query, { iteration }) !== undefined;
  }

  /** An evaluation finishes again each time that it is resumed. */
  finishIteration(summary: IterationSummary): void {
    const query = "INSERT INTO iterations VALUES (?, ?) ON CONFLICT DO UPDATE SET summary = excluded.summary";
    this.run(query, summary.iteration, JSON.stringify(summary));
  }
}
