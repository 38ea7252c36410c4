/** Attempts, with their samples and verdicts. */
import type { Outcome, TimedProof } from "../reward/prover-reward.js";
import { type Proof, proofKey, type Sample } from "../theorem.js";
import type { Verdict, VerdictKind } from "../verify/verifier.js";
import type { Sql } from "./sql.js";

export interface Attempt {
  id: number;
  iteration: number;
  statementId: number;
  /** Null until they are drawn. Once verified, it leaves out those lost to a fault. */
  samples: number | null;
  /** Null until they are verified. */
  correct: number | null;
}

export interface ProofId {
  attemptId: number;
  position: number;
}

export interface CorrectProof extends ProofId, TimedProof, Sample {
  iteration: number;
  premises: string[];
}

/** What decides whether a dataset statement is tried again. */
export interface Standing {
  statementId: number;
  bestPassRate: number;
  /** -1 if it was never tried. */
  lastTried: number;
}

interface ProofRow extends ProofId {
  text: string;
  lemmas: string | null;
  reply: string | null;
  iteration: number;
  ms: number;
  premises: string;
}

const ATTEMPT = "SELECT id, iteration, statement_id AS statementId, samples, correct FROM attempts";
const CORRECT_PROOF = `SELECT attempt_id AS attemptId, position, text, lemmas, reply, iteration, ms, premises
  FROM proofs JOIN attempts ON attempts.id = attempt_id WHERE verdict = 'proved' AND attempt_id = ?`;

function toProof({ text, lemmas }: Pick<ProofRow, "text" | "lemmas">): Proof {
  return lemmas === null ? { proof: text } : { proof: text, lemmas: JSON.parse(lemmas) as string[] };
}

function toCorrectProof(row: ProofRow): CorrectProof {
  const { attemptId, position, iteration, ms } = row;
  return {
    ...toProof(row),
    reply: row.reply ?? undefined,
    attemptId,
    position,
    iteration,
    ms,
    premises: JSON.parse(row.premises) as string[],
  };
}

export class AttemptTable {
  constructor(private readonly sql: Sql) {}

  plan(iteration: number, statementIds: readonly number[]): void {
    this.sql.atomically(() => {
      for (const id of statementIds)
        this.sql.run("INSERT INTO attempts (iteration, statement_id) VALUES (?, ?)", iteration, id);
    });
  }

  of(iteration: number): Attempt[] {
    return this.sql.all(`${ATTEMPT} WHERE iteration = ? ORDER BY id`, iteration);
  }

  countSince(iteration: number): number {
    return this.sql.first<{ count: number }>(
      "SELECT count(*) AS count FROM attempts WHERE iteration >= ?",
      iteration,
    )!.count;
  }

  /** A proof that comes again keeps its first reply. */
  recordSamples(attemptId: number, samples: readonly Sample[]): void {
    const distinct = new Map<string, { sample: Sample; draws: number }>();
    for (const sample of samples) {
      const key = proofKey(sample);
      const first = distinct.get(key) ?? { sample, draws: 0 };
      distinct.set(key, first);
      first.draws++;
    }
    this.sql.atomically(() => {
      for (const [position, { sample, draws }] of [...distinct.values()].entries()) {
        const { proof, lemmas, reply = null } = sample;
        this.sql.run(
          "INSERT INTO proofs (attempt_id, position, draws, text, lemmas, reply) VALUES (?, ?, ?, ?, ?, ?)",
          ...[attemptId, position, draws, proof, lemmas?.length ? JSON.stringify(lemmas) : null, reply],
        );
      }
      this.sql.run("UPDATE attempts SET samples = ? WHERE id = ?", samples.length, attemptId);
    });
  }

  distinctSamples(attemptId: number): Proof[] {
    const query = "SELECT text, lemmas FROM proofs WHERE attempt_id = ? ORDER BY position";
    return this.sql.all<ProofRow>(query, attemptId).map(toProof);
  }

