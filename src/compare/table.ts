/** A comparison as text. */
import { count, plural, percent } from "../core/format.js";
import { tableText } from "../report/status.js";
import { BASELINE } from "./arms.js";
import type { Comparison, Reach, Spread } from "./comparison.js";

const HEAD = ["arm", "pass rate", "min–max", "area", "min–max"];
const REACH_HEAD = ["reached", "samples", "of budget", `of ${BASELINE}'s`];

function spreadCells({ mean, min, max }: Spread): string[] {
  return [percent(mean), `${percent(min)}–${percent(max)}`];
}

function reachCells({ values, mean, meanAbove }: Reach): string[] {
  const reached = values.filter((effort) => effort !== null).length;
  const seeds = `${reached} of ${values.length}`;
  if (reached === 0) return [seeds, "not reached", "", ""];
  const { samples, shareOfBudget, shareOfBaseline } = mean ?? meanAbove!;
  const figures = [count(Math.round(samples)), percent(shareOfBudget), percent(shareOfBaseline)];
  return [seeds, ...figures.map((figure) => (mean ? figure : `> ${figure}`))];
}

export function comparisonText({ plannedSeeds, seeds, budgets, arms }: Comparison): string {
  if (seeds.length === 0) return "No seed has finished.";
  const hasReach = arms.some(({ toBaseline }) => toBaseline);
  const rows = arms.map(({ name, passRate, area, toBaseline }) => [
    name,
    ...spreadCells(passRate),
    ...spreadCells(area),
    ...(toBaseline ? reachCells(toBaseline) : []),
  ]);
  const budget = [...new Set([Math.min(...budgets), Math.max(...budgets)])].map(count).join(" to ");
  const part = seeds.length < plannedSeeds ? `${seeds.length} of ` : "";
  return [
    tableText(hasReach ? [...HEAD, ...REACH_HEAD] : HEAD, rows),
    "",
    `Means over ${part}${plural(plannedSeeds, "seed")}, at a budget of ${budget} samples.`,
    ...(hasReach ? [`The last four columns are for reaching ${BASELINE}'s final pass rate.`] : []),
  ].join("\n");
}
