/** Seeds, and every conjecture sampled from them. */
import type { Sql } from "../core/sqlite.js";
import type { Lemma } from "../core/theorem.js";
import type { ProofId } from "./sample-table.js";

/** A `harder` seed is a correct proof. The others are failed proofs of an unproved statement. */
export type Aim = "harder" | "easier" | "harvested";

export interface NewSeed extends ProofId {
  lemma: Lemma;
  aim: Aim;
}

export interface StoredSeed extends NewSeed {
  id: number;
}

/** A `spare` conjecture is new and elaborates, but was not drawn for proving. `error` is the verifier's fault. */
export type Fate = "duplicate" | "ill-formed" | "false" | "vacuous" | "restated" | "error" | "spare" | "kept";

export interface ConjectureId {
  seedId: number;
  position: number;
}

export interface Notes {
  typeKey: string | null;
  /** If it was harvested, the steps of its seed that lead to it. */
  opening: string | null;
  /** The guide's. */
  score: number | null;
}

export interface StoredConjecture extends ConjectureId, Notes {
  aim: Aim;
  statement: string;
  fate: Fate | null;
  /** Set if it was kept. */
  statementId: number | null;
}

/** A proved conjecture that was aimed at a statement which is still unproved. */
export interface ProvedStep extends Pick<Notes, "opening"> {
  statementId: number;
  targetId: number;
  /** 1 if the target has not been tried since. */
  isFresh: number;
}

type SeedRow = Omit<StoredSeed, "lemma"> & Lemma;

const AIM = "coalesce((SELECT aim FROM aims WHERE aims.seed_id = seeds.id), 'harder') AS aim";
const SEED = `SELECT id, attempt_id AS attemptId, position, lemma AS name, lemma_statement AS statement, ${AIM} FROM seeds`;
const CONJECTURE = `SELECT conjectures.seed_id AS seedId, conjectures.position, text AS statement, fate,
    conjectures.statement_id AS statementId, type_key AS typeKey, opening, score, ${AIM}
  FROM seeds JOIN conjectures ON conjectures.seed_id = seeds.id
    LEFT JOIN conjecture_notes AS notes ON notes.seed_id = seeds.id AND notes.position = conjectures.position`;

/** A harvested goal that was dropped as a duplicate is proved by the statement that it repeats. */
const PROVED_TWIN = `SELECT min(twin.id) FROM types CROSS JOIN statements AS twin ON twin.id = types.statement_id
  WHERE opening IS NOT NULL AND types.key = type_key AND twin.proved_in <= @last AND twin.header_id = target.header_id`;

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
      `${CONJECTURE} WHERE iteration = ? ORDER BY seeds.id, conjectures.position`,
      iteration,
    );
  }

  get({ seedId, position }: ConjectureId): StoredConjecture {
    return this.sql.first(`${CONJECTURE} WHERE seeds.id = ? AND conjectures.position = ?`, seedId, position)!;
  }

  /** Oldest first, as they stood when this iteration began. */
  provedSteps(iteration: number): ProvedStep[] {
    return this.sql.all(
      `SELECT step.id AS statementId, target.id AS targetId, opening, NOT EXISTS
         (SELECT 1 FROM attempts WHERE statement_id = target.id AND iteration BETWEEN seeds.iteration + 1 AND @last) AS isFresh
       FROM aims CROSS JOIN conjectures USING (seed_id) LEFT JOIN conjecture_notes USING (seed_id, position)
         CROSS JOIN seeds ON seeds.id = seed_id CROSS JOIN attempts AS failed ON failed.id = attempt_id
         CROSS JOIN statements AS target ON target.id = failed.statement_id
         CROSS JOIN statements AS step ON step.id = coalesce(conjectures.statement_id, (${PROVED_TWIN}))
       WHERE seeds.iteration <= @last AND step.proved_in <= @last AND (target.proved_in IS NULL OR target.proved_in > @last)
       ORDER BY seed_id, conjectures.position`,
      { last: iteration - 1 },
    );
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
