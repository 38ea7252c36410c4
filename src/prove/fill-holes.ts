/** Fills a file's holes in passes: a hole that is closed may give a later one a hypothesis or a lemma to use. */
import { digestOf } from "../core/digest.js";
import { listed, RunError } from "../core/errors.js";
import type { Position } from "../core/verifier.js";
import type { Sampling } from "../sampling/context.js";
import { workThrough } from "../sampling/work.js";
import { CheckedDraft } from "./checked-draft.js";
import type { Fill } from "./draft.js";
import type { FileChecker, Hole } from "./file-checker.js";
import { textsFor } from "./fills.js";
import { GoalAttempt } from "./goal-attempt.js";
import { type LeanFile, positionAt } from "./lean-file.js";

export interface Filled {
  /** The whole file. */
  text: string;
  /** Places are in the file as it was given. */
  closed: Position[];
  left: (Position & { reason: string; isFault: boolean })[];
  /** Those that the file came with. */
  errors: (Position & { text: string })[];
}

/** What has been tried for one hole. */
interface History {
  /** In the original body. */
  offset: number;
  /** By statement. */
  attempts: Map<string, GoalAttempt>;
  /** Of the header and the goals that it was last tried with. */
  tried?: string;
  refused: Set<string>;
  reason?: string;
  isFault?: boolean;
}

const UNREACHED = "Lean does not reach it: no goal is left there, or an error comes before it";

function unusedName(name: string, text: string): string {
  return text.includes(name) ? unusedName(`${name}'`, text) : name;
}

export class HoleFiller {
  private readonly histories = new Map<number, History>();

  private constructor(
    private readonly context: Sampling,
    private readonly file: LeanFile,
    private readonly header: string,
    private readonly checked: CheckedDraft,
  ) {}

  static async open(context: Sampling, file: LeanFile, checker: FileChecker): Promise<HoleFiller> {
    return new HoleFiller(context, file, checker.header, await CheckedDraft.open(checker, file.body));
  }

  /** Returns whether there was a hole to try. */
  async pass(): Promise<boolean> {
    const untried = this.checked.reading.holes.filter(
      (hole) =>
        hole.obstacle === undefined &&
        hole.goals.length > 0 &&
        this.historyOf(hole).tried !== this.keyOf(hole),
    );
    // One that lacks a hypothesis waits for the holes before it in its proof.
    const due = untried.filter(
      (hole, index) =>
        untried[index - 1]?.command !== hole.command ||
        hole.goals.every(({ withheld }) => withheld.length === 0),
    );
    const offers = new Map<History, Fill[]>();
    await workThrough(this.context, "proving", due, async (hole) => {
      const history = Object.assign(this.historyOf(hole), { tried: this.keyOf(hole), isFault: false });
      try {
        offers.set(history, await this.fillsFor(hole, history));
      } catch (error) {
        if (!(error instanceof RunError)) throw error;
        Object.assign(history, { reason: error.message, isFault: true });
      }
    });
    await this.place([...offers].sort(([left], [right]) => left.offset - right.offset));
    return due.length > 0;
  }

  result(): Filled {
    const { mark, opening } = this.file;
    const { draft, reading, errors } = this.checked;
    return {
      text: mark + opening + draft.text,
      closed: [...draft.spans.keys()].map(({ start }) => this.placeOf(start)),
      left: reading.holes.map((hole) => {
        const { offset, reason = UNREACHED, isFault = false } = this.historyOf(hole);
        return { ...this.placeOf(offset), reason: hole.obstacle ?? reason, isFault };
      }),
      errors: errors.map(({ offset, text }) => ({ ...this.placeOf(offset), text })),
    };
  }

  private placeOf(offset: number): Position {
    const { opening, body } = this.file;
    return positionAt(opening + body, opening.length + offset);
  }

  private historyOf({ start }: Hole): History {
    const offset = this.checked.draft.originalOffset(start);
    if (!this.histories.has(offset))
      this.histories.set(offset, { offset, attempts: new Map(), refused: new Set() });
    return this.histories.get(offset)!;
  }

  private keyOf(hole: Hole): string {
    return digestOf(this.headerOf(hole), hole.goals);
  }

  /** The file above the hole's command, without the commands that have errors. */
  private headerOf({ command, scope }: Hole): string {
    const { draft, reading } = this.checked;
    const above = reading.broken
      .filter(({ end }) => end <= command)
      .reduceRight(
        (text, { start, end }) => text.slice(0, start) + text.slice(end),
        draft.text.slice(0, command),
      );
    const header = [this.header + above, ...scope].join("\n").replaceAll("\r\n", "\n");
    // A goal's theorem has the whole context, so a linter would refuse it for the hypotheses that it does not need.
    return header.includes("warningAsError") ? `${header}\nset_option warningAsError false` : header;
  }

  private async fillsFor(hole: Hole, history: History): Promise<Fill[]> {
    const { offset, attempts, refused } = history;
    const { line } = this.placeOf(offset);
    const [header, name] = [this.headerOf(hole), `${this.file.path}:${line}`];
    const proofs: string[][] = [];
    for (const { signature, withheld } of hole.goals) {
      const statement = `theorem ${unusedName(`goal_${line}`, this.file.body)}${signature} := by`;
      if (!attempts.has(statement)) attempts.set(statement, new GoalAttempt(this.context));
      const outcome = await attempts.get(statement)!.outcome({ header, statement, name });
      if ("reason" in outcome) {
        const without =
          withheld.length > 0 ? `without what rests on a \`sorry\` (${listed(withheld)}), ` : "";
        history.reason = without + outcome.reason;
        return [];
      }
      proofs.push(outcome.proofs);
    }
    return textsFor(hole, proofs, this.checked.draft.text)
      .filter(({ text }) => !refused.has(text))
      .map((written) => ({ ...written, start: offset, end: offset + hole.end - hole.start }));
  }

  /** Offers each hole's fills in turn, those of all the holes together. */
  private async place(offers: [History, Fill[]][]): Promise<void> {
    const open = offers.filter(([, fills]) => fills.length > 0);
    if (open.length === 0) return;
    const objections = await this.checked.offer(open.map(([, [first]]) => first!));
    const refused = open.filter(([, [first]]) => objections.has(first!));
    for (const [history, [first]] of refused) {
      history.refused.add(first!.text);
      history.reason = `its goal was proved, but the proof fails in the file: ${objections.get(first!)}`;
    }
    await this.place(refused.map(([history, fills]) => [history, fills.slice(1)]));
  }
}
