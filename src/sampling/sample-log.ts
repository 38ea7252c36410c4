/** Where one statement's samples wait for their verdicts: in a run's store, or in memory. */
import { sum } from "../core/format.js";
import type { Sample } from "../core/theorem.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Attempt } from "../store/attempt-table.js";
import type { DrawnRepair, Repair } from "../store/repair-table.js";
import { type Judged, type LoggedSample, sampleKey, type Waiting } from "../store/sample-table.js";
import type { Store } from "../store/store.js";

export interface SampleLog {
  /** First tries, duplicates included. */
  drawn(): number;
  addSamples(samples: readonly Sample[]): void;
  /** The distinct samples that Lean has yet to see. */
  unjudged(): Waiting[];
  addVerdicts(judged: readonly Judged[]): void;
  /** Of first tries. */
  tally(): Tally;
  /** By position. One that only a repair came to has no draws. */
  distinct(): LoggedSample[];
  repairs(): Repair[];
  addRepairs(drawn: readonly DrawnRepair[]): void;
}

export function storedLog({ samples: table, repairs }: Store, attempt: Attempt): SampleLog {
  return {
    drawn: () => attempt.samples ?? 0,
    addSamples: (samples) => table.recordSamples(attempt, samples),
    unjudged: () => table.unjudged(attempt.id),
    addVerdicts: (judged) => table.recordVerdicts(attempt.id, judged),
    tally: () => table.tally(attempt.id),
    distinct: () => table.of(attempt.id),
    repairs: () => repairs.of(attempt.id),
    addRepairs: (drawn) => repairs.add(attempt.id, drawn),
  };
}

/** For measuring, so a reply that was cut off counts as a failure. */
export class MemoryLog implements SampleLog {
  readonly samples: LoggedSample[] = [];
  private readonly positions = new Map<string, number>();
  private readonly repaired: Repair[] = [];

  drawn(): number {
    return sum(this.samples.map(({ draws }) => draws));
  }

  addSamples(samples: readonly Sample[]): void {
    for (const sample of samples) this.samples[this.place(sample)]!.draws++;
  }

  private place(sample: Sample): number {
    const key = sampleKey(sample);
    if (!this.positions.has(key))
      this.positions.set(key, this.samples.push({ ...sample, draws: 0, verdict: sample.unread }) - 1);
    return this.positions.get(key)!;
  }

  distinct(): LoggedSample[] {
    return this.samples;
  }

  repairs(): Repair[] {
    return this.repaired;
  }

  addRepairs(drawn: readonly DrawnRepair[]): void {
    for (const { sample, ...repair } of drawn)
      this.repaired.push({ ...repair, position: this.place(sample), reply: sample.reply });
  }

  unjudged(): Waiting[] {
    return this.samples.flatMap((sample, position) => (sample.verdict ? [] : { ...sample, position }));
  }

  addVerdicts(judged: readonly Judged[]): void {
    for (const { position, verdict, target } of judged) {
      const accepted = target && { proof: target.proof, lemmas: target.lemmas };
      Object.assign(this.samples[position]!, accepted, {
        verdict: verdict.verdict,
        message: verdict.message,
      });
    }
  }

  tally(): Tally {
    const proved = this.samples.filter(({ verdict }) => verdict === "proved");
    return { samples: this.drawn(), correct: sum(proved.map(({ draws }) => draws)) };
  }
}
