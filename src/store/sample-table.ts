/** An attempt's distinct samples, as they are drawn and judged. */
import { groupBy } from "../core/group-by.js";
import type { Sql } from "../core/sqlite.js";
import type { Proof, Sample } from "../core/theorem.js";
import type { Verdict, VerdictCounts, VerdictKind } from "../core/verifier.js";
import type { Tally } from "../reward/pass-rate.js";
import { ReplyTable } from "./reply-table.js";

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

/** A distinct sample, with how often it was drawn. */
export interface LoggedSample extends Sample {
  draws: number;
  verdict?: VerdictKind;
  message?: string;
}

export type Waiting = Sample & { position: number };

export interface Judged {
  position: number;
  verdict: Verdict;
  /** Takes the place of an accepted sample whose text or reply is not what is to be trained on. */
  target?: Sample & { isCut: boolean };
}

/** Replies that Lean never sees are alike. */
export function sampleKey(sample: Sample): string {
  return sample.unread ?? (listed(sample.lemmas) ?? "[]") + sample.proof;
}

/** The same, of a row of `proofs`. */
const SAMPLE_KEY = "iif(verdict IN ('cut-off', 'no-proof'), verdict, coalesce(lemmas, '[]') || text)";

function listed(lemmas: readonly string[] | undefined): string | null {
  return lemmas?.length ? JSON.stringify(lemmas) : null;
}

type Row = ProofRow & Pick<LoggedSample, "draws"> & { verdict: VerdictKind | null; message: string | null };

export class SampleTable {
  readonly replies: ReplyTable;

  constructor(private readonly sql: Sql) {
    this.replies = new ReplyTable(sql);
  }

  /** Adds a round of first tries. */
  recordSamples(attempt: { id: number; samples: number | null }, samples: readonly Sample[]): void {
    const total = (attempt.samples ?? 0) + samples.length;
    this.sql.atomically(() => {
      this.replies.add(attempt.id, samples, this.place(attempt.id, samples, true));
      this.sql.run("UPDATE attempts SET samples = ? WHERE id = ?", total, attempt.id);
    });
    attempt.samples = total;
  }

  /** Gives each sample a row, and returns where. A proof that comes again keeps its first reply, and its verdict. */
  place(attemptId: number, samples: readonly Sample[], areFirstTries: boolean): (sample: Sample) => number {
    const query = `SELECT ${SAMPLE_KEY}, position FROM proofs WHERE attempt_id = ? ORDER BY position`;
    const earlier = this.sql.tuples<[string, number]>(query, attemptId);
    const positions = new Map(earlier);
    let next = earlier.length;
    for (const [key, alike] of groupBy(samples, sampleKey)) {
      const { proof, lemmas, reply = null, unread = null } = alike[0]!;
      const [draws, ownReply] = areFirstTries ? [alike.length, reply] : [0, null];
      if (!positions.has(key)) positions.set(key, next++);
      this.sql.run(
        `INSERT INTO proofs (attempt_id, position, draws, text, lemmas, reply, verdict) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET draws = draws + excluded.draws`,
        ...[attemptId, positions.get(key), draws, proof, listed(lemmas), ownReply, unread],
      );
    }
    return (sample) => positions.get(sampleKey(sample))!;
  }

  /** The distinct samples that wait for a verdict. */
  unjudged(attemptId: number): Waiting[] {
    const query =
      "SELECT position, text, lemmas, reply FROM proofs WHERE attempt_id = ? AND verdict IS NULL ORDER BY position";
    return this.sql
      .tuples<[number, string, string | null, string | null]>(query, attemptId)
      .map(([position, proof, lemmas, reply]) => ({
        position,
        proof,
        lemmas: lemmas === null ? undefined : (JSON.parse(lemmas) as string[]),
        reply: reply ?? undefined,
      }));
  }

