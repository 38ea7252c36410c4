/** A comparison as one SVG. It has no background, and its colours read on a light page and on a dark one. */
import { CustomChart, type CustomSeriesOption, LineChart, type LineSeriesOption } from "echarts/charts";
import { GridComponent, LegendComponent, TitleComponent } from "echarts/components";
import { init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { compact, exactPercent, percent, plural } from "../core/format.js";
import { AXIS_TEXT, GRID_LINE, runColour } from "../report/page/palette.js";
import { type Band, bandOf, rateAxis } from "./bands.js";
import type { Comparison } from "./comparison.js";

use([CustomChart, LineChart, GridComponent, LegendComponent, TitleComponent, SVGRenderer]);

const TEXT = { color: AXIS_TEXT, fontSize: 13 };
const GRID = { left: 72, top: 40, width: 600, height: 340 };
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
  return {
    type: "custom",
    clip: true,
    silent: true,
    data: [band.at(-1)!].map(([x, { mean }]) => [x, mean]),
    renderItem: (_, api) => ({
      type: "polygon",
      shape: { points: outline.map((point) => api.coord(point)) },
      style: { fill, opacity: 0.16 },
    }),
  };
}

function meanSeries(band: Band, color: string, name: string): LineSeriesOption {
  const data = band.map(([x, { mean }]) => [x, mean]);
  return { type: "line", name, color, data, silent: true, symbol: "none", lineStyle: { width: 2.5 } };
}

/** It needs a finished seed. Where the seeds' budgets differ, it ends at the smallest. */
export function comparisonSvg({ seeds, budgets, arms }: Comparison): string {
  const width = Math.min(...budgets);
  const bands = arms.map(({ curves }) => bandOf(curves, width));
  const labels = arms.map(({ name, passRate }) => `${name} (${percent(passRate.mean)})`);
  const chart = init(null, null, {
    renderer: "svg",
    ssr: true,
    // Text cannot be measured here, so the legend gets room to spare.
    width: LEGEND_LEFT + 40 + 8 * Math.max(...labels.map(({ length }) => length)),
    height: GRID.top + Math.max(GRID.height + 56, LEGEND_ROW * (arms.length + 1)),
  });
  try {
    const spread = seeds.length > 1 ? ": the mean, and a band from the lowest to the highest" : "";
    const allCurves = arms.flatMap(({ curves }) => curves);
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: "sans-serif" },
      title: {
        text: plural(seeds.length, "seed") + spread,
        textStyle: { ...TEXT, fontWeight: "normal" },
        left: GRID.left,
        top: 12,
        padding: 0,
      },
      grid: GRID,
      legend: {
        orient: "vertical",
        left: LEGEND_LEFT,
        top: GRID.top,
        itemGap: 12,
        textStyle: TEXT,
        selectedMode: false,
      },
      xAxis: {
        ...axis("Samples generated, conjectures and their proofs included", 32, {
          formatter: compact,
          hideOverlap: true,
        }),
        min: 0,
        max: width,
      },
      yAxis: {
        ...axis("Cumulative pass rate", 52, { formatter: exactPercent }),
        ...rateAxis(allCurves, width),
      },
      series: [
        ...bands.map((band, arm) => bandSeries(band, runColour(arm))),
        ...bands.map((band, arm) => meanSeries(band, runColour(arm), labels[arm]!)),
      ],
    });
    return `${chart.renderToSVGString()}\n`;
  } finally {
    chart.dispose();
  }
}
