/** Where one statement's samples wait for their verdicts: in a run's store, or in memory. */
import { sum } from "../core/format.js";
import type { Sample } from "../core/theorem.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Attempt } from "../store/attempt-table.js";
import {
  type Judged,
  type LoggedSample,
  sampleKey,
  type SampleTable,
  type Waiting,
} from "../store/sample-table.js";

export interface SampleLog {
  /** Duplicates included. */
  drawn(): number;
  addSamples(samples: readonly Sample[]): void;
  /** The distinct samples that Lean has yet to see. */
  unjudged(): Waiting[];
  addVerdicts(judged: readonly Judged[]): void;
  tally(): Tally;
}

export function storedLog(table: SampleTable, attempt: Attempt): SampleLog {
  return {
    drawn: () => attempt.samples ?? 0,
    addSamples: (samples) => table.recordSamples(attempt, samples),
    unjudged: () => table.unjudged(attempt.id),
    addVerdicts: (judged) => table.recordVerdicts(attempt.id, judged),
    tally: () => table.tally(attempt.id),
  };
}

/** For measuring, so a reply that was cut off counts as a failure. */
export class MemoryLog implements SampleLog {
  readonly samples: LoggedSample[] = [];
  private readonly byKey = new Map<string, LoggedSample>();

  drawn(): number {
    return sum(this.samples.map(({ draws }) => draws));
  }

  addSamples(samples: readonly Sample[]): void {
    for (const sample of samples) {
      const key = sampleKey(sample);
      const logged = this.byKey.get(key) ?? { ...sample, draws: 0, verdict: sample.unread };
      this.byKey.set(key, logged);
      if (logged.draws++ === 0) this.samples.push(logged);
    }
  }

  unjudged(): Waiting[] {
    return this.samples.flatMap((sample, position) => (sample.verdict ? [] : { ...sample, position }));
  }

  addVerdicts(judged: readonly Judged[]): void {
    for (const { position, verdict } of judged)
      Object.assign(this.samples[position]!, { verdict: verdict.verdict, message: verdict.message });
  }

  tally(): Tally {
    const proved = this.samples.filter(({ verdict }) => verdict === "proved");
    return { samples: this.drawn(), correct: sum(proved.map(({ draws }) => draws)) };
  }
}
