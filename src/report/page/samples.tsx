/** The samples of one attempt: proofs, verdicts, Lean's messages, weights and repairs. */
import type { VNode } from "preact";
import { count, plural, weightText } from "../../core/format.js";
import { fileOf, type Theorem } from "../../core/theorem.js";
import type { JudgedSample } from "../../store/sample-pages.js";
import { Checked, TakeAway } from "./lean-text.js";
import { Pager } from "./pager.js";
import { navigate } from "./route.js";
import { type Scope, useLoaded } from "./use-loaded.js";

const PAGE_SIZE = 16;

const SOURCES: Record<string, string> = {
  variant: "carried back from a variant",
  search: "found by search",
  inherited: "inherited from another run",
};

type Named = Theorem & { name: string };

function originText({ round, draws, source = "" }: JudgedSample): string {
  if (round !== undefined) return `repair, round ${round}`;
  if (draws === 0) return SOURCES[source] ?? "not sampled";
  return `drawn ${draws === 1 ? "once" : plural(draws, "time")}`;
}

export function SampleText({ statement, sample }: { statement: string; sample: JudgedSample }): VNode {
  const { verdict, text, lemmas, reply, message, pruned } = sample;
  if (pruned) return <p class="note">Its text and message were pruned (keep.failedSamples).</p>;
  if (verdict === "cut-off" || verdict === "no-proof")
    return <pre>{(reply ?? text).trim() || "(an empty reply)"}</pre>;
  return (
    <>
      <Checked theorem={statement + text} lemmas={lemmas} message={message} />
      {reply && (
        <details>
          <summary>The model's whole reply{verdict === "proved" && ", as it is trained on"}</summary>
          <pre>{reply}</pre>
        </details>
      )}
    </>
  );
}

function Sample({ theorem, sample }: { theorem: Named; sample: JudgedSample }): VNode {
  const { verdict, ms, text, lemmas, premises, weights, repairs } = sample;
  const facts = [
    originText(sample),
    ...(ms === null ? [] : [`${count(Math.round(ms))} ms`]),
    ...(verdict === "error" ? ["a fault, left out of the pass rate"] : []),
    ...(verdict === "cut-off" ? ["left out of the pass rate"] : []),
    ...weights.map(({ iteration, weight }) => `weight ${weightText(weight)} in iteration ${iteration}`),
  ];
  return (
    <li class="sample">
      <p class="note">
        <span class={`badge ${verdict === "proved" ? "good" : verdict === null ? "" : "bad"}`}>
          {verdict ?? "unchecked"}
        </span>{" "}
        {facts.join(" · ")}
      </p>
      <SampleText statement={theorem.statement} sample={sample} />
      {premises.length > 0 && <p class="note">Premises: {premises.join(", ")}</p>}
      {verdict === "proved" && (
        <TakeAway name={theorem.name} file={fileOf(theorem, { proof: text, lemmas })} />
      )}
      {repairs.length > 0 && (
        <ol class="repairs" aria-label="Repairs">
          {repairs.map((repair) => (
            <Sample theorem={theorem} sample={repair} />
          ))}
        </ol>
      )}
    </li>
  );
}

interface Props {
  scope: Scope;
  theorem: Named;
  attempt: { id: number; iteration: number };
}

export function Samples({ scope: { source, run, revision, route }, theorem, attempt }: Props): VNode {
  const slice = { offset: route.samplesOffset ?? 0, limit: PAGE_SIZE };
  const { value, error, isStale } = useLoaded(
    () => source.samples(run, attempt.id, slice),
    [slice],
    revision,
  );
  if (value === null) return <p class="note">This report leaves out this iteration's samples.</p>;
  if (!value) return <p class="note">{error ?? "Loading…"}</p>;
  const move = (samplesOffset: number): void =>
    navigate({ ...route, samples: attempt.iteration, samplesOffset }, "replace");
  return (
    <div aria-busy={isStale}>
      <ol>
        {value.items.map((sample) => (
          <Sample key={sample.position} theorem={theorem} sample={sample} />
        ))}
      </ol>
      <Pager page={value} {...slice} noun="distinct samples" onMove={move} />
    </div>
  );
}
