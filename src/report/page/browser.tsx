/** The searchable list of statements, beside the one that is open. */
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../core/format.js";
import type { Group, Search, StatementRow } from "../../store/statement-search.js";
import { Pager } from "./pager.js";
import { Link, navigate, opening, type Route } from "./route.js";
import { StatementDetail, StatementProgress } from "./statement-detail.js";
import { type Scope, useLoaded } from "./use-loaded.js";

const PAGE_SIZE = 25;
/** Encoded, it has to fit a request line. */
const MAX_SEARCH_LENGTH = 1000;

const GROUP_LABELS: Record<Group, string> = {
  all: "All statements",
  dataset: "Dataset",
  proved: "Dataset: proved",
  "newly-proved": "Dataset: newly proved",
  unproved: "Dataset: unproved",
  refuted: "Dataset: refuted",
  "set-aside": "Dataset: set aside",
  conjectures: "Conjectures",
  rewarded: "Conjectures: rewarded",
};

function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

/** For a link from elsewhere on the page. */
export function showBrowser(): void {
  const section = document.getElementById("statements")!;
  section.scrollIntoView();
  section.focus();
}

/** The list is one stop for Tab, and the arrows move within it. */
function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.target as HTMLElement;
  const rows = [...document.querySelectorAll<HTMLElement>(".row")];
  const at = rows.indexOf(target);
  const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 };
  if (event.key === "/" && !target.matches("[type=search]")) focus("[type=search]");
  else if (at >= 0 && event.key in moves) rows[moves[event.key]!]?.focus();
  else if (event.key === "Escape" && target.closest(".detail")) focus('.row[tabindex="0"]');
  else return;
  event.preventDefault();
}

function Row({ row, route, isTabStop }: { row: StatementRow; route: Route; isTabStop: boolean }): VNode {
  return (
    <li>
      <Link
        class="row"
        to={opening(route, row.id)}
        onFollow={() => focus(".detail")}
        aria-current={row.id === route.statement}
        tabIndex={isTabStop ? 0 : -1}
      >
        <b>{row.name}</b>
        <span class="tally" title="Correct samples, of all">
          {row.samples > 0 && `${count(row.correct)}/${count(row.samples)}`}
        </span>
        <StatementProgress {...row} />
        <code>{row.text}</code>
      </Link>
    </li>
  );
}

function searchOf(route: Route, iteration: number): Search {
  const group = Object.hasOwn(GROUP_LABELS, route.group ?? "") ? (route.group as Group) : "all";
  return {
    text: route.search ?? "",
    group,
    iteration: route.tried || group === "newly-proved" ? iteration : undefined,
    offset: route.offset ?? 0,
    limit: PAGE_SIZE,
  };
}

interface FilterProps {
  route: Route;
  search: Search;
  iteration: number;
  /** Whether the list still answers an earlier search. */
  isStale: boolean;
}

function Filters({ route, search, iteration, isStale }: FilterProps): VNode {
  const [isLeaving, setLeaving] = useState(false);
  // An earlier search's row would take the focus away with it.
  useLayoutEffect(() => {
    if (!isLeaving || isStale) return;
    if (document.activeElement?.matches("[type=search]")) focus(".row");
    setLeaving(false);
  }, [isLeaving, isStale]);
  const onSearchKey = (event: KeyboardEvent): void => {
    const leaves = ["ArrowDown", "Enter"].includes(event.key) && !event.isComposing;
    if (leaves) event.preventDefault();
    setLeaving(leaves);
  };
  const change = (changes: Route, how?: "replace"): void => {
    const next = { ...route, ...changes, offset: undefined };
    // A list of one iteration stays put when the run moves on.
    navigate({ ...next, iteration: searchOf(next, iteration).iteration ?? route.iteration }, how);
  };
  return (
    <div class="controls">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search ids and statements (press /)"
        maxLength={MAX_SEARCH_LENGTH}
        value={search.text}
        onKeyDown={onSearchKey}
        onInput={({ currentTarget }) => change({ search: currentTarget.value || undefined }, "replace")}
      />
      <select
        aria-label="Group"
        value={search.group}
        onChange={({ currentTarget }) => change({ group: currentTarget.value })}
      >
        {Object.entries(GROUP_LABELS).map(([key, label]) => (
          <option value={key}>{label}</option>
        ))}
      </select>
      {search.group === "newly-proved" ? (
        <span>First proved in iteration {iteration}</span>
      ) : (
        <label>
          <input
            type="checkbox"
            checked={Boolean(route.tried)}
            onChange={() => change({ tried: route.tried ? undefined : 1 })}
          />
          Tried in iteration {iteration}
        </label>
      )}
    </div>
  );
}

export function Browser({ scope, iteration }: { scope: Scope; iteration: number }): VNode {
  const { source, run, revision, route } = scope;
  const search = searchOf(route, iteration);
  const { value, error, isStale } = useLoaded(() => source.statements(run, search), [run, search], revision);
  const detail = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  // For an address that was sent or reloaded. The page has its height only once the list is there.
  useEffect(() => {
    const isWanted = (route.statement ?? route.group ?? route.search) !== undefined;
    if (value && isWanted && !document.activeElement?.closest("header"))
      document.getElementById("statements")!.scrollIntoView();
  }, [value === undefined]);
  useLayoutEffect(() => {
    if (route.statement === undefined) return;
    detail.current!.scrollTo(0, 0);
    detail.current!.scrollIntoView({ block: "nearest" });
    detail.current!.focus();
  }, [route.statement]);
  const rows = value?.items ?? [];
  const tabStop = rows.find(({ id }) => id === route.statement) ?? rows[0];
  return (
    <section id="statements" aria-label="Browser" tabIndex={-1}>
      <h2>Statements</h2>
      <p class="note">{source.coverage(run, search)}</p>
      <Filters route={route} search={search} iteration={iteration} isStale={isStale} />
      <div class="browser">
        <div class="card list" aria-busy={isStale}>
          <ol aria-label="Statements" key={search.offset}>
            {rows.map((row) => (
              <Row key={row.id} row={row} route={route} isTabStop={row === tabStop} />
            ))}
          </ol>
          {value ? (
            <Pager
              page={value}
              {...search}
              noun="statements"
              onMove={(offset) => navigate({ ...route, offset })}
            />
          ) : (
            <p class="empty">{error ?? "Loading…"}</p>
          )}
        </div>
        <article class="card detail" aria-label="Statement" tabIndex={-1} ref={detail}>
          {route.statement === undefined ? (
            <p class="empty">
              Choose a statement to see its proof, its samples with Lean's errors, and its seed.
              <br />↑ and ↓ move in the list, Enter opens a statement, and Esc goes back to the list.
            </p>
          ) : (
            <StatementDetail
              key={`${run} ${route.statement}`}
              scope={scope}
              id={route.statement}
              iteration={iteration}
            />
          )}
        </article>
      </div>
    </section>
  );
}
