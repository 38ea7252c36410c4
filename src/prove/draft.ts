/** A file's body with proofs in place of some of its holes. Every other character stays. */
import type { Span } from "../lean/tokens.js";

/** Its span is in the original. */
export interface Fill extends Span {
  /** Written as if it stood at the margin. */
  text: string;
  /** Whether its later lines are indented from the start of the hole's line, and not from the hole. */
  hangs?: boolean;
}

export class Draft {
  readonly text: string;
  /** Where each fill is in `text`, in the order of the file. */
  readonly spans = new Map<Fill, Span>();

  constructor(
    private readonly original: string,
    fills: readonly Fill[] = [],
  ) {
    const lineEnd = /\r?\n/.exec(original)?.[0] ?? "\n";
    let [text, copied] = ["", 0];
    for (const fill of fills.toSorted((left, right) => left.start - right.start)) {
      text += original.slice(copied, fill.start);
      const line = text.slice(text.lastIndexOf("\n") + 1);
      const margin = " ".repeat([...(fill.hangs ? /^[ ·.]*/.exec(line)![0] : line)].length);
      const written = fill.text.replace(/\n(?!\n)/g, `\n${margin}`).replaceAll("\n", lineEnd);
      this.spans.set(fill, { start: text.length, end: text.length + written.length });
      [text, copied] = [text + written, fill.end];
    }
    this.text = text + original.slice(copied);
  }

  with(fills: readonly Fill[]): Draft {
    return new Draft(this.original, [...this.spans.keys(), ...fills]);
  }

  fillAt(offset: number): Fill | undefined {
    return [...this.spans].find(([, { start, end }]) => start <= offset && offset < end)?.[0];
  }

  /** For an offset in a fill, that of its hole. */
  originalOffset(offset: number): number {
    const [fill, span] = [...this.spans].findLast(([, { start }]) => start <= offset) ?? [];
    if (!fill || !span) return offset;
    return offset < span.end ? fill.start : fill.end + offset - span.end;
  }
}
