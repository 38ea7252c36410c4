/** A comparison as text. */
import { count, duration, percent, plural } from "../core/format.js";
import { tableText } from "../report/status.js";
import type { ArmResult, Comparison, Reach, Spread } from "./comparison.js";
import { differenceText, findings, LEAN_TIME_NOTE, termsText } from "./wording.js";

const DIFFERENCE = "difference (95% interval)";

function spreadCells({ mean, min, max }: Spread): string[] {
  return [percent(mean), `${percent(min)}–${percent(max)}`];
}

export function reachCells({ values, mean, meanAbove }: Reach): string[] {
  const reached = values.filter((effort) => effort !== null).length;
  const seeds = `${reached} of ${values.length}`;
  if (reached === 0) return [seeds, "not reached", "", ""];
  const { samples, shareOfBudget, shareOfBaseline } = mean ?? meanAbove!;
  const figures = [count(Math.round(samples)), percent(shareOfBudget), percent(shareOfBaseline)];
  return [seeds, ...figures.map((figure) => (mean ? figure : `> ${figure}`))];
}

function rateTable(arms: readonly ArmResult[]): string {
  return tableText(
    ["arm", "pass rate", "min–max", DIFFERENCE, "newly proved", "area", "min–max", "Lean CPU"],
    arms.map(({ name, passRate, difference, newlyProved, area, leanSeconds }) => [
      name,
      ...spreadCells(passRate),
      differenceText(difference),
      newlyProved.mean.toFixed(1),
      ...spreadCells(area),
      duration(leanSeconds.mean),
    ]),
  );
}

function reachTable({ control, arms }: Comparison): string[] {
  if (!arms[0]!.toControl) return [];
  const head = ["arm", "reached", "samples", "of budget", "of control's"];
  const rows = arms.map(({ name, toControl }) => [name, ...reachCells(toControl!)]);
  return [`To reach the final pass rate of ${control}:\n${tableText(head, rows)}`];
}

function heldOutTable(arms: readonly ArmResult[]): string[] {
  if (!arms[0]!.heldOut) return [];
  const { k, statements } = arms[0]!.heldOut;
  const rows = arms.map(({ name, heldOut }) => [
    name,
    ...spreadCells(heldOut!.passAtK),
    differenceText(heldOut!.difference),
  ]);
  const title = `The last checkpoint within the budget, on ${plural(statements, "held-out statement")}:`;
  return [`${title}\n${tableText(["arm", `pass@${k}`, "min–max", DIFFERENCE], rows)}`];
}

export function comparisonText(comparison: Comparison): string {
  const { seeds, arms } = comparison;
  if (seeds.length === 0) return "No seed has finished.";
  const notes = [
    termsText(comparison),
    "Differences are in percentage points. Newly proved are the statements first proved after the first iteration.",
    LEAN_TIME_NOTE,
  ];
  return [
    rateTable(arms),
    ...reachTable(comparison),
    ...heldOutTable(arms),
    findings(comparison).join("\n"),
    notes.join("\n"),
  ]
    .filter((part) => part !== "")
    .join("\n\n");
}
