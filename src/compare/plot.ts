/** A comparison as one SVG. It has no background, and its colours read on a light page and on a dark one. */
import { CustomChart, type CustomSeriesOption, LineChart, type LineSeriesOption } from "echarts/charts";
import { GridComponent, LegendComponent, TitleComponent } from "echarts/components";
import { init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { compact, exactPercent, percent, plural } from "../core/format.js";
import { AXIS_TEXT, GRID_LINE, runColour } from "../report/page/palette.js";
import { type Band, bandOf, gapCurves, rateAxis } from "./bands.js";
import type { Difference } from "./bootstrap.js";
import type { Comparison } from "./comparison.js";
import { points } from "./wording.js";

use([CustomChart, LineChart, GridComponent, LegendComponent, TitleComponent, SVGRenderer]);

const TEXT = { color: AXIS_TEXT, fontSize: 13 };
const GRID = { left: 72, top: 40, width: 600, height: 340 };
/** Of the differences, which a point or two would hide among the rates. */
const GAP_GRID = { ...GRID, top: GRID.top + GRID.height + 76, height: 200 };
const IN_GAP_GRID = { xAxisIndex: 1, yAxisIndex: 1 };
const BAR_SPACING = 12;
const LEGEND_LEFT = GRID.left + GRID.width + 20;
const LEGEND_ROW = 26;

function axis(name: string, nameGap: number, label: object): object {
  return {
    type: "value",
    name,
    nameGap,
    nameLocation: "middle",
    nameTextStyle: TEXT,
    axisLabel: { ...TEXT, ...label },
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: GRID_LINE } },
  };
}

function bandSeries(band: Band, fill: string): CustomSeriesOption {
  const outline = [
    ...band.map(([x, { max }]) => [x, max]),
    ...band.map(([x, { min }]) => [x, min]).reverse(),
  ];
  const heights = outline.map(([, y]) => y!);
  return {
    type: "custom",
    clip: true,
    silent: true,
    // An axis without fixed ends stretches to hold these.
    data: [[band.at(-1)![0], Math.min(...heights), Math.max(...heights)]],
    encode: { x: 0, y: [1, 2] },
    renderItem: (_, api) => ({
      type: "polygon",
      shape: { points: outline.map((point) => api.coord(point)) },
      style: { fill, opacity: 0.16 },
    }),
  };
}

function meanSeries(band: Band, color: string, name?: string): LineSeriesOption {
  const data = band.map(([x, { mean }]) => [x, mean]);
  return { type: "line", name, color, data, silent: true, symbol: "none", lineStyle: { width: 2.5 } };
}

/** A bar to the right of the curves' end. Its data stretch the axis to hold it. */
function intervalSeries(
  { low, high }: Difference,
  x: number,
  place: number,
  stroke: string,
): CustomSeriesOption {
  return {
    type: "custom",
    silent: true,
    data: [[x, low, high]],
    encode: { x: 0, y: [1, 2] },
    renderItem: (_, api) => {
      const [[end, y1], [, y2]] = [api.coord([x, low]), api.coord([x, high])];
      const at = end! + BAR_SPACING * (place + 1);
      return { type: "line", shape: { x1: at, x2: at, y1, y2 }, style: { stroke, lineWidth: 3 } };
    },
  };
}

function gapSeries({ arms, control }: Comparison, width: number): (CustomSeriesOption | LineSeriesOption)[] {
  const controls = arms.find(({ name }) => name === control)!.curves;
  const others = arms.filter(({ name }) => name !== control);
  return arms
    .flatMap((arm, index) => {
      const [band, colour] = [bandOf(gapCurves(arm.curves, controls), width), runColour(index)];
      if (!arm.difference) return [meanSeries(band, colour)];
      const bar = intervalSeries(arm.difference, width, others.indexOf(arm), colour);
      return [bandSeries(band, colour), meanSeries(band, colour), bar];
    })
    .map((series) => ({ ...series, ...IN_GAP_GRID }));
}

function title(text: string, grid: typeof GRID): object {
  return {
    text,
    textStyle: { ...TEXT, fontWeight: "normal" },
    left: grid.left,
    top: grid.top - 28,
    padding: 0,
  };
}

/** It needs a finished seed. Where the seeds' budgets differ, it ends at the smallest. */
export function comparisonSvg(comparison: Comparison): string {
  const { seeds, budgets, control, arms } = comparison;
  const width = Math.min(...budgets);
  const bands = arms.map(({ curves }) => bandOf(curves, width));
  const labels = arms.map(({ name, passRate }) => `${name} (${percent(passRate.mean)})`);
  const grids = arms.length > 1 ? [GRID, GAP_GRID] : [GRID];
  const lowest = grids.at(-1)!;
  const chart = init(null, null, {
    renderer: "svg",
    ssr: true,
    // Text cannot be measured here, so the legend gets room to spare.
    width: LEGEND_LEFT + 40 + 8 * Math.max(...labels.map(({ length }) => length)),
    height: Math.max(lowest.top + lowest.height + 56, GRID.top + LEGEND_ROW * (arms.length + 1)),
  });
  try {
    const spread = seeds.length > 1 ? ": the mean, and a band from the lowest to the highest" : "";
    const allCurves = arms.flatMap(({ curves }) => curves);
    const samplesName = "Samples generated, conjectures and their proofs included";
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: "sans-serif" },
      title: [
        title(plural(seeds.length, "seed") + spread, GRID),
        title(`Difference from ${control} with the same seed; at the right, the 95% interval`, GAP_GRID),
      ].slice(0, grids.length),
      grid: grids,
      legend: {
        orient: "vertical",
        left: LEGEND_LEFT,
        top: GRID.top,
        itemGap: 12,
        textStyle: TEXT,
        selectedMode: false,
        data: labels,
      },
      xAxis: grids.map((grid, gridIndex) => ({
        ...axis(grid === lowest ? samplesName : "", 32, { formatter: compact, hideOverlap: true }),
        gridIndex,
        min: 0,
        max: width,
      })),
      yAxis: [
        { ...axis("Cumulative pass rate", 52, { formatter: exactPercent }), ...rateAxis(allCurves, width) },
        { ...axis("Percentage points", 52, { formatter: points }), gridIndex: 1, minInterval: 0.001 },
      ].slice(0, grids.length),
      series: [
        ...bands.map((band, arm) => bandSeries(band, runColour(arm))),
        ...bands.map((band, arm) => meanSeries(band, runColour(arm), labels[arm])),
        ...(grids.length > 1 ? gapSeries(comparison, width) : []),
      ],
    });
    return `${chart.renderToSVGString()}\n`;
  } finally {
    chart.dispose();
  }
}
