/** One iteration: its conjecture funnel, and the pass rates of conjectures and of dataset statements. */
import type { VNode } from "preact";
import { count, exactPercent, percent, plural, rough, sum } from "../../core/format.js";
import type { Funnel } from "../../store/iteration-summary.js";
import type { Bin } from "../histogram.js";
import type { IterationView, RunView } from "../views.js";
import { categoryAxis, Chart, type Plot, valueAxis } from "./chart.js";
import { AXIS_TEXT, COLOURS } from "./palette.js";
import type { Loaded } from "./use-loaded.js";

const STEPS: [keyof Funnel, string][] = [
  ["sampled", "sampled"],
  ["distinct", "new"],
  ["wellFormed", "valid"],
  ["kept", "kept"],
  ["provable", "provable"],
  ["barelyProvable", "barely provable"],
  ["elegant", "elegant"],
  ["rewarded", "rewarded"],
];

function barLabel(position: string, text: (value: number) => string, fontSize: number): object {
  const formatter = ({ value }: { value: number }): string => text(value);
  return { show: true, position, fontSize, color: AXIS_TEXT, formatter };
}

function funnelPlot(funnel: Funnel): Plot {
  const labels = STEPS.map(([, label]) => label);
  const data = STEPS.map(([step]) => ({
    value: funnel[step],
    itemStyle: { color: step === "rewarded" ? COLOURS.green : COLOURS.blue, borderRadius: 2 },
  }));
  return {
    grid: { top: 4, right: 48 },
    xAxis: { ...valueAxis("Conjectures"), minInterval: 1, splitNumber: 3 },
    yAxis: { ...categoryAxis("", labels), inverse: true },
    series: [{ type: "bar", name: "funnel", color: COLOURS.blue, data, label: barLabel("right", count, 12) }],
    tooltip: (index) => ({
      title: labels[index]!,
      rows: [
        ["conjectures", count(data[index]!.value)],
        ["of those sampled", percent(data[index]!.value / funnel.sampled)],
      ],
    }),
  };
}

function histogramPlot(bins: Bin[], noun: string): Plot {
  const total = sum(bins.map(({ statements }) => statements));
  const labels = bins.map(({ label }) => label);
  const band = bins.filter(({ rewarded }) => rewarded);
  const markArea = {
    silent: true,
    itemStyle: { color: COLOURS.green, opacity: 0.13 },
    label: { color: COLOURS.green, opacity: 1, fontWeight: 600 },
  };
  return {
    xAxis: categoryAxis("Pass rate (%)", labels, { interval: 0, rotate: 45, fontSize: 11 }),
    yAxis: { ...valueAxis(noun), minInterval: 1, boundaryGap: [0, "8%"] },
    series: [
      {
        type: "bar",
        name: noun,
        color: COLOURS.grey,
        barCategoryGap: "18%",
        label: barLabel("top", rough, 10),
        labelLayout: { hideOverlap: true },
        data: bins.map(({ statements, rewarded }) => ({
          value: statements,
          itemStyle: { color: rewarded ? COLOURS.green : COLOURS.grey, borderRadius: 2 },
        })),
        markArea: {
          ...markArea,
          data: band.length
            ? [[{ name: "rewarded band", xAxis: band[0]!.label }, { xAxis: band.at(-1)!.label }]]
            : [],
        },
      },
    ],
    tooltip: (index) => ({
      title: `Pass rate ${labels[index]} %`,
      rows: [
        [noun.toLowerCase(), count(bins[index]!.statements)],
        ["share", percent(bins[index]!.statements / total)],
      ],
    }),
  };
}

function Histogram(props: { noun: string; bins?: Bin[]; band: string; whenEmpty: string }): VNode {
  const { noun, bins = [], band, whenEmpty } = props;
  const total = sum(bins.map(({ statements }) => statements));
  const inBand = sum(bins.map(({ statements, rewarded }) => (rewarded ? statements : 0)));
  return (
    <Chart
      title={`${noun} by pass rate`}
      note={
        total > 0 && `${count(inBand)} of ${count(total)} (${percent(inBand / total)}) in the band, ${band}.`
      }
      plot={total > 0 ? histogramPlot(bins, noun) : whenEmpty}
    />
  );
}

function lossesText(outcomes: Record<string, number>): string {
  const words = {
    duplicate: "duplicate",
    "ill-formed": "ill-formed",
    false: "false",
    vacuous: "vacuous",
    "cut-off": "cut off",
    "same-as-seed": "the same as their seed",
    spare: "spare",
    error: "lost to faults",
  };
  const losses = Object.entries(words).flatMap(([outcome, word]) =>
    outcomes[outcome] ? `${count(outcomes[outcome])} ${word}` : [],
  );
  return losses.length > 0 ? `Not kept: ${losses.join(", ")}.` : "";
}

export function IterationCharts(props: {
  loaded: Loaded<IterationView>;
  view: RunView;
  iteration: number;
}): VNode {
  const { view, iteration } = props;
  const { value, error, isStale } = props.loaded;
  const funnel = view.iterations[iteration]?.funnel;
  const { conjectureMaxPassRate, proverMaxPassRate, window } = view.reward;
  const unloaded = value ? undefined : (error ?? "Loading…");
  const noConjectures = view.method === "stp" ? undefined : `The method ${view.method} makes no conjectures.`;
  const noFunnel = funnel ? "This iteration made no conjectures." : "It is drawn when the iteration ends.";
  const nothingChecked = funnel ? "None was checked in this iteration." : "None has been checked yet.";
  return (
    <div class="cards" aria-busy={isStale}>
      <Histogram
        noun="Conjectures"
        bins={value?.conjectures}
        band={`0 < p ≤ ${exactPercent(conjectureMaxPassRate)}, where the conjecturer can earn a reward`}
        whenEmpty={noConjectures ?? unloaded ?? nothingChecked}
      />
      <Histogram
        noun="Dataset statements"
        bins={value?.dataset}
        band={`0 < p < ${exactPercent(proverMaxPassRate)}. The prover's reward pools p over ${plural(window, "iteration")}`}
        whenEmpty={unloaded ?? nothingChecked}
      />
      <Chart
        title="Conjecture funnel"
        note={`${funnel?.seeds ? `From ${plural(funnel.seeds, "seed")}. ` : ""}${lossesText(value?.outcomes ?? {})}`}
        plot={funnel?.sampled ? funnelPlot(funnel) : (noConjectures ?? noFunnel)}
      />
    </div>
  );
}