  recordVerdicts(attemptId: number, judged: readonly Judged[]): void {
    this.sql.atomically(() => {
      for (const { position, verdict: given, target } of judged) {
        const { verdict, ms, message } = given;
        const premises = verdict === "proved" ? JSON.stringify(given.premises) : null;
        this.sql.run(
          "UPDATE proofs SET verdict = ?, ms = ?, premises = ?, message = ? WHERE attempt_id = ? AND position = ?",
          ...[verdict, ms, premises, message, attemptId, position],
        );
        if (!target) continue;
        this.replies.keep(attemptId, position);
        const query =
          "UPDATE proofs SET text = ?, lemmas = ?, reply = ? WHERE attempt_id = ? AND position = ?";
        this.sql.run(query, target.proof, listed(target.lemmas), target.reply ?? null, attemptId, position);
        if (target.isCut) this.sql.run("INSERT OR IGNORE INTO cut_tails VALUES (?, ?)", attemptId, position);
      }
    });
  }

  /**
   * Of the samples that say how hard the statement is. One that was cut off might have been right.
   * The statement has elaborated before, so `bad-statement` is a mishap.
   */
  tally(attemptId: number): Tally {
    return this.sql.first<Tally>(
      `SELECT total(draws) FILTER (WHERE verdict NOT IN ('error', 'bad-statement', 'cut-off')) AS samples,
              total(draws) FILTER (WHERE verdict = 'proved') AS correct
       FROM proofs WHERE attempt_id = ?`,
      attemptId,
    )!;
  }

  /** Duplicates counted. */
  verdictCounts(attemptId: number): VerdictCounts {
    const query =
      "SELECT verdict, sum(draws) FROM proofs WHERE attempt_id = ? AND draws > 0 AND verdict NOT NULL GROUP BY verdict";
    return Object.fromEntries(this.sql.map<VerdictKind, number>(query, attemptId));
  }

  /** Whether every sample of the attempt was one and the same proof. */
  isUniform(attemptId: number): boolean {
    const verdicts = this.sql.column(
      "SELECT verdict FROM proofs WHERE attempt_id = ? AND draws > 0 LIMIT 2",
      attemptId,
    );
    return verdicts.length === 1 && verdicts[0] !== "cut-off" && verdicts[0] !== "no-proof";
  }

  /** The iteration's accepted proofs that were shortened. */
  cutTails(iteration: number): number {
    const query = "SELECT count(*) FROM cut_tails CROSS JOIN attempts ON id = attempt_id WHERE iteration = ?";
    return this.sql.column<number>(query, iteration)[0]!;
  }

  /** By position. */
  of(attemptId: number): LoggedSample[] {
    return this.where("attempt_id = ? ORDER BY position", attemptId);
  }

  /** The judged first tries of the attempts up to this one. */
  upTo(attemptId: number): LoggedSample[] {
    return this.where("attempt_id <= ? AND verdict IS NOT NULL AND draws > 0", attemptId);
  }

  private where(condition: string, attemptId: number): LoggedSample[] {
    const query = `SELECT text, lemmas, draws, verdict, message, reply FROM proofs WHERE ${condition}`;
    return this.sql.all<Row>(query, attemptId).map((row) => ({
      ...toProof(row),
      draws: row.draws,
      verdict: row.verdict ?? undefined,
      message: row.message ?? undefined,
      reply: row.reply ?? undefined,
    }));
  }

  /** The rows move to the table's end, since SQLite frees no page for a row that shrinks in place. */
  blankFailedSamples(attemptId: number, spared: readonly number[]): void {
    this.replies.remove(attemptId);
    this.sql.run(
      `UPDATE proofs SET rowid = (SELECT max(rowid) FROM proofs) + 1 + position,
         text = '', lemmas = NULL, reply = NULL, message = NULL
       WHERE attempt_id = ? AND verdict <> 'proved' AND position NOT IN (SELECT value FROM json_each(?))`,
      attemptId,
      JSON.stringify(spared),
    );
  }
}
