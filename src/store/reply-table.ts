/** Each first try as it was drawn. In `proofs`, equal ones share a row, and an accepted reply is rewritten. */
import type { Sql } from "../core/sqlite.js";
import type { PromptText, Sample } from "../core/theorem.js";

export interface StoredReply {
  /** Of its proof. */
  position: number;
  text: string;
  /** A policy of the user's own does not say. */
  prompt?: PromptText;
}

const OF_PROOF = `SELECT coalesce(proofs.reply, proofs.text) FROM proofs
  WHERE proofs.attempt_id = @attemptId AND proofs.position = @position`;

export class ReplyTable {
  constructor(private readonly sql: Sql) {}

  /** A round of samples, once their rows of `proofs` are there. A bare proof needs no more than its row. */
  add(attemptId: number, samples: readonly Sample[], positionOf: (sample: Sample) => number): void {
    let before: string | undefined;
    for (const sample of samples) {
      const { asSampled, reply, isGiven } = sample;
      const text = asSampled?.text ?? reply;
      if (isGiven) this.sql.run("INSERT INTO given_proofs VALUES (?, ?)", attemptId, positionOf(sample));
      if (isGiven || text === undefined) continue;
      const prompt = asSampled && JSON.stringify(asSampled.prompt, ["api", "system", "prompt"]);
      this.sql.run(
        `INSERT INTO replies VALUES (@attemptId, @position, @prompt, nullif(@text, (${OF_PROOF})))`,
        { attemptId, position: positionOf(sample), prompt: prompt === before ? null : prompt, text },
      );
      before = prompt;
    }
  }

  /** Call it before a row of `proofs` is rewritten. */
  keep(attemptId: number, position: number): void {
    this.sql.run(
      `UPDATE replies SET text = (${OF_PROOF}) WHERE attempt_id = @attemptId AND position = @position AND text IS NULL`,
      { attemptId, position },
    );
  }

  /** In the order in which they were drawn. */
  of(attemptId: number): StoredReply[] {
    const query = `SELECT position, prompt, coalesce(replies.text, reply, proofs.text)
      FROM replies JOIN proofs USING (attempt_id, position) WHERE attempt_id = ? ORDER BY replies.rowid`;
    let prompt: PromptText | undefined;
    return this.sql
      .tuples<[number, string | null, string]>(query, attemptId)
      .map(([position, json, text]) => {
        if (json !== null) prompt = JSON.parse(json) as PromptText;
        return { position, text, prompt };
      });
  }

  /** The position of each draw that no policy made. */
  given(attemptId: number): number[] {
    return this.sql.column("SELECT position FROM given_proofs WHERE attempt_id = ?", attemptId);
  }

  remove(attemptId: number): void {
    this.sql.run("DELETE FROM replies WHERE attempt_id = ?", attemptId);
  }
}
