/** The cumulative pass rate of every run against the proofs that it took. */
import type { VNode } from "preact";
import { count, exactPercent, percent } from "../../core/format.js";
import { curveOf } from "../pass-rate-curve.js";
import type { Overview } from "../views.js";
import { Chart, type Plot, valueAxis } from "./chart.js";
import { AXIS_TEXT, runColour } from "./palette.js";

const SYMBOLS = { start: "none", finished: "circle", unfinished: "emptyCircle", grown: "diamond" };

export function PassRateChart({ runs }: Pick<Overview, "runs">): VNode {
  const curves = new Map(runs.map((run) => [run.name, "error" in run ? [] : curveOf(run)]));
  const hasGrown = [...curves.values()].flat().some(({ added }) => added);
  const plot: Plot = {
    xAxis: valueAxis("Proofs generated"),
    yAxis: valueAxis("Dataset statements proved", exactPercent),
    series: [...curves].map(([name, points], run) => ({
      type: "line",
      name,
      color: runColour(run),
      symbolSize: 9,
      lineStyle: { width: 2.5 },
      data: points.map(({ proofs, rate, kind, added }) => ({
        value: [proofs, rate],
        symbol: SYMBOLS[kind],
        ...(added && {
          symbolSize: 13,
          label: { show: true, position: "bottom", formatter: `+${count(added)}`, color: AXIS_TEXT },
        }),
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
      note={`A point for each iteration, hollow if it is unfinished.${hasGrown ? " A diamond is where statements were added." : ""} Proofs of conjectures count too.`}
      plot={
        [...curves.values()].some((points) => points.length > 1) ? plot : "No proof has been checked yet."
      }
    />
  );
}
