/** An attempt's distinct samples, as they are drawn and judged. */
import type { Sql } from "../core/sqlite.js";
import { type Proof, proofKey, type Sample } from "../core/theorem.js";
import type { Verdict, VerdictKind } from "../core/verifier.js";
import type { Tally } from "../reward/pass-rate.js";

export interface ProofId {
  attemptId: number;
  position: number;
}

export interface ProofRow extends ProofId {
  text: string;
  lemmas: string | null;
  reply: string | null;
  iteration: number;
  ms: number;
  premises: string;
}

export function toProof({ text, lemmas }: Pick<ProofRow, "text" | "lemmas">): Proof {
  return lemmas === null ? { proof: text } : { proof: text, lemmas: JSON.parse(lemmas) as string[] };
}

export class SampleTable {
  constructor(private readonly sql: Sql) {}

  /** Adds a round of samples. A proof that comes again keeps its first reply, and its verdict. */
  recordSamples(attempt: { id: number; samples: number | null }, samples: readonly Sample[]): void {
    const distinct = new Map<string, { sample: Sample; draws: number }>();
    const earlier = attempt.samples === null ? [] : this.distinctSamples(attempt.id);
    for (const sample of earlier) distinct.set(proofKey(sample), { sample, draws: 0 });
    for (const sample of samples) {
      const key = proofKey(sample);
      const first = distinct.get(key) ?? { sample, draws: 0 };
      distinct.set(key, first);
      first.draws++;
    }
    const total = (attempt.samples ?? 0) + samples.length;
    this.sql.atomically(() => {
      for (const [position, { sample, draws }] of [...distinct.values()].entries()) {
        const { proof, lemmas, reply = null } = sample;
        if (draws === 0) continue;
        this.sql.run(
          `INSERT INTO proofs (attempt_id, position, draws, text, lemmas, reply) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET draws = draws + excluded.draws`,
          ...[attempt.id, position, draws, proof, lemmas?.length ? JSON.stringify(lemmas) : null, reply],
        );
      }
      this.sql.run("UPDATE attempts SET samples = ? WHERE id = ?", total, attempt.id);
    });
    attempt.samples = total;
  }

  private distinctSamples(attemptId: number, first = 0): Proof[] {
    const query = "SELECT text, lemmas FROM proofs WHERE attempt_id = ? AND position >= ? ORDER BY position";
    return this.sql.all<ProofRow>(query, attemptId, first).map(toProof);
  }

  /** The distinct samples that wait for a verdict. They are the last, from the position `first` on. */
  unjudged(attemptId: number): { first: number; proofs: Proof[] } {
    const query = "SELECT count(verdict) AS first FROM proofs WHERE attempt_id = ?";
    const { first } = this.sql.first<{ first: number }>(query, attemptId)!;
    return { first, proofs: this.distinctSamples(attemptId, first) };
  }

  /** One verdict for each distinct sample from the position `first` on. */
  recordVerdicts(attemptId: number, verdicts: readonly Verdict[], first = 0): void {
    this.sql.atomically(() => {
      for (const [index, { verdict, ms, premises, message }] of verdicts.entries()) {
        this.sql.run(
          "UPDATE proofs SET verdict = ?, ms = ?, premises = ?, message = ? WHERE attempt_id = ? AND position = ?",
          ...[verdict, ms, verdict === "proved" ? JSON.stringify(premises) : null, message],
          ...[attemptId, first + index],
        );
      }
    });
  }

  /** Of the samples that are judged. The statement has elaborated before, so `bad-statement` is a mishap. */
  tally(attemptId: number): Tally {
    return this.sql.first<Tally>(
      `SELECT total(draws) FILTER (WHERE verdict NOT IN ('error', 'bad-statement')) AS samples,
              total(draws) FILTER (WHERE verdict = 'proved') AS correct
       FROM proofs WHERE attempt_id = ?`,
      attemptId,
    )!;
  }

  /** Samples by verdict, duplicates counted. */
  verdictCounts(attemptId: number): { verdict: VerdictKind; count: number }[] {
    return this.sql.all(
      "SELECT verdict, sum(draws) AS count FROM proofs WHERE attempt_id = ? AND draws > 0 GROUP BY verdict",
      attemptId,
    );
  }

  /** The rows move to the table's end, since SQLite frees no page for a row that shrinks in place. */
  blankFailedSamples(attemptId: number): void {
    this.sql.run(
      `UPDATE proofs SET rowid = (SELECT max(rowid) FROM proofs) + 1 + position,
         text = '', lemmas = NULL, reply = NULL, message = NULL
       WHERE attempt_id = ? AND verdict <> 'proved'`,
      attemptId,
    );
  }
}
