/** The page: its pickers, its sections, and the refresh that keeps it live. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunView } from "../views.js";
import { Browser } from "./browser.js";
import { CostCharts } from "./cost-charts.js";
import { Headline, Progress } from "./headline.js";
import { IterationCharts } from "./iteration-charts.js";
import { PassRateChart } from "./pass-rate-chart.js";
import type { Source } from "./source.js";
import { useLoaded } from "./use-loaded.js";

const REFRESH_MS = 3000;

/** Counts up while the page is live and in view. */
function useTick(isLive: boolean): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (!isLive) return;
    const timer = setInterval(() => document.hidden || setTick((last) => last + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isLive]);
  return tick;
}

function iterationLabels({ iterations, unfinished }: RunView): string[] {
  return [
    ...iterations.map(({ iteration }) => `${iteration}`),
    ...(unfinished ? [`${unfinished.iteration} (unfinished)`] : []),
  ];
}

function Picker(props: {
  label: string;
  options: string[];
  value: number;
  onPick: (index: number) => void;
}): VNode {
  const { label, options, value, onPick } = props;
  return (
    <label>
      {label}
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onPick(Number(currentTarget.value))}
      >
        {options.map((option, index) => (
          <option value={index}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export function App({ source }: { source: Source }): VNode {
  const { value: overview, error } = useLoaded(() => source.overview(), [], useTick(source.isLive));
  const [pickedRun, pickRun] = useState(0);
  const [pickedIteration, pickIteration] = useState<number>();
  if (!overview) return <p class="empty">{error ?? "Loading…"}</p>;

  const { runs, readAt } = overview;
  // The server may have come back with fewer runs.
  const run = pickedRun < runs.length ? pickedRun : 0;
  const view = runs[run]!;
  const labels = iterationLabels(view);
  const latestFinished = Math.max(view.iterations.length - 1, 0);
  const iteration = Math.min(pickedIteration ?? latestFinished, labels.length - 1);
  const scope = {
    source,
    run,
    revision: JSON.stringify([view, error]),
    finishedRevision: JSON.stringify([view.iterations, view.reward, error]),
  };
  const readTime = new Date(readAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return (
    <>
      <header>
        <div class="controls">
          <h1>stp</h1>
          <Picker label="Run" options={runs.map(({ name }) => name)} value={run} onPick={pickRun} />
          <Picker label="Iteration" options={labels} value={iteration} onPick={pickIteration} />
          <span class="note">
            method {view.method} · policy {view.policy}
          </span>
          <span class="note reading">
            {source.isLive && (
              <span class={`badge ${error ? "bad" : "good"}`}>{error ? "offline" : "live"}</span>
            )}{" "}
            {source.isLive ? readTime : `Report of ${readTime}`}
          </span>
        </div>
        {error && <p role="alert">{error} This is the last reading; the page keeps trying.</p>}
      </header>
      <main>
        <Headline view={view} />
        {view.unfinished && (
          <Progress unfinished={view.unfinished} idleSeconds={(readAt - view.writtenAt) / 1000} />
        )}
        <PassRateChart runs={runs} />
        <h2>Iteration {labels[iteration]}</h2>
        <IterationCharts scope={scope} view={view} iteration={iteration} />
        <h2>Across iterations</h2>
        <CostCharts key={run} iterations={view.iterations} />
        <h2>Statements</h2>
        <Browser scope={scope} iteration={iteration} pickedIteration={pickedIteration} />
      </main>
    </>
  );
}
