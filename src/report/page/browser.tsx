/** The searchable list of statements, beside the one that is open. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../core/format.js";
import type { Group, StatementRow } from "../../store/statement-search.js";
import { Pager } from "./pager.js";
import { StatementProgress, StatementDetail } from "./statement-detail.js";
import { type Scope, useLoaded } from "./use-loaded.js";

const PAGE_SIZE = 25;
/** Encoded, it has to fit a request line. */
const MAX_SEARCH_LENGTH = 1000;

const GROUP_LABELS: Record<Group, string> = {
  all: "All statements",
  dataset: "Dataset",
  proved: "Dataset: proved",
  unproved: "Dataset: unproved",
  refuted: "Dataset: refuted",
  "set-aside": "Dataset: set aside",
  conjectures: "Conjectures",
  rewarded: "Conjectures: rewarded",
};

function Row({ row, isOpen, onOpen }: { row: StatementRow; isOpen: boolean; onOpen: () => void }): VNode {
  return (
    <li>
      <button class="row" aria-current={isOpen} onClick={onOpen}>
        <b>{row.name}</b>
        <span class="tally" title="Correct samples, of all">
          {row.samples > 0 && `${count(row.correct)}/${count(row.samples)}`}
        </span>
        <StatementProgress {...row} />
        <code>{row.text}</code>
      </button>
    </li>
  );
}

/** State that falls back to `initial` when `key` changes. */
function useStateOf<Value>(key: unknown, initial: Value): [Value, (value: Value) => void] {
  const [state, setState] = useState({ key, value: initial });
  return [state.key === key ? state.value : initial, (value) => setState({ key, value })];
}

interface Props {
  scope: Scope;
  iteration: number;
  /** Unset while the page follows the latest. */
  pickedIteration?: number;
}

export function Browser({ scope, iteration, pickedIteration }: Props): VNode {
  const { source, run, revision } = scope;
  const [text, setText] = useState("");
  const [group, setGroup] = useState<Group>("all");
  // It holds its iteration, so that the list stays put when the run moves on.
  const [only, setOnly] = useState<number>();
  useEffect(() => setOnly(only === undefined ? only : iteration), [pickedIteration, run]);
  const filter = { text, group, iteration: only };
  const [offset, setOffset] = useStateOf(JSON.stringify([run, filter]), 0);
  const [open, setOpen] = useStateOf<number | undefined>(run, undefined);
  const search = { ...filter, offset, limit: PAGE_SIZE };
  const { value, error, isStale } = useLoaded(() => source.statements(run, search), [run, search], revision);
  const detail = useRef<HTMLElement>(null);
  const select = (id: number): void => {
    setOpen(id);
    detail.current?.scrollTo(0, 0);
    detail.current?.scrollIntoView({ block: "nearest" });
  };
  return (
    <>
      <p class="note">{source.coverage(run)}</p>
      <div class="controls">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search ids and statements"
          maxLength={MAX_SEARCH_LENGTH}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <select
          aria-label="Group"
          value={group}
          onChange={({ currentTarget }) => setGroup(currentTarget.value as Group)}
        >
          {Object.entries(GROUP_LABELS).map(([key, label]) => (
            <option value={key}>{label}</option>
          ))}
        </select>
        <label>
          <input
            type="checkbox"
            checked={only !== undefined}
            onChange={() => setOnly(only === undefined ? iteration : undefined)}
          />
          Only iteration {only ?? iteration}
        </label>
      </div>
      <div class="browser">
        <div class="card list" aria-busy={isStale}>
          <ol aria-label="Statements" key={offset}>
            {value?.items.map((row) => (
              <Row key={row.id} row={row} isOpen={row.id === open} onOpen={() => select(row.id)} />
            ))}
          </ol>
          {value ? (
            <Pager page={value} {...search} noun="statements" onMove={setOffset} />
          ) : (
            <p class="empty">{error ?? "Loading…"}</p>
          )}
        </div>
        <article class="card detail" ref={detail}>
          {open === undefined ? (
            <p class="empty">
              Choose a statement to see its samples, Lean's errors, its weights and its seed.
            </p>
          ) : (
            <StatementDetail
              key={`${run} ${open}`}
              scope={scope}
              id={open}
              iteration={only ?? iteration}
              onSelect={select}
            />
          )}
        </article>
      </div>
    </>
  );
}
