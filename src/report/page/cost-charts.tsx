/** Across a run's finished iterations: verdicts, throughput, and where the time went. */
import type { VNode } from "preact";
import { compact, count, duration, percent, sum } from "../../core/format.js";
import type { VerdictKind } from "../../core/verifier.js";
import type { IterationSummary, Stage } from "../../store/iteration-summary.js";
import { categoryAxis, Chart, type Plot, valueAxis } from "./chart.js";
import { AXIS_TEXT, COLOURS } from "./palette.js";

const VERDICT_COLOURS: Record<VerdictKind, string> = {
  proved: COLOURS.green,
  failed: COLOURS.grey,
  sorry: COLOURS.yellow,
  forbidden: COLOURS.purple,
  timeout: COLOURS.orange,
  memory: COLOURS.pink,
  "bad-statement": COLOURS.brown,
  "bad-header": COLOURS.teal,
  error: COLOURS.red,
  "cut-off": COLOURS.blue,
  "no-proof": AXIS_TEXT,
};

const STAGE_COLOURS: Record<Stage, string> = {
  loading: COLOURS.brown,
  conjecturing: COLOURS.purple,
  proving: COLOURS.blue,
  searching: COLOURS.pink,
  rewarding: COLOURS.green,
  exporting: COLOURS.yellow,
  training: COLOURS.orange,
  evaluating: COLOURS.teal,
};

/** Smaller gaps between the stages and the whole are rounding. */
const NEGLIGIBLE_SHARE = 0.01;

interface Layer {
  name: string;
  color: string;
  data: number[];
}

function iterationAxis(iterations: IterationSummary[]): object {
  return categoryAxis(
    "Iteration",
    iterations.map(({ iteration }) => iteration),
  );
}

function stackedPlot(
  iterations: IterationSummary[],
  layers: Layer[],
  yAxis: object,
  text: (value: number) => string,
): Plot {
  const shown = layers.filter(({ data }) => sum(data) > 0);
  return {
    xAxis: iterationAxis(iterations),
    yAxis,
    series: shown.map((layer) => ({ ...layer, type: "bar", stack: "all", barMaxWidth: 44 })),
    hasLegend: true,
    tooltip: (index) => {
      const parts = shown
        .map(({ name, data }) => ({ name, value: data[index]! }))
        .filter(({ value }) => value > 0);
      const total = sum(parts.map(({ value }) => value));
      return {
        title: `Iteration ${index}`,
        rows: parts.map(({ name, value }) => [name, `${text(value)} (${percent(value / total)})`]),
      };
    },
  };
}

function verdictPlot(iterations: IterationSummary[]): Plot {
  const layers = Object.entries(VERDICT_COLOURS).map(([name, color]) => ({
    name,
    color,
    data: iterations.map(({ verdicts }) => verdicts[name as VerdictKind] ?? 0),
  }));
  return stackedPlot(iterations, layers, valueAxis("Proofs"), count);
}

function unexplainedSeconds({ seconds, stages = {} }: IterationSummary): number {
  const rest = seconds - sum(Object.values(stages));
  return rest > NEGLIGIBLE_SHARE * seconds ? rest : 0;
}

function timePlot(iterations: IterationSummary[]): Plot {
  const longest = Math.max(...iterations.map(({ seconds }) => seconds));
  const [unit, size] = longest > 7200 ? ["Hours", 3600] : longest > 300 ? ["Minutes", 60] : ["Seconds", 1];
  const layers = Object.entries(STAGE_COLOURS).map(([name, color]) => ({
    name,
    color,
    data: iterations.map(({ stages }) => (stages?.[name as Stage] ?? 0) / size),
  }));
  const rest = iterations.map((summary) => unexplainedSeconds(summary) / size);
  layers.push({ name: "not broken down", color: COLOURS.grey, data: rest });
  return stackedPlot(iterations, layers, valueAxis(unit), (value) => duration(value * size));
}

function throughputPlot(iterations: IterationSummary[]): Plot {
  const rate = (amount = 0, seconds = 0): number | null =>
    amount > 0 && seconds > 0 ? amount / seconds : null;
  const lines = [
    {
      name: "whole iteration",
      color: COLOURS.teal,
      data: iterations.map((it) => rate(it.proofs, it.seconds)),
    },
    {
      name: "while proving",
      color: COLOURS.blue,
      data: iterations.map((it) => rate(it.proofs, it.stages?.proving)),
    },
  ].filter(({ data }) => data.some((value) => value !== null));
  return {
    xAxis: iterationAxis(iterations),
    yAxis: valueAxis("Proofs per second"),
    series: lines.map((line) => ({ ...line, type: "line", symbol: "circle", symbolSize: 7 })),
    hasLegend: true,
    tooltip: (index) => {
      const { tokens, seconds } = iterations[index]!;
      const rates = [
        ...lines.map(({ name, data }) => ({ name, value: data[index], unit: "proofs/s" })),
        { name: "generated", value: rate(tokens?.generated, seconds), unit: "tokens/s" },
      ];
      return {
        title: `Iteration ${index}`,
        rows: rates.flatMap(({ name, value, unit }) => (value ? [[name, `${compact(value)} ${unit}`]] : [])),
      };
    },
  };
}

export function CostCharts({ iterations }: { iterations: IterationSummary[] }): VNode {
  const draw = (plot: typeof timePlot): Plot | string =>
    iterations.length > 0 ? plot(iterations) : "No iteration has finished.";
  const hasAllStages = iterations.every(({ stages }) => stages);
  return (
    <div class="cards">
      <Chart title="Verdicts" note="Every sampled proof, duplicates included." plot={draw(verdictPlot)} />
      <Chart title="Throughput" note="Proofs sampled and checked." plot={draw(throughputPlot)} />
      <Chart
        title="Where the time went"
        note={
          hasAllStages
            ? "Proving is sampling and checking, which overlap."
            : "Grey where only the total was recorded."
        }
        plot={draw(timePlot)}
      />
    </div>
  );
}
