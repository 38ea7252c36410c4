/** A run's main numbers, its state, and how far its unfinished iteration has come. */
import type { ComponentChildren, VNode } from "preact";
import { compact, count, duration, percent, plural, sum } from "../../core/format.js";
import type { IterationSummary } from "../../store/iteration-summary.js";
import { stateText } from "../state-text.js";
import type { RunView, UnfinishedIteration } from "../views.js";
import { showBrowser } from "./browser.js";
import { Link } from "./route.js";

export function Tile(props: {
  label: string;
  value: string;
  isBad?: boolean;
  children: ComponentChildren;
}): VNode {
  const { label, value, isBad, children } = props;
  return (
    <div class="card tile" role="group" aria-label={label}>
      <span>{label}</span>
      <strong class={isBad ? "bad" : undefined}>{value}</strong>
      <span>{children}</span>
    </div>
  );
}

/** The list counts by the same rule, so the two agree. */
function NewlyProved({ view, iteration, when }: { view: RunView; iteration: number; when: string }): VNode {
  return (
    <Link to={{ run: view.name, group: "newly-proved", iteration }} onFollow={showBrowser}>
      {count(view.newlyProved[iteration] ?? 0)} newly proved {when}
    </Link>
  );
}

export function Headline({ view }: { view: RunView }): VNode {
  const { iterations, unfinished, proved, statements, setAside, plannedIterations: planned } = view;
  const { classes, restated, searched } = view;
  const total = (field: (summary: IterationSummary) => number): number => sum(iterations.map(field));
  const proofs = total((summary) => summary.proofs);
  const seconds = total((summary) => summary.seconds);
  const last = iterations.at(-1);
  const measured = iterations.findLast(({ heldOut }) => heldOut);
  const heldOut = measured?.heldOut?.[0]?.passAtK.at(-1);
  return (
    <div class="tiles headline">
      <Tile
        label="Pass rate"
        value={percent(view.cumulativePassRate)}
      >{`${count(proved)} of ${count(statements)} proved${view.inherited ? `, ${count(view.inherited)} of them inherited` : ""}${view.refuted ? `, ${count(view.refuted)} refuted` : ""}${setAside ? `, ${count(setAside)} set aside` : ""}`}</Tile>
      {last?.evaluation?.map(({ split, statements, passAtK }) => {
        const { k, passRate, low, high } = passAtK.at(-1)!;
        return (
          <Tile label={`pass@${k}, ${split}`} value={percent(passRate)}>
            of {plural(statements, "statement")}; 95% interval {percent(low)} to {percent(high)}
          </Tile>
        );
      })}
      {classes && (
        <Tile
          label="Class coverage"
          value={percent(classes.coverage)}
        >{`${count(classes.covered)} of ${count(classes.classes)}; best-of-1 ${percent(classes.bestOfK[0]!.coverage)}`}</Tile>
      )}
      {restated && (
        <Tile
          label="Unlocked by restating"
          value={count(restated.unlocked)}
        >{`of ${plural(restated.statements, "stuck statement")}`}</Tile>
      )}
      {searched && (
        <Tile
          label="Proved by search"
          value={count(searched.proved)}
        >{`of ${count(searched.statements)}, for ${Number(searched.cost.toPrecision(3))} in ${searched.unit}`}</Tile>
      )}
      {measured && heldOut && (
        <Tile
          label="Held out"
          value={percent(heldOut.passRate)}
        >{`pass@${heldOut.k} after iteration ${measured.iteration}`}</Tile>
      )}
      <Tile
        label="Iterations"
        value={`${iterations.length}${planned ? ` of ${Math.max(planned, iterations.length)}` : ""}`}
      >
        {last ? (
          <NewlyProved view={view} iteration={last.iteration} when="in the last" />
        ) : (
          "none has finished"
        )}
      </Tile>
      <Tile
        label="Proofs generated"
        value={count(proofs + (unfinished?.proofs ?? 0))}
      >{`${count(view.samples)} for each statement tried`}</Tile>
      {view.method === "stp" && (
        <Tile
          label="Conjectures rewarded"
          value={count(total(({ funnel }) => funnel.rewarded))}
        >{`of ${count(total(({ funnel }) => funnel.kept))} kept`}</Tile>
      )}
      <Tile label="Time" value={duration(seconds + (unfinished?.seconds ?? 0))}>
        {seconds > 0 ? `${compact(proofs / seconds)} proofs a second` : "so far"}
      </Tile>
    </div>
  );
}

function progressText({ unchecked, conjectures, planned, sampled, verified }: UnfinishedIteration): string {
  if (unchecked > 0) return `${plural(unchecked, "dataset statement")} still to elaborate`;
  if (planned === 0)
    return conjectures > 0 ? `${plural(conjectures, "conjecture")} sampled` : "nothing sampled yet";
  if (verified < planned)
    return `${count(verified)} of ${count(planned)} statements checked, ${count(sampled)} sampled`;
  return `${plural(planned, "statement")} checked; rewards, shards and training remain`;
}

export function Progress({ view, now }: { view: RunView; now: number }): VNode | null {
  const { unfinished, state, seenAt = view.writtenAt } = view;
  if (state === "finished") return null;
  return (
    <div class={`card progress ${state}`} role="group" aria-label="Progress">
      <p class="state">{stateText({ ...view, seenAt }, now)}</p>
      {unfinished && <Unfinished view={view} unfinished={unfinished} />}
    </div>
  );
}

function Unfinished({ view, unfinished }: { view: RunView; unfinished: UnfinishedIteration }): VNode {
  const { iteration, planned, sampled, verified } = unfinished;
  const width = (done: number): { width: string } => ({ width: percent(planned > 0 ? done / planned : 0) });
  return (
    <>
      <p>
        <b>Iteration {iteration} is unfinished:</b> {progressText(unfinished)}
        {view.newlyProved[iteration] && [
          " · ",
          <NewlyProved view={view} iteration={iteration} when="so far" />,
        ]}
      </p>
      {view.state !== "running" && <p class="note">The same command resumes it.</p>}
      <div class="bar">
        <div class="sampled" style={width(sampled)} />
        <div style={width(verified)} />
      </div>
    </>
  );
}
