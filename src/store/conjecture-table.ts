/** Seeds, and every conjecture sampled from them. */
import type { Conjecture } from "../core/policy.js";
import type { Sql } from "../core/sqlite.js";
import type { Lemma } from "../core/theorem.js";
import type { ProofId } from "./sample-table.js";

/** The method's seeds are `harder`, and each is a correct proof. An addition's are failed proofs of an unproved statement. */
export type Aim = "harder" | (string & {});

export interface NewSeed extends ProofId {
  lemma: Lemma;
  aim: Aim;
}

export interface StoredSeed extends NewSeed {
  id: number;
}

/**
 * A `spare` conjecture is new and elaborates, but was not drawn for proving. `error` is the verifier's fault.
 * Any other word is an addition's reason to drop it.
 */
export type ConjectureOutcome =
  "cut-off" | "duplicate" | "ill-formed" | "error" | "spare" | "kept" | (string & {});

export interface ConjectureId {
  seedId: number;
  position: number;
}

export interface Notes {
  typeKey: string | null;
  /** If it is a goal that its seed left open, the steps that lead to it. */
  opening: string | null;
  /** A model's rating of it. */
  score: number | null;
}

export interface StoredConjecture extends ConjectureId, Notes {
  aim: Aim;
  statement: string;
  outcome: ConjectureOutcome | null;
  /** Set if it was kept. */
  statementId: number | null;
}

type SeedRow = Omit<StoredSeed, "lemma"> & Lemma;

const AIM = "coalesce((SELECT aim FROM aims WHERE aims.seed_id = seeds.id), 'harder') AS aim";
const SEED = `SELECT id, attempt_id AS attemptId, position, lemma AS name, lemma_statement AS statement, ${AIM} FROM seeds`;
const CONJECTURE = `SELECT conjectures.seed_id AS seedId, conjectures.position, text AS statement, outcome,
    conjectures.statement_id AS statementId, type_key AS typeKey, opening, score, ${AIM}
  FROM seeds JOIN conjectures ON conjectures.seed_id = seeds.id
    LEFT JOIN conjecture_notes AS notes ON notes.seed_id = seeds.id AND notes.position = conjectures.position`;

function toSeed({ name, statement, ...seed }: SeedRow): StoredSeed {
  return { ...seed, lemma: { name, statement } };
}

export class ConjectureTable {
  constructor(private readonly sql: Sql) {}

  addSeeds(iteration: number, seeds: readonly NewSeed[]): void {
    this.sql.atomically(() => {
      for (const { attemptId, position, lemma, aim } of seeds) {
        const query =
          "INSERT INTO seeds (iteration, attempt_id, position, lemma, lemma_statement) VALUES (?, ?, ?, ?, ?)";
        const id = this.sql.run(query, iteration, attemptId, position, lemma.name, lemma.statement);
        if (aim !== "harder") this.sql.run("INSERT INTO aims VALUES (?, ?)", id, aim);
      }
    });
  }

  seeds(iteration: number): StoredSeed[] {
    return this.sql.all<SeedRow>(`${SEED} WHERE iteration = ? ORDER BY id`, iteration).map(toSeed);
  }

  seed(id: number): StoredSeed {
    return toSeed(this.sql.first(`${SEED} WHERE id = ?`, id)!);
  }

  add(seedId: number, conjectures: readonly (string | Conjecture)[]): void {
    this.sql.atomically(() => {
      for (const [position, given] of conjectures.entries()) {
        const { statement, reply, isCutOff }: Conjecture =
          typeof given === "string" ? { statement: given } : given;
        const query = "INSERT INTO conjectures (seed_id, position, text, outcome) VALUES (?, ?, ?, ?)";
        this.sql.run(query, seedId, position, statement, isCutOff ? "cut-off" : null);
        if (reply) this.sql.run("INSERT INTO conjecture_replies VALUES (?, ?, ?)", seedId, position, reply);
      }
    });
  }

  replyOf({ seedId, position }: ConjectureId): string | undefined {
    const query = "SELECT reply FROM conjecture_replies WHERE seed_id = ? AND position = ?";
    return this.sql.column<string>(query, seedId, position)[0];
  }

  of(iteration: number): StoredConjecture[] {
    return this.sql.all(
      `${CONJECTURE} WHERE iteration = ? ORDER BY seeds.id, conjectures.position`,
      iteration,
    );
  }

  get({ seedId, position }: ConjectureId): StoredConjecture {
    return this.sql.first(`${CONJECTURE} WHERE seeds.id = ? AND conjectures.position = ?`, seedId, position)!;
  }

  note(
    { seedId, position }: ConjectureId,
    { typeKey = null, opening = null, score = null }: Partial<Notes>,
  ): void {
    this.sql.run(
      `INSERT INTO conjecture_notes VALUES (@seedId, @position, @typeKey, @opening, @score) ON CONFLICT DO UPDATE
       SET type_key = coalesce(@typeKey, type_key), opening = coalesce(@opening, opening), score = coalesce(@score, score)`,
      { seedId, position, typeKey, opening, score },
    );
  }

  /** Has those that are not yet drawn for proving checked again. */
  reconsider(iteration: number): void {
    const seeds = "SELECT id FROM seeds WHERE iteration = ?";
    this.sql.run(
      `UPDATE conjectures SET outcome = NULL WHERE outcome = 'spare' AND seed_id IN (${seeds})`,
      iteration,
    );
  }

  decide(
    { seedId, position }: ConjectureId,
    outcome: ConjectureOutcome,
    detail: { statementId?: number; reason?: string } = {},
  ): void {
    const query =
      "UPDATE conjectures SET outcome = ?, statement_id = ?, reason = ? WHERE seed_id = ? AND position = ?";
    this.sql.run(query, outcome, detail.statementId ?? null, detail.reason ?? null, seedId, position);
  }
}
