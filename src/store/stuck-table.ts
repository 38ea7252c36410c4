/** What was done about statements that stayed unproved: their variants, their searches, and the proofs that came of them. */
import type { Sql } from "../core/sqlite.js";
import type { Proof } from "../core/theorem.js";
import type { Verdict } from "../core/verifier.js";
import type { Attempt } from "./attempt-table.js";
import type { RestateFigures, SearchFigures } from "./iteration-summary.js";

export type ProofSource = "variant" | "search";

export interface Search {
  statementId: number;
  cost: number;
  calls: number;
  /** 0 while more of the budget could take it further. */
  isOver: number;
}

export class StuckTable {
  constructor(private readonly sql: Sql) {}

  /** The variants as Lean gave them, perhaps none; `undefined` if it has not been asked. */
  restatement<Variant>(statementId: number): Variant[] | undefined {
    const row = this.sql.first<{ json: string }>(
      "SELECT json FROM restatements WHERE statement_id = ?",
      statementId,
    );
    return row && (JSON.parse(row.json) as Variant[]);
  }

  addRestatement(statementId: number, variants: readonly object[]): void {
    this.sql.run("INSERT INTO restatements VALUES (?, ?)", statementId, JSON.stringify(variants));
  }

  /** In the order of the restatement. */
  variantIds(statementId: number): number[] {
    const query = "SELECT variant_id AS id FROM variants WHERE statement_id = ? ORDER BY 1";
    return this.sql.all<{ id: number }>(query, statementId).map(({ id }) => id);
  }

  addVariant(statementId: number, variantId: number): void {
    this.sql.run("INSERT INTO variants VALUES (?, ?)", variantId, statementId);
  }

  /** The original of each variant that this iteration tries. */
  originalsIn(iteration: number): Map<number, number> {
    const rows = this.sql.all<{ variant: number; original: number }>(
      `SELECT variant_id AS variant, variants.statement_id AS original
       FROM variants CROSS JOIN attempts ON attempts.statement_id = variant_id WHERE iteration = ? ORDER BY 1`,
      iteration,
    );
    return new Map(rows.map(({ variant, original }) => [variant, original]));
  }

  /** Files an accepted proof with the statement's attempt, as drawn no times, so that no pass rate moves. */
  addProof(attempt: Attempt, { proof, lemmas }: Proof, { ms, premises }: Verdict, source: ProofSource): void {
    const { id, iteration, statementId } = attempt;
    this.sql.atomically(() => {
      this.sql.run(
        `INSERT INTO proofs (attempt_id, position, draws, verdict, ms, text, lemmas, premises, message)
         VALUES (@id, (SELECT count(*) FROM proofs WHERE attempt_id = @id), 0, 'proved', @ms, @proof, @lemmas, @premises, '')`,
        {
          id,
          ms,
          proof,
          lemmas: lemmas?.length ? JSON.stringify(lemmas) : null,
          premises: JSON.stringify(premises),
        },
      );
      this.sql.run("INSERT INTO rescues VALUES (?, ?, ?)", statementId, iteration, source);
      this.sql.run("UPDATE statements SET proved_in = ? WHERE id = ?", iteration, statementId);
    });
  }

  searches(): Search[] {
    return this.sql.all("SELECT statement_id AS statementId, cost, calls, is_over AS isOver FROM searches");
  }

  recordSearch({ statementId, cost, calls, isOver }: Search): void {
    this.sql.run("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)", statementId, cost, calls, isOver);
  }

  restateFigures(): RestateFigures {
    return this.sql.first(
      `SELECT count(DISTINCT statement_id) AS statements, count(*) AS variants,
              (SELECT count(*) FROM rescues WHERE source = 'variant') AS unlocked FROM variants`,
    )!;
  }

  searchFigures(): SearchFigures {
    return this.sql.first(
      `SELECT count(*) AS statements, (SELECT count(*) FROM rescues WHERE source = 'search') AS proved,
              total(cost) AS cost, total(calls) AS calls FROM searches WHERE calls > 0`,
    )!;
  }
}
