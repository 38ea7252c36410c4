/** One statement: its text, the seed that it came from, its attempts and the conjectures made from it. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { weightText } from "../../core/format.js";
import type { Offspring, Origin } from "../../store/statement-history.js";
import type { StatementRow } from "../../store/statement-search.js";
import type { StatementView } from "../views.js";
import { ProofText, Samples } from "./samples.js";
import { type Scope, useLoaded } from "./use-loaded.js";

type Select = (id: number) => void;

export function StatementProgress({
  status,
  provedIn,
  refutedIn,
}: Pick<StatementRow, "status" | "provedIn" | "refutedIn">): VNode {
  if (status === null) return <span class="badge">unchecked</span>;
  if (status !== "ok") return <span class="badge bad">set aside</span>;
  if (refutedIn !== null) return <span class="badge bad">refuted in iteration {refutedIn}</span>;
  if (provedIn === null) return <span class="badge">unproved</span>;
  return <span class="badge good">proved in iteration {provedIn}</span>;
}

function Seed({ origin, onSelect }: { origin: Origin; onSelect: Select }): VNode {
  const { iteration, seedId, seedName, seedStatement, seedProof, lemma, aim, weight } = origin;
  return (
    <section aria-label="Seed">
      <h4>Seed</h4>
      <p>
        {aim === "harvested" ? "Left open by a failed proof" : "Conjectured"} in iteration {iteration}{" "}
        {aim === "easier" ? "as a step toward" : "from"}{" "}
        <button class="link" onClick={() => onSelect(seedId)}>
          {seedName}
        </button>
        , {weight === null ? "with no reward" : `and rewarded with weight ${weightText(weight)}`}.
      </p>
      <ProofText text={seedStatement + (aim === "easier" ? "" : seedProof)} />
      {aim === null && (
        <>
          <p class="note">With the lemma</p>
          <pre>{lemma}</pre>
        </>
      )}
    </section>
  );
}

function Child({ child, onSelect }: { child: Offspring; onSelect: Select }): VNode {
  const { iteration, text, outcome, reason, statementId } = child;
  return (
    <li class="sample">
      <p class="note">
        <span class={`badge ${outcome === "kept" ? "good" : reason ? "bad" : ""}`}>
          {outcome ?? "unchecked"}
        </span>{" "}
        iteration {iteration}{" "}
        {statementId !== null && (
          <button class="link" onClick={() => onSelect(statementId)}>
            Open
          </button>
        )}
      </p>
      <pre>{text}</pre>
      {reason && <pre class="message">{reason}</pre>}
    </li>
  );
}

function outcomeText({ samples, correct }: StatementView["attempts"][number]): string {
  if (correct === null) return samples === null ? "waiting" : "unchecked";
  return samples ? `${correct}/${samples}` : "nothing judged";
}

interface Props {
  scope: Scope;
  id: number;
  /** The one whose samples are shown at first, if it tried the statement. */
  iteration: number;
  onSelect: Select;
}

function Attempts({
  scope,
  attempts,
  iteration,
}: Pick<Props, "scope" | "iteration"> & Pick<StatementView, "attempts">): VNode {
  const first = attempts.find((attempt) => attempt.iteration === iteration) ?? attempts.at(-1)!;
  const [shown, setShown] = useState(first.id);
  return (
    <section aria-label="Samples">
      <h4>Samples</h4>
      <div class="tabs">
        {attempts.map((attempt) => (
          <button aria-pressed={attempt.id === shown} onClick={() => setShown(attempt.id)}>
            Iteration {attempt.iteration}: {outcomeText(attempt)}
          </button>
        ))}
      </div>
      <Samples key={shown} scope={scope} attempt={shown} />
    </section>
  );
}

export function StatementDetail({ scope, id, iteration, onSelect }: Props): VNode {
  const { value, error } = useLoaded(() => scope.source.statement(scope.run, id), [id], scope.revision);
  if (value === null) return <p class="empty">This statement is not in the report's selection.</p>;
  if (!value) return <p class="empty">{error ?? "Loading…"}</p>;
  const { name, kind, weight, text, header, status, reason, origins, attempts, offspring } = value;
  return (
    <>
      <h3>{name}</h3>
      <p class="note">
        <StatementProgress {...value} /> {kind === "dataset" ? `dataset statement of weight ${weight}` : kind}
        {kind === "variant" && " of a stuck statement"}
      </p>
      <pre>{text}</pre>
      {reason !== null && (
        <pre class="message">
          {status}: {reason}
        </pre>
      )}
      {header && (
        <details>
          <summary>Header</summary>
          <pre>{header}</pre>
        </details>
      )}
      {origins.map((origin) => (
        <Seed origin={origin} onSelect={onSelect} />
      ))}
      {offspring.length > 0 && (
        <details>
          <summary>
            Conjectures made from it ({value.hasMoreOffspring && "the latest "}
            {offspring.length})
          </summary>
          <ol>
            {offspring.map((child) => (
              <Child child={child} onSelect={onSelect} />
            ))}
          </ol>
        </details>
      )}
      {attempts.length > 0 && <Attempts scope={scope} attempts={attempts} iteration={iteration} />}
    </>
  );
}
