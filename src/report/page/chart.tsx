/** A card with an ECharts chart. Its legend and tooltip are our own elements, so that no name is read as markup. */
import { BarChart, type BarSeriesOption, LineChart, type LineSeriesOption } from "echarts/charts";
import {
  GridComponent,
  type GridComponentOption,
  MarkAreaComponent,
  TooltipComponent,
} from "echarts/components";
import { type ComposeOption, type ECharts, init, use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { SVGRenderer } from "echarts/renderers";
import { type ComponentChildren, render, type VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { compact } from "../../core/format.js";
import { AXIS_TEXT, GRID_LINE } from "./palette.js";

use([BarChart, LineChart, GridComponent, MarkAreaComponent, TooltipComponent, LabelLayout, SVGRenderer]);

type Series = (BarSeriesOption | LineSeriesOption) & { name: string; color: string };
type Option = ComposeOption<BarSeriesOption | LineSeriesOption | GridComponentOption>;
type Point = { seriesName: string; dataIndex: number };

export interface Plot extends Pick<Option, "xAxis" | "yAxis" | "grid"> {
  series: Series[];
  hasLegend?: boolean;
  /** Whether the tooltip belongs to one point, not to a whole category. */
  isPointwise?: boolean;
  tooltip(index: number, series: string): { title: string; rows: [label: string, value: string][] };
}

function axisLook(name: string): object {
  return {
    name,
    nameLocation: "middle",
    nameGap: 28,
    nameTextStyle: { color: AXIS_TEXT },
    axisLine: { lineStyle: { color: GRID_LINE } },
    splitLine: { lineStyle: { color: GRID_LINE } },
    axisTick: { show: false },
  };
}

export function valueAxis(name: string, formatter = compact): object {
  return { ...axisLook(name), type: "value", axisLabel: { color: AXIS_TEXT, formatter, hideOverlap: true } };
}

export function categoryAxis(name: string, data: (string | number)[], label: object = {}): object {
  return { ...axisLook(name), type: "category", data, axisLabel: { color: AXIS_TEXT, ...label } };
}

function tooltipElement({ title, rows }: ReturnType<Plot["tooltip"]>): HTMLElement {
  const element = document.createElement("div");
  const lines = rows.map(([label, value]) => (
    <p>
      {label} <b>{value}</b>
    </p>
  ));
  render([<strong>{title}</strong>, lines], element);
  return element;
}

function optionOf(plot: Plot, hidden: readonly string[]): Option {
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { left: 4, right: 14, top: 22, bottom: 4, ...plot.grid },
    xAxis: plot.xAxis,
    yAxis: plot.yAxis,
    series: plot.series.filter(({ name }) => !hidden.includes(name)),
    tooltip: {
      trigger: plot.isPointwise ? "item" : "axis",
      axisPointer: { type: "shadow" },
      confine: true,
      className: "tooltip",
      formatter: (points: Point | Point[]) => {
        const { dataIndex, seriesName } = [points].flat()[0]!;
        return tooltipElement(plot.tooltip(dataIndex, seriesName));
      },
    },
  };
}

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Those that have a tooltip of their own. */
function pointsOf(plot: Plot, hidden: readonly string[]): { seriesIndex: number; dataIndex: number }[] {
  const shown = plot.series
    .filter(({ name }) => !hidden.includes(name))
    .slice(0, plot.isPointwise ? undefined : 1);
  return shown.flatMap(({ data }, seriesIndex) =>
    [...(data as unknown[]).keys()].map((dataIndex) => ({ seriesIndex, dataIndex })),
  );
}

function Drawing({ plot }: { plot: Plot }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const [hidden, setHidden] = useState<string[]>([]);
  useEffect(() => {
    // The reference is cleared some time before this effect ends.
    const box = element.current!;
    const drawn = (chart.current = init(box, null, { renderer: "svg" }));
    // An observer also reports the size that it starts with, for which no chart need be drawn again.
    const observer = new ResizeObserver(() => drawn.getWidth() === box.clientWidth || drawn.resize());
    observer.observe(box);
    return () => {
      observer.disconnect();
      drawn.dispose();
    };
  }, []);
  // Drawing the same data again would close an open tooltip at each refresh.
  useEffect(
    () => chart.current!.setOption(optionOf(plot, hidden), { notMerge: true }),
    [JSON.stringify([plot, hidden])],
  );
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  const step = useRef(-1);
  const onKey = (event: KeyboardEvent): void => {
    const move = STEPS[event.key];
    const points = pointsOf(plot, hidden);
    if (!move || event.altKey || points.length === 0) return;
    event.preventDefault();
    step.current = Math.max(0, Math.min(step.current + move, points.length - 1));
    chart.current!.dispatchAction({ type: "showTip", ...points[step.current] });
  };
  return (
    <>
      <div
        class="drawing"
        ref={element}
        role="application"
        aria-label="Chart; the left and right arrows read its values"
        aria-live="polite"
        tabIndex={0}
        onKeyDown={onKey}
        onBlur={() => chart.current?.dispatchAction({ type: "hideTip" })}
      />
      {plot.hasLegend && (
        <div class="legend">
          {[...new Map(plot.series.map(({ name, color }) => [name, color]))].map(([name, color]) => (
            <button aria-pressed={!hidden.includes(name)} onClick={() => toggle(name)}>
              <i style={{ background: color }} />
              {name}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

interface Props {
  title: string;
  note: ComponentChildren;
  /** Or why there is nothing to draw. */
  plot: Plot | string;
}

export function Chart({ title, note, plot }: Props): VNode {
  return (
    <figure class="card" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p class="note">{note}</p>
      </figcaption>
      {typeof plot === "string" ? <p class="empty">{plot}</p> : <Drawing plot={plot} />}
    </figure>
  );
}
