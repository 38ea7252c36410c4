/** The sections that show one run. */
import type { VNode } from "preact";
import type { RunView } from "../views.js";
import { Browser } from "./browser.js";
import { CostCharts } from "./cost-charts.js";
import { Headline, Progress } from "./headline.js";
import { IterationCharts } from "./iteration-charts.js";
import { type Scope, useLoaded } from "./use-loaded.js";
import { Waste } from "./waste.js";

export function iterationLabels({ iterations, unfinished }: RunView): string[] {
  return [
    ...iterations.map(({ iteration }) => `${iteration}`),
    ...(unfinished ? [`${unfinished.iteration} (unfinished)`] : []),
  ];
}

/** The one that was picked, or else the latest that has finished. */
export function iterationInView(view: RunView, picked?: number): number {
  return Math.max(0, Math.min(picked ?? view.iterations.length - 1, iterationLabels(view).length - 1));
}

interface Props {
  scope: Scope;
  view: RunView;
  readAt: number;
  /** Of all the runs. */
  curves: VNode;
}

export function RunPage({ scope, view, readAt, curves }: Props): VNode {
  const { source, run, route } = scope;
  const iteration = iterationInView(view, route.iteration);
  // Waste is news: it does not wait for the end of an iteration, which may take all night.
  const latest =
    route.iteration === undefined && view.unfinished?.verified ? view.unfinished.iteration : iteration;
  const revisionOf = (one: number): string =>
    view.iterations[one] ? scope.finishedRevision : scope.revision;
  const failures = useLoaded(() => source.failures(run, latest), [latest], revisionOf(latest));
  const charts = useLoaded(() => source.iteration(run, iteration), [iteration], revisionOf(iteration));
  return (
    <>
      <Progress view={view} now={readAt} />
      <Headline view={view} />
      <Waste view={view} iteration={latest} loaded={failures} route={route} now={readAt} />
      {curves}
      <h2>Iteration {iterationLabels(view)[iteration]}</h2>
      <IterationCharts loaded={charts} view={view} iteration={iteration} />
      <h2>Across iterations</h2>
      <CostCharts iterations={view.iterations} />
      <Browser scope={scope} iteration={iteration} />
    </>
  );
}
