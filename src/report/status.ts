/** A run's progress, as data and as text. */
import type { Joining } from "../store/growth-table.js";
import Table from "cli-table3";
import { percent, plural, sum } from "../core/format.js";
import type { VerdictCounts } from "../core/verifier.js";
import type { ClassFigures, SplitResult } from "../reward/pass-at-k.js";
import { sideFigures } from "../selfplay/summary.js";
import type { IterationSummary, SideFigures } from "../store/iteration-summary.js";
import type { DatasetProgress } from "../store/statement-table.js";
import type { Store } from "../store/store.js";
import { type SetAsideCause, SetAsideTally } from "../verify/set-aside-causes.js";
import { printable } from "./printable.js";
import { setAsideText } from "./set-aside.js";

export interface Status extends DatasetProgress, SideFigures {
  cumulativePassRate: number;
  /** Those of `proved` whose proofs came from another run, if the run began from one. */
  inherited?: number;
  /** Where the dataset grew. */
  added?: Joining[];
  /** New statements that join when the next iteration starts. */
  waiting?: number;
  iterations: IterationSummary[];
  setAsideCauses?: SetAsideCause[];
}

export function statusOf(store: Store): Status {
  return store.atomically(() => {
    const progress = store.statements.progress();
    const cumulativePassRate = progress.statements === 0 ? 0 : progress.proved / progress.statements;
    const added = store.growth.joinings();
    return {
      ...progress,
      cumulativePassRate,
      inherited: store.fact("from") && store.inheritance.statementIds().length,
      added: added.length > 0 ? added : undefined,
      waiting: store.growth.waitingCount() || undefined,
      ...sideFigures(store, store.fact("config")),
      iterations: store.finishedIterations(),
    };
  });
}

/** Apart from `statusOf`, since the dashboard asks for that too often to read every reason each time. */
export function statusWithCauses(store: Store): Status {
  return store.atomically(() => ({
    ...statusOf(store),
    setAsideCauses: new SetAsideTally(store.statements.failedChecks()).causes(),
  }));
}

type Column = [title: string, cell: (summary: IterationSummary) => number | string];

const HELD_OUT_COLUMN: Column = [
  "held out",
  ({ heldOut }) => (heldOut ? percent(heldOut[0]!.passAtK.at(-1)!.passRate) : ""),
];

const COVERAGE_COLUMN: Column = ["classes", ({ classes }) => (classes ? percent(classes.coverage) : "")];

const RARE_COLUMNS: Column[] = [
  ["added", ({ added }) => (added ? `+${added}` : "")],
  ["inherited", ({ inherited }) => inherited ?? ""],
  ["repaired", ({ repairs }) => (repairs ? `${repairs.correct}/${repairs.samples}` : "")],
  ["cut-off", ({ verdicts }) => verdicts["cut-off"] ?? ""],
  ["no-proof", ({ verdicts }) => verdicts["no-proof"] ?? ""],
  ["shortened", ({ idleTailsCut }) => idleTailsCut ?? ""],
];

/** As in `34 cut-off`, for the verdicts of replies that Lean never saw. */
export function unreadCounts(verdicts: VerdictCounts = {}): string[] {
  return (["cut-off", "no-proof"] as const).flatMap((kind) =>
    verdicts[kind] ? `${verdicts[kind]} ${kind}` : [],
  );
}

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
  const isFilled = ([, cell]: Column): boolean => iterations.some((summary) => cell(summary) !== "");
  const columns = [...COLUMNS, ...[COVERAGE_COLUMN, HELD_OUT_COLUMN, ...RARE_COLUMNS].filter(isFilled)];
  return tableText(
    columns.map(([title]) => title),
    iterations.map((summary) => columns.map(([, cell]) => cell(summary))),
  );
}

function coverageText({ classes, covered, coverage, bestOfK }: ClassFigures): string {
  const byK = bestOfK.map(({ k, coverage }) => `best-of-${k} ${percent(coverage)}`).join(", ");
  return `${covered} of ${classes} classes have a proved member (${percent(coverage)}); ${byK}.`;
}

export function evaluationText(results: readonly SplitResult[]): string {
  const { verdicts = {}, repairs } = results[0]!;
  const rows = results.flatMap(({ split, statements, passAtK, repairs: own }) =>
    passAtK.map(({ k, passRate, low, high }, index) => [
      printable(split),
      statements,
      k,
      percent(passRate),
      `${percent(low)} to ${percent(high)}`,
      ...(repairs ? [percent(own?.firstTries[index]!.passRate ?? passRate)] : []),
    ]),
  );
  const unread = unreadCounts(verdicts).join(" and ");
  const table =
    tableText(
      ["split", "statements", "k", "pass@k", "95% interval", ...(repairs ? ["without repair"] : [])],
      rows,
    ) +
    (repairs ? `\npass@k counts repairs: ${repairs.correct} of ${repairs.samples} were accepted.` : "") +
    (unread && `\nOf ${sum(Object.values(verdicts))} samples, ${unread} count as failures.`);
  const coverage = results.flatMap(({ split, classes }) =>
    classes ? `${printable(split)}: ${coverageText(classes)}` : [],
  );
  if (coverage.length === 0) return table;
  const note = "A member of a class that drew fewer than k samples counts with those it drew.";
  return [table, note, "", ...coverage].join("\n");
}

function sideLines({ classes, restated, searched }: SideFigures): string[] {
  const lines = classes ? [coverageText(classes)] : [];
  if (restated) {
    const { unlocked, statements, variants } = restated;
    const stuck = `${unlocked} of ${statements} stuck statements`;
    lines.push(`Restating unlocked ${stuck}, with ${variants} variants.`);
  }
  if (searched) {
    const { proved, statements, calls, cost, budget, unit } = searched;
    const spent = `${Number(cost.toFixed(6))} of ${budget} ${unit === "money" ? "in money" : "weighted tokens"}`;
    lines.push(
      `The search proved ${proved} of ${statements} stuck statements, in ${calls} calls, for ${spent}.`,
    );
  }
  return lines;
}

function growthLines({ proved, inherited, added = [], waiting }: Status): string[] {
  const joinings = added.map(({ iteration, statements }) => `${statements} in iteration ${iteration}`);
  return [
    inherited === undefined
      ? []
      : `The run inherited ${inherited} of those, and proved ${proved - inherited} itself.`,
    added.length === 0
      ? []
      : `Statements were added: ${joinings.join(", ")}. Each pass rate is of those that the run had then.`,
    waiting ? `Waiting for the next iteration to start: ${plural(waiting, "new statement")}.` : [],
  ].flat();
}

export function statusText(status: Status): string {
  const { statements, setAside, proved, refuted, cumulativePassRate, iterations } = status;
  const aside = setAside > 0 ? `; ${setAside} set aside` : "";
  const retired = refuted > 0 ? `; ${refuted} refuted` : "";
  const total = `Proved ${proved} of ${statements} statements (${percent(cumulativePassRate)})${retired}${aside}.`;
  const evaluation = iterations[0]?.evaluation;
  const main =
    iterations.length === 0
      ? `${total} No iteration has finished.`
      : `${evaluation ? evaluationText(evaluation) : funnelTable(iterations)}\n\n${total}`;
  const causes = status.setAsideCauses?.length ? ["", setAsideText(status.setAsideCauses)] : [];
  return [main, ...growthLines(status), ...sideLines(status), ...causes].join("\n");
}
