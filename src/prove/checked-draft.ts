/** The file as it stands. It takes a fill only if Lean, on the whole file, finds no new error and no `sorry` under it. */
import { RunError } from "../core/errors.js";
import { Draft, type Fill } from "./draft.js";
import type { FileChecker, FileError, HoleReading } from "./file-checker.js";

/** An error's later lines show goals, which a fill may reword. */
function identity(draft: Draft, { offset, text }: FileError): string {
  return `${draft.originalOffset(offset)} ${text.split("\n", 1)[0]}`;
}

/** Both are awaited to the end, so that no Lean is left running. */
async function examine(checker: FileChecker, draft: Draft): Promise<[HoleReading, FileError[]]> {
  const both = [checker.read(draft.text, [...draft.spans.values()]), checker.errors(draft.text)] as const;
  await Promise.allSettled(both);
  return [await both[0], await both[1]];
}

export class CheckedDraft {
  private readonly known: Set<string>;

  private constructor(
    private readonly checker: FileChecker,
    public draft: Draft,
    public reading: HoleReading,
    /** Those that the file came with. */
    readonly errors: FileError[],
  ) {
    this.known = new Set(errors.map((error) => identity(draft, error)));
  }

  static async open(checker: FileChecker, body: string): Promise<CheckedDraft> {
    const draft = new Draft(body);
    return new CheckedDraft(checker, draft, ...(await examine(checker, draft)));
  }

  /** Takes what it can of the fills, one for a hole. Returns the others, each with Lean's objection. */
  async offer(fills: readonly Fill[]): Promise<Map<Fill, string>> {
    if (fills.length === 0) return new Map();
    const { own, elsewhere } = await this.attempt(fills);
    if (own.size > 0) return new Map([...own, ...(await this.offer(fills.filter((fill) => !own.has(fill))))]);
    if (elsewhere === undefined) return new Map();
    if (fills.length === 1) return new Map([[fills[0]!, elsewhere]]);
    const half = fills.length >> 1;
    return new Map([...(await this.offer(fills.slice(0, half))), ...(await this.offer(fills.slice(half)))]);
  }

  /** Takes all the fills, or none. */
  private async attempt(fills: readonly Fill[]): Promise<{ own: Map<Fill, string>; elsewhere?: string }> {
    const draft = this.draft.with(fills);
    const own = new Map<Fill, string>();
    const examined = await examine(this.checker, draft).catch((error: unknown) => {
      if (error instanceof RunError) return error;
      throw error;
    });
    if (examined instanceof RunError) return { own, elsewhere: examined.message };
    const [reading, errors] = examined;
    const objections = errors
      .filter((error) => draft.fillAt(error.offset) ?? !this.known.has(identity(draft, error)))
      .map(({ offset, text }) => ({ fill: draft.fillAt(offset), text }));
    // One wrong fill leaves those after it unreached, or resting on its error.
    if (objections.length === 0)
      for (const [index, fill] of [...draft.spans.keys()].entries()) {
        const isOpen = reading.areOpen[index];
        if (isOpen !== false)
          objections.push({
            fill,
            text: isOpen ? "it rests on a `sorry` that is still open" : "Lean does not run it",
          });
      }
    for (const { fill, text } of objections)
      if (fill && fills.includes(fill) && !own.has(fill)) own.set(fill, text);
    if (objections.length === 0) [this.draft, this.reading] = [draft, reading];
    return { own, elsewhere: objections[0]?.text };
  }
}
