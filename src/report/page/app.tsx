/** The page: its pickers, and the refresh that keeps it live. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunState } from "../../store/run-state.js";
import { PassRateChart } from "./pass-rate-chart.js";
import { navigate, useRoute } from "./route.js";
import { iterationInView, iterationLabels, RunPage } from "./run-page.js";
import type { Source } from "./source.js";
import { useLoaded } from "./use-loaded.js";

const STATE_LOOKS: Record<RunState["state"], string> = {
  running: "good",
  stopped: "warn",
  failed: "bad",
  finished: "done",
};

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
  const given = useRoute();
  if (!overview) return <p class="empty">{error ?? "Loading…"}</p>;

  const { runs, readAt } = overview;
  const route = { ...given, run: given.run ?? runs[0]!.name };
  const run = runs.findIndex(({ name }) => name === route.run);
  const found = runs[run] ?? { error: "no run of that name is shown here" };
  const view = "error" in found ? undefined : found;
  const scope = {
    source,
    run,
    route,
    revision: JSON.stringify([view, error]),
    finishedRevision: JSON.stringify([view?.iterations, view?.reward, error]),
  };
  const curves = <PassRateChart runs={runs} />;
  const readTime = new Date(readAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return (
    <>
      <header>
        <div class="controls">
          <h1>stp</h1>
          <Picker
            label="Run"
            options={runs.map((one) => ("error" in one ? `${one.name} (unreadable)` : one.name))}
            value={run}
            onPick={(index) => navigate({ run: runs[index]!.name, group: route.group, search: route.search })}
          />
          {view && (
            <>
              <Picker
                label="Iteration"
                options={iterationLabels(view)}
                value={iterationInView(view, route.iteration)}
                onPick={(iteration) => navigate({ ...route, iteration, offset: undefined })}
              />
              <span class="note">
                method {view.method} · policy {view.policy}
              </span>
            </>
          )}
          <span class="note reading">
            <span
              role="status"
              aria-label="State"
              class={`badge ${view && !error ? STATE_LOOKS[view.state] : "bad"}`}
            >
              {error ? "offline" : (view?.state ?? "unreadable")}
            </span>{" "}
            {source.isLive ? readTime : `in this report of ${readTime}`}
          </span>
        </div>
        {error && <p role="alert">{error} This is the last reading; the page keeps trying.</p>}
        {"error" in found && !error && (
          <p role="alert">
            {route.run} cannot be read: {found.error}.
          </p>
        )}
      </header>
      <main>
        {view ? <RunPage key={run} scope={scope} view={view} readAt={readAt} curves={curves} /> : curves}
      </main>
    </>
  );
}
