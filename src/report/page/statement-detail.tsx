/** One statement: its text, its proof or disproof, its seed, its attempts and the conjectures made from it. */
import type { VNode } from "preact";
import { weightText } from "../../core/format.js";
import { INHERITED } from "../../store/inheritance-table.js";
import type { Offspring, Origin } from "../../store/statement-history.js";
import type { StatementRow } from "../../store/statement-search.js";
import type { StatementView } from "../views.js";
import { Checked, WholeFile } from "./lean-text.js";
import { Link, navigate, opening, type Route } from "./route.js";
import { Samples } from "./samples.js";
import { type Scope, useLoaded } from "./use-loaded.js";

export function StatementProgress({
  status,
  provedIn,
  refutedIn,
}: Pick<StatementRow, "status" | "provedIn" | "refutedIn">): VNode {
  if (status === null) return <span class="badge">unchecked</span>;
  if (status !== "ok") return <span class="badge bad">set aside</span>;
  if (refutedIn !== null) return <span class="badge bad">refuted in iteration {refutedIn}</span>;
  if (provedIn === null) return <span class="badge">unproved</span>;
  if (provedIn === INHERITED) return <span class="badge good">inherited</span>;
  return <span class="badge good">proved in iteration {provedIn}</span>;
}

function Seed({ origin, route }: { origin: Origin; route: Route }): VNode {
  const { iteration, seedId, seedName, seedStatement, seedProof, lemma, aim, weight } = origin;
  return (
    <section aria-label="Seed">
      <h4>Seed</h4>
      <p>
        {aim === "harvested" ? "Left open by a failed proof" : "Conjectured"} in iteration {iteration}{" "}
        {aim === "easier" ? "as a step toward" : "from"} <Link to={opening(route, seedId)}>{seedName}</Link>,{" "}
        {weight === null ? "with no reward" : `and rewarded with weight ${weightText(weight)}`}.
      </p>
      <pre>{seedStatement + (aim === "easier" ? "" : seedProof)}</pre>
      {aim === null && (
        <>
          <p class="note">With the lemma</p>
          <pre>{lemma}</pre>
        </>
      )}
    </section>
  );
}

function Child({ child, route }: { child: Offspring; route: Route }): VNode {
  const { iteration, text, outcome, reason, statementId } = child;
  return (
    <li class="sample">
      <p class="note">
        <span class={`badge ${outcome === "kept" ? "good" : reason ? "bad" : ""}`}>
          {outcome ?? "unchecked"}
        </span>{" "}
        iteration {iteration} {statementId !== null && <Link to={opening(route, statementId)}>Open</Link>}
      </p>
      <Checked theorem={text} message={reason} />
    </li>
  );
}

/** Its text, with its proof or disproof if it has one, or with the line that set it aside. */
function Result({ view, route }: { view: StatementView; route: Route }): VNode {
  const { name, header, text, status, reason, proof, disproof } = view;
  if (proof)
    return (
      <section aria-label="Proof">
        <WholeFile name={name} theorem={{ header, statement: text }} proof={proof} />
      </section>
    );
  const isOfHeader = status === "bad-header";
  return (
    <>
      <Checked theorem={text} message={isOfHeader ? null : reason} />
      {header && (
        <details open={isOfHeader}>
          <summary>Header</summary>
          <Checked theorem={header} message={isOfHeader ? reason : null} />
        </details>
      )}
      {disproof && (
        <section aria-label="Counterexample">
          <h4>Counterexample</h4>
          <p>
            Lean accepted this proof of its negation,{" "}
            <Link to={opening(route, disproof.id)}>{disproof.name}</Link>.
          </p>
          <WholeFile
            name={disproof.name}
            theorem={{ header, statement: disproof.statement }}
            proof={disproof}
          />
        </section>
      )}
    </>
  );
}

function outcomeText(
  { iteration, samples, correct }: StatementView["attempts"][number],
  provedIn: number | null,
): string {
  if (correct === null) return samples === null ? "waiting" : "unchecked";
  const tally = samples ? `${correct}/${samples}` : "nothing judged";
  return correct === 0 && iteration === provedIn ? `${tally}, then proved` : tally;
}

interface Props {
  scope: Scope;
  id: number;
  /** The one in view. */
  iteration: number;
}

function Attempts({ scope, view, iteration }: Omit<Props, "id"> & { view: StatementView }): VNode {
  const { route } = scope;
  const { name, header, text, attempts, provedIn } = view;
  const wishes = [route.samples, route.tried ? iteration : undefined, provedIn, iteration];
  const [shown = attempts.at(-1)!] = wishes.flatMap((wish) =>
    attempts.filter((one) => one.iteration === wish),
  );
  return (
    <section aria-label="Samples">
      <h4>Samples</h4>
      <div class="tabs">
        {attempts.map((attempt) => (
          <button
            aria-pressed={attempt === shown}
            onClick={() => navigate(opening(route, view.id, attempt.iteration), "replace")}
          >
            {attempt.iteration === INHERITED
              ? "Inherited"
              : `Iteration ${attempt.iteration}: ${outcomeText(attempt, provedIn)}`}
          </button>
        ))}
      </div>
      <Samples key={shown.id} scope={scope} theorem={{ name, header, statement: text }} attempt={shown} />
    </section>
  );
}

export function StatementDetail({ scope, id, iteration }: Props): VNode {
  const { source, run, revision, route } = scope;
  const { value: view, error } = useLoaded(() => source.statement(run, id), [id], revision);
  if (view === null)
    return <p class="empty">This {source.isLive ? "run" : "report"} holds no such statement.</p>;
  if (!view) return <p class="empty">{error ?? "Loading…"}</p>;
  const { name, kind, weight, status, original, origins, attempts, offspring } = view;
  return (
    <>
      <h3>{name}</h3>
      <p class="note">
        <StatementProgress {...view} /> {kind === "dataset" ? `dataset statement of weight ${weight}` : kind}
        {original && [" of ", <Link to={opening(route, original.id)}>{original.name}</Link>]}
        {status !== null && status !== "ok" && ` · ${status}`}
      </p>
      <Result view={view} route={route} />
      {origins.map((origin) => (
        <Seed origin={origin} route={route} />
      ))}
      {offspring.length > 0 && (
        <details>
          <summary>
            Conjectures made from it ({view.hasMoreOffspring && "the latest "}
            {offspring.length})
          </summary>
          <ol>
            {offspring.map((child) => (
              <Child child={child} route={route} />
            ))}
          </ol>
        </details>
      )}
      {attempts.length > 0 && <Attempts scope={scope} view={view} iteration={iteration} />}
    </>
  );
}
