/** The data inside a report: every chart's numbers, and as much of the browser as fits a bounded file. */
import type { Config } from "../config/schema.js";
import { type RunFolder, withRun } from "../store/run-folder.js";
import { type JudgedSample, samplePage } from "../store/sample-pages.js";
import { type Group, type Page, scatteredIds, statementCount } from "../store/statement-search.js";
import { type Example, type Failures, failuresIn } from "./failures.js";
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
  /** By iteration. */
  failures: Failures[];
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
const SELECTED_GROUPS: Group[] = ["rewarded", "unproved", "proved", "refuted", "conjectures", "set-aside"];
const SELECTED_PER_GROUP = 200;
const SELECTED_NEWLY_PROVED = 500;

function clipped<Text extends string | null>(text: Text, characters: number): Text | string {
  return text !== null && text.length > characters
    ? `${text.slice(0, characters).toWellFormed()}… [cut for the report]`
    : text;
}

/** A proof stays whole, so that its copy compiles. */
function clippedSample(sample: JudgedSample, characters: number): JudgedSample {
  const { verdict, text, lemmas, reply, message, repairs } = sample;
  const ofProof = verdict === "proved" ? Infinity : characters;
  return {
    ...sample,
    text: clipped(text, ofProof),
    lemmas: lemmas.map((lemma) => clipped(lemma, ofProof)),
    reply: clipped(reply, characters),
    message: clipped(message, characters),
    repairs: repairs.map((repair) => clippedSample(repair, characters)),
  };
}

function withSamples(
  run: RunFolder,
  id: number,
  limits: Limits,
): StatementView & Pick<HeldStatement, "samples"> {
  const view = statementView(run, id, limits.offspring)!;
  const order = limits === EVERYTHING ? "proved-first" : "verdicts-in-turn";
  const samples = view.attempts
    .filter(
      ({ iteration }, index, all) => index >= all.length - limits.attempts || iteration === view.provedIn,
    )
    .map(({ id }) => {
      const { items, total } = samplePage(run.store, id, { offset: 0, limit: limits.samples }, order);
      return [id, { items: items.map((sample) => clippedSample(sample, limits.characters)), total }] as const;
    });
  const offspring = view.offspring.map((child) => ({
    ...child,
    text: clipped(child.text, limits.characters),
  }));
  return { ...view, offspring, samples: Object.fromEntries(samples) };
}

/**
 * Takes statements in order, each with the seeds, the negation or the original that it links to, until those would
 * pass `bytes`. Each query is its own short transaction.
 */
function hold(run: RunFolder, ids: readonly number[], limits: Limits, bytes: number): Held {
  const headers = new Map<string, number>();
  const held = new Map<number, HeldStatement>();
  for (const first of ids) {
    const linked = new Set([first]);
    const views = [];
    for (const id of linked) {
      if (held.has(id)) continue;
      const view = withSamples(run, id, limits);
      views.push(view);
      for (const { seedId } of view.origins) linked.add(seedId);
      for (const other of [view.disproof, view.original]) if (other) linked.add(other.id);
    }
    const newHeaders = new Set(views.map(({ header }) => header).filter((header) => !headers.has(header)));
    bytes -= Buffer.byteLength(
      JSON.stringify([...newHeaders, ...views.map((view) => ({ ...view, header: 0 }))]),
    );
    if (bytes < 0) break;
    for (const header of newHeaders) headers.set(header, headers.size);
    for (const view of views) held.set(view.id, { ...view, header: headers.get(view.header)! });
  }
  return {
    headers: [...headers.keys()],
    statements: [...held.values()].sort((left, right) => left.id - right.id),
  };
}

/** The groups take turns, so that a cut at any point leaves some of each. */
function selectedIds({ store }: RunFolder, { iterations, unfinished }: RunView): number[] {
  const latest = [iterations.at(-1), unfinished].flatMap((one) => one?.iteration ?? []);
  const groups = [
    ...latest.map((iteration) => scatteredIds(store.sql, "newly-proved", SELECTED_NEWLY_PROVED, iteration)),
    ...SELECTED_GROUPS.map((group) => scatteredIds(store.sql, group, SELECTED_PER_GROUP)),
  ];
  return Array.from({ length: SELECTED_NEWLY_PROVED }, (_, turn) =>
    groups.flatMap((ids) => ids[turn] ?? []),
  ).flat();
}

/** The text's own hosts count too, since a command may fail before it has stored its settings. */
function withoutAddresses(text: string, config: Config): string {
  const urls = `${JSON.stringify(config)} ${text}`.matchAll(/\w+:\/\/(?:[^\s"/]*@)?([^\s"/:]+)/g);
  const hosts = [...urls].map(([, host]) => host!);
  const isAddress = (word: string): boolean =>
    /\S\/|\/\S|\S:\d{2,5}\b/.test(word) || hosts.some((host) => word.includes(host));
  return text.replace(/\S+/g, (word) => (isAddress(word) ? "…" : word));
}

/** A fault may name servers and paths, as may a failed import, and a report is passed around. */
function dropAddresses({ view, failures, statements }: RunSnapshot, config: Config): void {
  const cleaned = (text: string): string => withoutAddresses(text, config);
  const cleanSample = (sample: JudgedSample): void => {
    if (sample.verdict === "error") sample.message &&= cleaned(sample.message);
    sample.repairs.forEach(cleanSample);
  };
  view.reason &&= cleaned(view.reason);
  for (const { sample } of failures.flatMap(examplesIn)) cleanSample(sample);
  for (const statement of statements) {
    const { status, offspring, samples } = statement;
    if (status === "error" || status === "bad-header") statement.reason &&= cleaned(statement.reason);
    for (const child of offspring) if (child.outcome === "error") child.reason &&= cleaned(child.reason);
    for (const { items } of Object.values(samples)) items.forEach(cleanSample);
  }
}

function examplesIn(failures: Failures): Example[] {
  return [...failures.errors.map(({ example }) => example), ...failures.unread];
}

function runSnapshot(run: RunFolder, name: string, bytes: number): RunSnapshot {
  const view = run.store.atomically(() => runView(run, name));
  const iterations = [...view.iterations, ...(view.unfinished ? [view.unfinished] : [])];
  const charts = {
    view,
    iterations: iterations.map(({ iteration }) => iterationView(run, iteration)),
    failures: iterations.map(({ iteration }) => failuresIn(run.store, iteration)),
  };
  const examples = charts.failures.flatMap(examplesIn);
  for (const example of examples) example.sample = clippedSample(example.sample, SELECTION.characters);
  const outOf = statementCount(run.store.sql);
  const proofs = iterations.reduce((sum, iteration) => sum + iteration.proofs, 0);
  if (outOf <= SMALL_RUN.statements && proofs <= SMALL_RUN.proofs) {
    const held = hold(run, scatteredIds(run.store.sql, "all", outOf), EVERYTHING, bytes);
    if (held.statements.length >= outOf) return { ...charts, ...held };
  }
  const ids = [...examples.map(({ statementId }) => statementId).reverse(), ...selectedIds(run, view)];
  return { ...charts, ...hold(run, ids, SELECTION, bytes), selection: { ...SELECTION, outOf } };
}

export async function takeSnapshot(runs: readonly NamedRun[]): Promise<Snapshot> {
  const bytes = MAX_BYTES / runs.length;
  const snapshots = runs.map(({ name, path }) =>
    withRun(path, (run) => {
      const snapshot = runSnapshot(run, name, bytes);
      dropAddresses(snapshot, run.store.fact("config"));
      return snapshot;
    }),
  );
  return { runs: await Promise.all(snapshots), readAt: Date.now() };
}
