/** Steps through a list that is loaded a page at a time. */
import type { VNode } from "preact";
import { count } from "../../core/format.js";
import type { Page, Slice } from "../../store/statement-search.js";

interface Props extends Slice {
  page: Page<unknown>;
  noun: string;
  onMove: (offset: number) => void;
}

export function Pager({ page: { items, total }, offset, limit, noun, onMove }: Props): VNode {
  const end = offset + items.length;
  // A short page before the end means that a report holds no more.
  const hasNext = items.length === limit && end < total;
  return (
    <nav class="pager" aria-label={`Pages of ${noun}`}>
      <span>
        {items.length > 0 ? `${count(offset + 1)}–${count(end)} of ${count(total)} ${noun}` : `No ${noun}`}
      </span>
      {(offset > 0 || hasNext) && (
        <>
          <button disabled={offset === 0} onClick={() => onMove(Math.max(0, offset - limit))}>
            Previous
          </button>
          <button disabled={!hasNext} onClick={() => onMove(offset + limit)}>
            Next
          </button>
        </>
      )}
    </nav>
  );
}