  /** `verdicts` has one entry for each distinct sample. The statement has elaborated before, so `bad-statement` is a mishap. */
  recordVerdicts({ id, iteration, statementId }: Attempt, verdicts: readonly Verdict[]): void {
    this.sql.atomically(() => {
      for (const [position, { verdict, ms, premises, message }] of verdicts.entries()) {
        this.sql.run(
          "UPDATE proofs SET verdict = ?, ms = ?, premises = ?, message = ? WHERE attempt_id = ? AND position = ?",
          ...[verdict, ms, verdict === "proved" ? JSON.stringify(premises) : null, message, id, position],
        );
      }
      this.sql.run(
        `UPDATE attempts SET (samples, correct) = (
           SELECT total(draws) FILTER (WHERE verdict NOT IN ('error', 'bad-statement')), total(draws) FILTER (WHERE verdict = 'proved')
           FROM proofs WHERE attempt_id = @id
         ) WHERE id = @id`,
        { id },
      );
      if (verdicts.some(({ verdict }) => verdict === "proved")) {
        this.sql.run(
          "UPDATE statements SET proved_in = ? WHERE id = ? AND proved_in IS NULL",
          iteration,
          statementId,
        );
      }
    });
  }

  /** How long Lean took over the statement's attempt before this one, if it had one. */
  lastCheckingMs({ statementId, iteration }: Attempt): number | undefined {
    const query = `SELECT (SELECT total(ms) FROM proofs WHERE attempt_id = latest.id) AS ms FROM
      (SELECT id FROM attempts WHERE statement_id = ? AND iteration < ? ORDER BY iteration DESC LIMIT 1) AS latest`;
    return this.sql.first<{ ms: number }>(query, statementId, iteration)?.ms;
  }

  /** Of each dataset statement that elaborates, as it stood when this iteration began. */
  standings(iteration: number): Standing[] {
    return this.sql.all(
      `SELECT statements.id AS statementId, coalesce(max(1.0 * correct / samples), 0) AS bestPassRate,
              coalesce(max(iteration), -1) AS lastTried
       FROM statements LEFT JOIN attempts ON statement_id = statements.id AND iteration < ?
       WHERE is_conjecture = 0 AND status = 'ok' GROUP BY statements.id ORDER BY statements.id`,
      iteration,
    );
  }

  /** The statements with a correct proof in these iterations. */
  provedBetween(first: number, last: number): number[] {
    const query =
      "SELECT DISTINCT statement_id AS id FROM attempts WHERE iteration BETWEEN ? AND ? AND correct > 0 ORDER BY 1";
    return this.sql.all<{ id: number }>(query, first, last).map(({ id }) => id);
  }

  /** A statement's verified attempts in these iterations, oldest first. */
  outcomes(statementId: number, first: number, last: number): Outcome<CorrectProof>[] {
    const query = `${ATTEMPT} WHERE statement_id = ? AND iteration BETWEEN ? AND ? AND correct IS NOT NULL ORDER BY iteration`;
    return this.sql.all<Attempt>(query, statementId, first, last).map(({ id, samples, correct }) => ({
      samples: samples!,
      correct: correct!,
      proofs: this.sql.all<ProofRow>(`${CORRECT_PROOF} ORDER BY position`, id).map(toCorrectProof),
    }));
  }

  correctProof({ attemptId, position }: ProofId): CorrectProof & { statementId: number } {
    const { statementId } = this.sql.first<Attempt>(`${ATTEMPT} WHERE id = ?`, attemptId)!;
    return {
      ...toCorrectProof(this.sql.first(`${CORRECT_PROOF} AND position = ?`, attemptId, position)!),
      statementId,
    };
  }

  /** Samples by verdict, duplicates counted. */
  verdictCounts(attemptId: number): { verdict: VerdictKind; count: number }[] {
    return this.sql.all(
      "SELECT verdict, sum(draws) AS count FROM proofs WHERE attempt_id = ? GROUP BY verdict",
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
