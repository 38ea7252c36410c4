/** Answers from the data inside a report, as the server would from the database. */
import { count, sum } from "../../core/format.js";
import { INHERITED } from "../../store/inheritance-table.js";
import type { Group, Search, StatementRow } from "../../store/statement-search.js";
import type { HeldStatement, RunSnapshot, Snapshot } from "../snapshot.js";
import type { StatementView } from "../views.js";
import type { Source } from "./source.js";

const IN_GROUP: Record<Group, (statement: HeldStatement, iteration?: number) => boolean> = {
  all: () => true,
  dataset: ({ kind }) => kind === "dataset",
  proved: ({ kind, provedIn }) => kind === "dataset" && provedIn !== null,
  "newly-proved": ({ kind, provedIn }, iteration) => kind === "dataset" && provedIn === iteration,
  unproved: ({ kind, status, provedIn, refutedIn }) =>
    kind === "dataset" && status === "ok" && (provedIn ?? refutedIn) === null,
  refuted: ({ refutedIn }) => refutedIn !== null,
  "set-aside": ({ status }) => status !== null && status !== "ok",
  conjectures: ({ kind }) => kind === "conjecture",
  rewarded: ({ origins }, iteration) => within(origins, iteration).some(({ weight }) => weight !== null),
};

function within<Item extends { iteration: number }>(items: Item[], iteration?: number): Item[] {
  return items.filter((item) => iteration === undefined || item.iteration === iteration);
}

/** As SQLite's `lower`, which leaves Γ apart from γ. */
function lower(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function matches(statement: HeldStatement, { text, group, iteration }: Search): boolean {
  return (
    IN_GROUP[group](statement, iteration) &&
    (iteration === undefined ||
      group === "newly-proved" ||
      within(statement.attempts, iteration).length > 0) &&
    [statement.name, statement.text].some((field) => lower(field).includes(lower(text.trim())))
  );
}

function rowOf(statement: HeldStatement, iteration?: number): StatementRow {
  const verified = within(statement.attempts, iteration).filter(
    (attempt) => attempt.correct !== null && attempt.iteration !== INHERITED,
  );
  return {
    ...statement,
    samples: sum(verified.map(({ samples }) => samples ?? 0)),
    correct: sum(verified.map(({ correct }) => correct ?? 0)),
  };
}

function coverageOf({ statements, selection, view }: RunSnapshot, { group, iteration }: Search): string {
  if (!selection) return "This report holds every statement and sample of the run.";
  const held = statements.filter((statement) => IN_GROUP[group](statement, iteration)).length;
  const part =
    group === "newly-proved"
      ? `${count(held)} of the ${count(view.newlyProved[iteration!] ?? 0)} newly proved statements`
      : `${count(statements.length)} of ${count(selection.outOf)} statements, some of each group, with their seeds and counterexamples`;
  return (
    `This report holds a selection: ${part}. ` +
    `Each has up to ${selection.samples} samples from each of its latest ${selection.attempts} iterations and from ` +
    `the one that first proved it. All but proofs are cut at ${count(selection.characters)} characters. ` +
    `The charts count everything, and stp dashboard shows everything.`
  );
}

/** A conjecture that the report leaves out keeps its text, and has no link. */
function viewOf({ statements, headers }: RunSnapshot, id: number): StatementView | null {
  const find = (id: number | null): HeldStatement | undefined => statements.find((one) => one.id === id);
  const held = find(id);
  if (!held) return null;
  const offspring = held.offspring.map((child) => ({
    ...child,
    statementId: find(child.statementId)?.id ?? null,
  }));
  return { ...held, header: headers[held.header]!, offspring };
}

export function snapshotSource({ runs, readAt }: Snapshot): Source {
  return {
    isLive: false,
    overview: () => Promise.resolve({ runs: runs.map(({ view }) => view), readAt }),
    iteration: (run, iteration) => Promise.resolve(runs[run]!.iterations[iteration]!),
    failures: (run, iteration) => Promise.resolve(runs[run]!.failures[iteration]!),
    statements: (run, search) => {
      const found = runs[run]!.statements.filter((statement) => matches(statement, search));
      const shown = found.slice(search.offset, search.offset + search.limit);
      return Promise.resolve({
        items: shown.map((held) => rowOf(held, search.iteration)),
        total: found.length,
      });
    },
    statement: (run, id) => Promise.resolve(viewOf(runs[run]!, id)),
    samples: (run, attempt, { offset, limit }) => {
      const held = runs[run]!.statements.find(({ samples }) => attempt in samples)?.samples[attempt];
      if (!held) return Promise.resolve(null);
      return Promise.resolve({ items: held.items.slice(offset, offset + limit), total: held.total });
    },
    coverage: (run, search) => coverageOf(runs[run]!, search),
  };
}
