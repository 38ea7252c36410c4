/** The data inside a report: every chart's numbers, and as much of the browser as fits a bounded file. */
import { type RunFolder, withRun } from "../store/run-folder.js";
import { type JudgedSample, samplePage } from "../store/sample-pages.js";
import { type Group, type Page, scatteredIds, statementCount } from "../store/statement-search.js";
import type { NamedRun } from "./named-runs.js";
import {
  type IterationView,
  iterationView,
  type RunView,
  runView,
  type StatementView,
  statementView,
} from "./views.js";

/** How much of each statement is held. */
interface Limits {
  /** This many of the latest keep samples, as does the one that first proved it. */
  attempts: number;
  samples: number;
  offspring: number;
  characters: number;
}

export interface HeldStatement extends Omit<StatementView, "header"> {
  /** An index into `headers`, which many statements share. */
  header: number;
  /** By attempt id. */
  samples: Record<number, Page<JudgedSample>>;
}

interface Held {
  headers: string[];
  statements: HeldStatement[];
}

export interface RunSnapshot extends Held {
  view: RunView;
  iterations: IterationView[];
  /** Missing if everything is held. */
  selection?: Limits & { outOf: number };
}

export interface Snapshot {
  runs: RunSnapshot[];
  readAt: number;
}

/** Of statements and samples as JSON, shared equally among the runs. */
const MAX_BYTES = 24_000_000;
const SMALL_RUN = { statements: 5_000, proofs: 100_000 };
const EVERYTHING: Limits = { attempts: Infinity, samples: Infinity, offspring: 1e9, characters: Infinity };
const SELECTION: Limits = { attempts: 3, samples: 4, offspring: 8, characters: 2_000 };
const SELECTED_GROUPS: Group[] = ["rewarded", "unproved", "proved", "conjectures", "set-aside"];
const SELECTED_PER_GROUP = 200;

function clippedJson(value: unknown, characters: number): string {
  return JSON.stringify(value, (_, field: unknown) =>
    typeof field === "string" && field.length > characters
      ? `${field.slice(0, characters).toWellFormed()}… [cut for the report]`
      : field,
  );
}

/** Takes statements in order, until one would pass `bytes`. Each query is its own short transaction. */
function hold(run: RunFolder, ids: readonly number[], limits: Limits, bytes: number): Held {
  const headers = new Map<string, number>();
  const statements: HeldStatement[] = [];
  for (const id of ids) {
    const view = statementView(run, id, limits.offspring)!;
    const order = limits === EVERYTHING ? "proved-first" : "verdicts-in-turn";
    const samples = view.attempts
      .filter(
        ({ iteration }, index, all) => index >= all.length - limits.attempts || iteration === view.provedIn,
      )
      .map(({ id }) => [id, samplePage(run.store, id, { offset: 0, limit: limits.samples }, order)] as const);
    const header = headers.get(view.header) ?? headers.size;
    const json = clippedJson({ ...view, header, samples: Object.fromEntries(samples) }, limits.characters);
    bytes -= Buffer.byteLength(json) + (headers.has(view.header) ? 0 : Buffer.byteLength(view.header));
    if (bytes < 0) break;
    headers.set(view.header, header);
    statements.push(JSON.parse(json) as HeldStatement);
  }
  return { headers: [...headers.keys()], statements: statements.sort((left, right) => left.id - right.id) };
}

/** The groups take turns, so that a cut at any point leaves some of each. */
function selectedIds({ store }: RunFolder): number[] {
  const groups = SELECTED_GROUPS.map((group) => scatteredIds(store.sql, group, SELECTED_PER_GROUP));
  const turns = Array.from({ length: SELECTED_PER_GROUP }, (_, turn) =>
    groups.flatMap((ids) => ids[turn] ?? []),
  );
  return [...new Set(turns.flat())];
}

function runSnapshot(run: RunFolder, name: string, bytes: number): RunSnapshot {
  const view = run.store.atomically(() => runView(run, name));
  const iterations = [...view.iterations, ...(view.unfinished ? [view.unfinished] : [])];
  const charts = { view, iterations: iterations.map(({ iteration }) => iterationView(run, iteration)) };
  const outOf = statementCount(run.store.sql);
  const proofs = iterations.reduce((sum, iteration) => sum + iteration.proofs, 0);
  if (outOf <= SMALL_RUN.statements && proofs <= SMALL_RUN.proofs) {
    const held = hold(run, scatteredIds(run.store.sql, "all", outOf), EVERYTHING, bytes);
    if (held.statements.length === outOf) return { ...charts, ...held };
  }
  return { ...charts, ...hold(run, selectedIds(run), SELECTION, bytes), selection: { ...SELECTION, outOf } };
}

export async function takeSnapshot(runs: readonly NamedRun[]): Promise<Snapshot> {
  const bytes = MAX_BYTES / runs.length;
  const snapshots = runs.map(({ name, path }) => withRun(path, (run) => runSnapshot(run, name, bytes)));
  return { runs: await Promise.all(snapshots), readAt: Date.now() };
}
