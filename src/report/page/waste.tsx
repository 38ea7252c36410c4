/** Whether the run's time is well spent: unusable replies, the bottleneck, what is left, and Lean's commonest errors. */
import type { VNode } from "preact";
import { count, duration, percent, plural, sum } from "../../core/format.js";
import type { VerdictCounts } from "../../core/verifier.js";
import { placeOf } from "../../lean/error-messages.js";
import type { Cost } from "../../store/iteration-summary.js";
import type { Example, Failures } from "../failures.js";
import type { RunView } from "../views.js";
import { showBrowser } from "./browser.js";
import { Tile } from "./headline.js";
import { Link, opening, type Route } from "./route.js";
import { SampleText } from "./samples.js";
import type { Loaded } from "./use-loaded.js";

/** From this share on, a run warns too. */
const ALARMING_SHARE = 0.25;

const UNREAD: Record<string, string> = {
  "cut-off": "cut off at the token limit",
  "no-proof": "no proof in the reply",
  error: "lost to a fault",
};

function shareOf(part: number | undefined, verdicts: VerdictCounts): number {
  return (part ?? 0) / sum(Object.values(verdicts));
}

function ReplyTiles({ failures: { verdicts, unparsable } }: { failures: Failures }): VNode {
  const [cutOff, noProof, syntax, faults] = [
    verdicts["cut-off"],
    verdicts["no-proof"],
    unparsable,
    verdicts.error,
  ].map((part) => shareOf(part, verdicts)) as [number, number, number, number];
  return (
    <>
      <Tile label="Cut off" value={percent(cutOff)} isBad={cutOff >= ALARMING_SHARE}>
        of replies reached policy.maxTokens
      </Tile>
      <Tile label="Unreadable" value={percent(noProof + syntax)} isBad={noProof + syntax >= ALARMING_SHARE}>
        {percent(noProof)} hold no proof, {percent(syntax)} do not parse
      </Tile>
      {faults > 0 && (
        <Tile label="Lost to faults" value={percent(faults)} isBad>
          of samples got no verdict
        </Tile>
      )}
    </>
  );
}

function Bottleneck({ cost: { waits, stages = {}, seconds = 0 } }: { cost: Partial<Cost> }): VNode {
  const waited = waits ? waits.sampler + waits.lean : 0;
  if (!waits || waited === 0)
    return (
      <Tile label="Bottleneck" value="–">
        not measured in this iteration
      </Tile>
    );
  const [longest, spent] = Object.entries(stages).sort(([, left], [, right]) => right - left)[0] ?? [];
  return (
    <Tile label="Bottleneck" value={waits.lean >= waits.sampler ? "Lean" : "The sampler"}>
      proving waits {percent(waits.lean / waited)} for Lean, {percent(waits.sampler / waited)} for the sampler
      {spent && longest !== "proving"
        ? `; but ${percent(spent / seconds)} of the time went to ${longest}`
        : ""}
    </Tile>
  );
}

function Left({ view: { left, stopsAt, state }, now }: { view: RunView; now: number }): VNode {
  if (!left || state === "finished")
    return (
      <Tile label="Left" value="Nothing">
        {state === "finished" ? "the run has finished" : "under the settings that it last ran with"}
      </Tile>
    );
  const { iterations = 0, budget, seconds, provingSeconds } = left;
  const limit = stopsAt === undefined ? undefined : Math.max(0, stopsAt - now) / 1000;
  const work = budget
    ? `${count(budget.left)} of ${count(budget.samples)} samples`
    : plural(iterations, "iteration");
  const isCutShort = limit !== undefined && (seconds === undefined || limit < seconds);
  const time = isCutShort ? limit : seconds;
  const notes = [
    isCutShort && "until run.hours are up",
    seconds !== undefined &&
      (isCutShort ? `${work} would take ${duration(seconds)}` : `for ${work}, at the present pace`),
    seconds === undefined && isCutShort && `${work} to go`,
    provingSeconds !== undefined && `about ${duration(provingSeconds)} more to prove in the first iteration`,
    limit !== undefined && !isCutShort && `run.hours leave ${duration(limit)}`,
    state !== "running" && "once it is resumed",
  ];
  return (
    <Tile label="Left" value={time === undefined ? work : duration(time)}>
      {notes.filter(Boolean).join("; ")}
    </Tile>
  );
}

/** The line that Lean points at, or else the start of the sample. */
function lineOf({ statement, sample: { text, lemmas, reply, message } }: Example): string {
  const place = placeOf(message ?? "");
  const source = place?.lemma ? lemmas[place.lemma - 1] : statement + text;
  return ((place && source?.split("\n")[place.line - 1]) ?? (text || (reply ?? ""))).trim().slice(0, 300);
}

function FailureRow(props: { kind: string; share: number; example: Example; to: Route }): VNode {
  const { kind, share, example, to } = props;
  return (
    <li>
      <details class="failure">
        <summary>
          <b>{percent(share)}</b>
          <span>{kind}</span>
          <code>{lineOf(example)}</code>
        </summary>
        <div class="sample">
          <p class="note">
            A sample of{" "}
            <Link to={to} onFollow={showBrowser}>
              {example.name}
            </Link>
          </p>
          <SampleText statement={example.statement} sample={example.sample} />
        </div>
      </details>
    </li>
  );
}

function Errors({
  failures,
  route,
  iteration,
}: {
  failures: Failures;
  route: Route;
  iteration: number;
}): VNode {
  const { verdicts, errors, unread, statements, isWhole } = failures;
  const rows = [
    ...errors,
    ...unread.map((example) => {
      const verdict = example.sample.verdict!;
      return { kind: UNREAD[verdict]!, draws: verdicts[verdict]!, example };
    }),
  ].sort((left, right) => right.draws - left.draws);
  const total = sum(Object.values(verdicts));
  return (
    <div class="card" role="group" aria-label="Commonest errors">
      <h3>Commonest errors</h3>
      <p class="note">
        Of the {count(total)} samples of {plural(statements, "statement")}
        {!isWhole && " taken at random"}, {percent(shareOf(verdicts.proved, verdicts))} were proved.{" "}
        {rows.length > 0
          ? "Open an error for its example."
          : total > (verdicts.proved ?? 0) && "No message is kept."}
      </p>
      <ol>
        {rows.map(({ kind, draws, example }) => (
          <FailureRow
            key={kind}
            kind={kind}
            share={draws / total}
            example={example}
            to={opening(route, example.statementId, iteration)}
          />
        ))}
      </ol>
    </div>
  );
}

interface Props {
  view: RunView;
  iteration: number;
  loaded: Loaded<Failures>;
  route: Route;
  now: number;
}

export function Waste({
  view,
  iteration,
  loaded: { value: failures, error, isStale },
  route,
  now,
}: Props): VNode {
  const hasVerdicts = failures !== undefined && Object.keys(failures.verdicts).length > 0;
  return (
    <section aria-label="Waste" aria-busy={isStale}>
      <h2>
        Is this night being wasted?{" "}
        <span class="note">
          In iteration {iteration}
          {!view.iterations[iteration] && ", so far"}
        </span>
      </h2>
      <div class="tiles">
        {hasVerdicts && <ReplyTiles failures={failures} />}
        <Bottleneck cost={view.iterations[iteration] ?? view.unfinished ?? {}} />
        <Left view={view} now={now} />
      </div>
      {hasVerdicts ? (
        <Errors failures={failures} route={route} iteration={iteration} />
      ) : (
        <p class="note">{failures ? "No sample has been checked." : (error ?? "Loading…")}</p>
      )}
    </section>
  );
}
