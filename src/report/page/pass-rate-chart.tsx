/** The cumulative pass rate of every run against the proofs that it took. */
import type { VNode } from "preact";
import { count, exactPercent, percent } from "../../core/format.js";
import type { Overview, RunView } from "../views.js";
import { Chart, type Plot, valueAxis } from "./chart.js";
import { runColour } from "./palette.js";

interface Point {
  label: string;
  proofs: number;
  proved: number;
  rate: number;
  isFinished: boolean;
}

function curveOf(run: RunView): Point[] {
  const points = [{ label: "start", proofs: 0, proved: 0, rate: 0, isFinished: true }];
  const add = (label: string, proofs: number, proved: number, rate: number, isFinished: boolean): number =>
    points.push({ label, proofs: points.at(-1)!.proofs + proofs, proved, rate, isFinished });
  for (const { iteration, proofs, proved, cumulativePassRate } of run.iterations)
    add(`iteration ${iteration}`, proofs, proved, cumulativePassRate, true);
  const { unfinished } = run;
  if (unfinished?.proofs)
    add(
      `iteration ${unfinished.iteration}, so far`,
      unfinished.proofs,
      run.proved,
      run.cumulativePassRate,
      false,
    );
  return points;
}

export function PassRateChart({ runs }: Pick<Overview, "runs">): VNode {
  const curves = new Map(runs.map((run) => [run.name, "error" in run ? [] : curveOf(run)]));
  const plot: Plot = {
    xAxis: valueAxis("Proofs generated"),
    yAxis: valueAxis("Dataset statements proved", exactPercent),
    series: [...curves].map(([name, points], run) => ({
      type: "line",
      name,
      color: runColour(run),
      symbolSize: 9,
      lineStyle: { width: 2.5 },
      data: points.map(({ proofs, rate, isFinished }) => ({
        value: [proofs, rate],
        symbol: proofs === 0 ? "none" : isFinished ? "circle" : "emptyCircle",
      })),
    })),
    hasLegend: true,
    isPointwise: true,
    tooltip: (index, name) => {
      const { label, proofs, proved, rate } = curves.get(name)![index]!;
      const rows: [string, string][] = [
        ["pass rate", percent(rate)],
        ["proved", count(proved)],
        ["proofs", count(proofs)],
      ];
      return { title: `${name}: ${label}`, rows };
    },
  };
  return (
    <Chart
      title="Cumulative pass rate"
      note="A point for each iteration, hollow if it is unfinished. Proofs of conjectures count too."
      plot={
        [...curves.values()].some((points) => points.length > 1) ? plot : "No proof has been checked yet."
      }
    />
  );
}
