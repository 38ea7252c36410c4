/** Where one statement's samples wait for their verdicts: in a run's store, or in memory. */
import { type Proof, proofKey, type Sample } from "../core/theorem.js";
import type { Verdict } from "../core/verifier.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Attempt } from "../store/attempt-table.js";
import type { SampleTable } from "../store/sample-table.js";

export interface SampleLog {
  /** Duplicates included. */
  drawn(): number;
  addSamples(samples: readonly Sample[]): void;
  /** The distinct samples that have no verdict. They are the last, from the position `first` on. */
  unjudged(): { first: number; proofs: Proof[] };
  addVerdicts(verdicts: readonly Verdict[], first: number): void;
  tally(): Tally;
}

export function storedLog(table: SampleTable, attempt: Attempt): SampleLog {
  return {
    drawn: () => attempt.samples ?? 0,
    addSamples: (samples) => table.recordSamples(attempt, samples),
    unjudged: () => table.unjudged(attempt.id),
    addVerdicts: (verdicts, first) => table.recordVerdicts(attempt.id, verdicts, first),
    tally: () => table.tally(attempt.id),
  };
}

export class MemoryLog implements SampleLog {
  private readonly samples: Sample[] = [];
  private readonly verdicts: Verdict[] = [];

  drawn(): number {
    return this.samples.length;
  }

  addSamples(samples: readonly Sample[]): void {
    for (const sample of samples) this.samples.push(sample);
  }

  unjudged(): { first: number; proofs: Proof[] } {
    const distinct = new Map(this.samples.map((sample) => [proofKey(sample), sample]));
    return { first: this.verdicts.length, proofs: [...distinct.values()].slice(this.verdicts.length) };
  }

  addVerdicts(verdicts: readonly Verdict[]): void {
    for (const verdict of verdicts) this.verdicts.push(verdict);
  }

  tally(): Tally {
    const keys = this.samples.map(proofKey);
    const proved = new Set(
      [...new Set(keys)].filter((_, index) => this.verdicts[index]?.verdict === "proved"),
    );
    return { samples: keys.length, correct: keys.filter((key) => proved.has(key)).length };
  }
}
