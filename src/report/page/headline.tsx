/** A run's main numbers, and how far its unfinished iteration has come. */
import type { VNode } from "preact";
import { compact, count, duration, percent, plural, sum } from "../../core/format.js";
import type { IterationSummary } from "../../store/iteration-summary.js";
import type { RunView, UnfinishedIteration } from "../views.js";

function Tile({ label, value, detail }: { label: string; value: string; detail: string }): VNode {
  return (
    <div class="card tile" role="group" aria-label={label}>
      <span>{label}</span>
      <strong>{value}</strong>
      <span>{detail}</span>
    </div>
  );
}

export function Headline({ view }: { view: RunView }): VNode {
  const { iterations, unfinished, proved, statements, setAside, plannedIterations: planned } = view;
  const { classes, restated, searched } = view;
  const total = (field: (summary: IterationSummary) => number): number => sum(iterations.map(field));
  const proofs = total((summary) => summary.proofs);
  const seconds = total((summary) => summary.seconds);
  const [last, before] = [iterations.at(-1), iterations.at(-2)];
  const measured = iterations.findLast(({ heldOut }) => heldOut);
  const heldOut = measured?.heldOut?.[0]?.passAtK.at(-1);
  return (
    <div class="tiles">
      <Tile
        label="Pass rate"
        value={percent(view.cumulativePassRate)}
        detail={`${count(proved)} of ${count(statements)} proved${view.refuted ? `, ${count(view.refuted)} refuted` : ""}${setAside ? `, ${count(setAside)} set aside` : ""}`}
      />
      {classes && (
        <Tile
          label="Class coverage"
          value={percent(classes.coverage)}
          detail={`${count(classes.covered)} of ${count(classes.classes)}; best-of-1 ${percent(classes.bestOfK[0]!.coverage)}`}
        />
      )}
      {restated && (
        <Tile
          label="Unlocked by restating"
          value={count(restated.unlocked)}
          detail={`of ${plural(restated.statements, "stuck statement")}`}
        />
      )}
      {searched && (
        <Tile
          label="Proved by search"
          value={count(searched.proved)}
          detail={`of ${count(searched.statements)}, for ${Number(searched.cost.toPrecision(3))} in ${searched.unit}`}
        />
      )}
      {measured && heldOut && (
        <Tile
          label="Held out"
          value={percent(heldOut.passRate)}
          detail={`pass@${heldOut.k} after iteration ${measured.iteration}`}
        />
      )}
      <Tile
        label="Iterations"
        value={`${iterations.length}${planned ? ` of ${Math.max(planned, iterations.length)}` : ""}`}
        detail={
          last
            ? `${count(last.proved - (before?.proved ?? 0))} newly proved in the last`
            : "none has finished"
        }
      />
      <Tile
        label="Proofs generated"
        value={count(proofs + (unfinished?.proofs ?? 0))}
        detail={`${count(view.samples)} for each statement tried`}
      />
      {view.method === "stp" && (
        <Tile
          label="Conjectures rewarded"
          value={count(total(({ funnel }) => funnel.rewarded))}
          detail={`of ${count(total(({ funnel }) => funnel.kept))} kept`}
        />
      )}
      <Tile
        label="Time"
        value={duration(seconds)}
        detail={seconds > 0 ? `${compact(proofs / seconds)} proofs a second` : "in finished iterations"}
      />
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

export function Progress({
  unfinished,
  idleSeconds,
}: {
  unfinished: UnfinishedIteration;
  idleSeconds: number;
}): VNode {
  const { iteration, planned, sampled, verified } = unfinished;
  const width = (done: number): { width: string } => ({ width: percent(planned > 0 ? done / planned : 0) });
  return (
    <div class="card progress" role="group" aria-label="Progress">
      <p>
        <b>Iteration {iteration} is unfinished:</b> {progressText(unfinished)}
      </p>
      <p class="note">Last write {duration(Math.max(0, Math.round(idleSeconds)))} before this reading</p>
      <div class="bar">
        <div class="sampled" style={width(sampled)} />
        <div style={width(verified)} />
      </div>
    </div>
  );
}
