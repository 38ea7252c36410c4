/** A run's progress, as data and as text. */
import Table from "cli-table3";
import type { SplitResult } from "../eval/pass-at-k.js";
import type { IterationSummary } from "../selfplay/events.js";
import type { DatasetProgress } from "../store/statement-table.js";
import type { Store } from "../store/store.js";
import { printable } from "./printable.js";

export interface Status extends DatasetProgress {
  cumulativePassRate: number;
  iterations: IterationSummary[];
}

export function statusOf(store: Store): Status {
  return store.atomically(() => {
    const progress = store.statements.progress();
    const cumulativePassRate = progress.statements === 0 ? 0 : progress.proved / progress.statements;
    return { ...progress, cumulativePassRate, iterations: store.finishedIterations() };
  });
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

type Column = [title: string, cell: (summary: IterationSummary) => number | string];

const HELD_OUT_COLUMN: Column = [
  "held out",
  ({ heldOut }) => (heldOut ? percent(heldOut[0]!.passAtK.at(-1)!.passRate) : ""),
];

const COLUMNS: Column[] = [
  ["iter", ({ iteration }) => iteration],
  ["seeds", ({ funnel }) => funnel.seeds],
  ["sampled", ({ funnel }) => funnel.sampled],
  ["new", ({ funnel }) => funnel.distinct],
  ["valid", ({ funnel }) => funnel.wellFormed],
  ["kept", ({ funnel }) => funnel.kept],
  ["provable", ({ funnel }) => funnel.provable],
  ["barely", ({ funnel }) => funnel.barelyProvable],
  ["elegant", ({ funnel }) => funnel.elegant],
  ["rewarded", ({ funnel }) => funnel.rewarded],
  ["proofs", ({ proofs }) => proofs],
  ["proved", ({ proved }) => proved],
  ["pass rate", ({ cumulativePassRate }) => percent(cumulativePassRate)],
];

export function tableText(head: string[], rows: (number | string)[][]): string {
  const borders =
    "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
  const table = new Table({
    head,
    colAligns: head.map(() => "right"),
    chars: { ...Object.fromEntries(borders.split(" ").map((border) => [border, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  table.push(...rows);
  return table.toString();
}

function funnelTable(iterations: readonly IterationSummary[]): string {
  const columns = iterations.some(({ heldOut }) => heldOut) ? [...COLUMNS, HELD_OUT_COLUMN] : COLUMNS;
  return tableText(
    columns.map(([title]) => title),
    iterations.map((summary) => columns.map(([, cell]) => cell(summary))),
  );
}

export function evaluationText(results: readonly SplitResult[]): string {
  const rows = results.flatMap(({ split, statements, passAtK }) =>
    passAtK.map(({ k, passRate, low, high }) => [
      printable(split),
      statements,
      k,
      percent(passRate),
      `${percent(low)} to ${percent(high)}`,
    ]),
  );
  return tableText(["split", "statements", "k", "pass@k", "95% interval"], rows);
}

export function statusText({
  statements,
  setAside,
  proved,
  refuted,
  cumulativePassRate,
  iterations,
}: Status): string {
  const aside = setAside > 0 ? `; ${setAside} set aside` : "";
  const retired = refuted > 0 ? `; ${refuted} refuted` : "";
  const total = `Proved ${proved} of ${statements} statements (${percent(cumulativePassRate)})${retired}${aside}.`;
  return iterations.length === 0
    ? `${total} No iteration has finished.`
    : `${funnelTable(iterations)}\n\n${total}`;
}
