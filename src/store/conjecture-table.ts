/** Seeds, and every conjecture sampled from them. */
import type { Lemma } from "../theorem.js";
import type { ProofId } from "./attempt-table.js";
import type { Sql } from "./sql.js";

export interface NewSeed extends ProofId {
  lemma: Lemma;
}

export interface StoredSeed extends NewSeed {
  id: number;
}

/** A `spare` conjecture is new and elaborates, but was not drawn for proving. `error` is the verifier's fault. */
export type Fate = "duplicate" | "ill-formed" | "error" | "spare" | "kept";

export interface ConjectureId {
  seedId: number;
  position: number;
}

export interface StoredConjecture extends ConjectureId {
  statement: string;
  fate: Fate | null;
  /** Set if it was kept. */
  statementId: number | null;
}

type SeedRow = Omit<StoredSeed, "lemma"> & Lemma;

const SEED =
  "SELECT id, attempt_id AS attemptId, position, lemma AS name, lemma_statement AS statement FROM seeds";
const CONJECTURE = `SELECT seed_id AS seedId, conjectures.position, text AS statement, fate, statement_id AS statementId
  FROM seeds JOIN conjectures ON seed_id = seeds.id`;

function toSeed({ name, statement, ...seed }: SeedRow): StoredSeed {
  return { ...seed, lemma: { name, statement } };
}

export class ConjectureTable {
  constructor(private readonly sql: Sql) {}

  addSeeds(iteration: number, seeds: readonly NewSeed[]): void {
    this.sql.atomically(() => {
      for (const { attemptId, position, lemma } of seeds) {
        const query =
          "INSERT INTO seeds (iteration, attempt_id, position, lemma, lemma_statement) VALUES (?, ?, ?, ?, ?)";
        this.sql.run(query, iteration, attemptId, position, lemma.name, lemma.statement);
      }
    });
  }

  seeds(iteration: number): StoredSeed[] {
    return this.sql.all<SeedRow>(`${SEED} WHERE iteration = ? ORDER BY id`, iteration).map(toSeed);
  }

  seed(id: number): StoredSeed {
    return toSeed(this.sql.first(`${SEED} WHERE id = ?`, id)!);
  }

  add(seedId: number, statements: readonly string[]): void {
    this.sql.atomically(() => {
      for (const [position, text] of statements.entries()) {
        this.sql.run(
          "INSERT INTO conjectures (seed_id, position, text) VALUES (?, ?, ?)",
          seedId,
          position,
          text,
        );
      }
    });
  }

  of(iteration: number): StoredConjecture[] {
    return this.sql.all(
      `${CONJECTURE} WHERE iteration = ? ORDER BY seed_id, conjectures.position`,
      iteration,
    );
  }

  get({ seedId, position }: ConjectureId): StoredConjecture {
    return this.sql.first(`${CONJECTURE} WHERE seed_id = ? AND conjectures.position = ?`, seedId, position)!;
  }

  decide(
    { seedId, position }: ConjectureId,
    fate: Fate,
    detail: { statementId?: number; reason?: string } = {},
  ): void {
    const query =
      "UPDATE conjectures SET fate = ?, statement_id = ?, reason = ? WHERE seed_id = ? AND position = ?";
    this.sql.run(query, fate, detail.statementId ?? null, detail.reason ?? null, seedId, position);
  }
}
