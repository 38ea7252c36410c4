/** The samples of one attempt: proofs, verdicts, Lean's messages and weights. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count, plural, weightText } from "../../core/format.js";
import type { JudgedSample } from "../../store/sample-pages.js";
import { Pager } from "./pager.js";
import { type Scope, useLoaded } from "./use-loaded.js";

const PAGE_SIZE = 16;

/** A proof starts on the line after its statement's `:= by`. */
export function ProofText({ text }: { text: string }): VNode {
  return <pre>{text.replace(/^\n/, "")}</pre>;
}

function Sample({ sample }: { sample: JudgedSample }): VNode {
  const { verdict, draws, ms, text, lemmas, reply, premises, message, pruned, weights } = sample;
  const facts = [
    draws === 0 ? "carried back or found by search" : `drawn ${draws === 1 ? "once" : plural(draws, "time")}`,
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
      {lemmas.map((lemma) => (
        <pre>{lemma}</pre>
      ))}
      {pruned ? (
        <p class="note">Its text and message were pruned (keep.failedSamples).</p>
      ) : (
        <ProofText text={text} />
      )}
      {message && <pre class="message">{message}</pre>}
      {premises.length > 0 && <p class="note">Premises: {premises.join(", ")}</p>}
      {reply && (
        <details>
          <summary>The model's whole reply{verdict === "proved" && ", as it is trained on"}</summary>
          <pre>{reply}</pre>
        </details>
      )}
    </li>
  );
}

export function Samples({
  scope: { source, run, revision },
  attempt,
}: {
  scope: Scope;
  attempt: number;
}): VNode {
  const [offset, setOffset] = useState(0);
  const slice = { offset, limit: PAGE_SIZE };
  const { value, error, isStale } = useLoaded(() => source.samples(run, attempt, slice), [offset], revision);
  if (value === null) return <p class="note">This report leaves out this iteration's samples.</p>;
  if (!value) return <p class="note">{error ?? "Loading…"}</p>;
  return (
    <div aria-busy={isStale}>
      <ol>
        {value.items.map((sample) => (
          <Sample key={sample.position} sample={sample} />
        ))}
      </ol>
      <Pager page={value} {...slice} noun="distinct samples" onMove={setOffset} />
    </div>
  );
}
