/** All that a run knows of one statement, short of its samples: attempts, proof or disproof, ancestry and offspring. */
import type { Sql } from "../core/sqlite.js";
import type { Proof } from "../core/theorem.js";
import type { Attempt } from "./attempt-table.js";
import { HeaderTable } from "./header-table.js";
import { REFUTED_IN } from "./refutations.js";
import { type ProofRow, toProof } from "./sample-table.js";
import type { StatementRow } from "./statement-search.js";

/** One time that the statement was conjectured. */
export interface Origin {
  iteration: number;
  seedId: number;
  seedName: string;
  seedStatement: string;
  seedProof: string;
  /** Null for a harder conjecture. */
  aim: string | null;
  lemma: string;
  /** The conjecturer's reward, if it got one. */
  weight: number | null;
}

/** A conjecture that was sampled from the statement. */
export interface Offspring {
  iteration: number;
  text: string;
  outcome: string | null;
  reason: string | null;
  statementId: number | null;
}

export interface StatementHistory extends Omit<StatementRow, "samples" | "correct"> {
  header: string;
  weight: number;
  /** Why it was set aside. */
  reason: string | null;
  /** Oldest first. */
  attempts: Omit<Attempt, "statementId">[];
  origins: Origin[];
  /** The shortest, even while its attempt is unfinished. */
  proof?: Proof;
  /** Its negation, if that is proved. */
  disproof?: Proof & { id: number; name: string; statement: string };
  /** What a negation or a variant was made from. */
  original?: { id: number; name: string };
}

const SHORTEST_PROOF = `SELECT text, lemmas FROM attempts CROSS JOIN proofs ON attempt_id = id
  WHERE statement_id = ? AND verdict = 'proved' ORDER BY length(text) + length(coalesce(lemmas, '')) LIMIT 1`;

const NEGATION = `SELECT id, name, text AS statement FROM negations CROSS JOIN statements ON id = negation_id
  WHERE statement_id = ?`;

const ORIGINAL = `SELECT id, name FROM statements WHERE id IN (
  SELECT statement_id FROM negations WHERE negation_id = @id UNION ALL SELECT statement_id FROM variants WHERE variant_id = @id)`;

function shortestProof(sql: Sql, id: number): Proof | undefined {
  const row = sql.first<ProofRow>(SHORTEST_PROOF, id);
  return row && toProof(row);
}

function disproofOf(sql: Sql, id: number): StatementHistory["disproof"] {
  const negation = sql.first<{ id: number; name: string; statement: string }>(NEGATION, id);
  const proof = negation && shortestProof(sql, negation.id);
  return proof && { ...negation, ...proof };
}

const ORIGINS = `SELECT seeds.iteration, parent.id AS seedId, parent.name AS seedName, parent.text AS seedStatement,
    proofs.text AS seedProof, lemma_statement AS lemma, aim, rewards.weight
  FROM conjectures CROSS JOIN seeds ON conjectures.seed_id = seeds.id
    CROSS JOIN attempts ON attempts.id = seeds.attempt_id
    CROSS JOIN statements AS parent ON parent.id = attempts.statement_id
    CROSS JOIN proofs ON proofs.attempt_id = seeds.attempt_id AND proofs.position = seeds.position
    LEFT JOIN aims ON aims.seed_id = seeds.id
    LEFT JOIN conjecturer_rewards AS rewards
      ON rewards.iteration = seeds.iteration AND rewards.seed_id = seeds.id AND rewards.position = conjectures.position
  WHERE conjectures.statement_id = @id
  ORDER BY seeds.iteration`;

export function statementHistory(sql: Sql, id: number): StatementHistory | undefined {
  const row = sql.first<Omit<StatementHistory, "attempts" | "origins" | "header"> & { headerId: number }>(
    `SELECT statements.id, name, kind, status, proved_in AS provedIn, statements.text,
            ${REFUTED_IN}, header_id AS headerId, weight, reason
     FROM statements WHERE statements.id = ?`,
    id,
  );
  if (!row) return undefined;
  const { headerId, ...statement } = row;
  const attempts =
    "SELECT id, iteration, samples, correct FROM attempts WHERE statement_id = ? ORDER BY iteration";
  return {
    ...statement,
    header: new HeaderTable(sql).text(headerId),
    attempts: sql.all(attempts, id),
    origins: statement.kind === "conjecture" ? sql.all(ORIGINS, { id }) : [],
    proof: shortestProof(sql, id),
    disproof: disproofOf(sql, id),
    original: sql.first(ORIGINAL, { id }),
  };
}

/** The latest first. Only a dataset statement is a seed. */
export function offspringOf(sql: Sql, { id, kind }: StatementHistory, limit: number): Offspring[] {
  if (kind !== "dataset") return [];
  return sql.all(
    `SELECT iteration, text, outcome, reason, statement_id AS statementId
     FROM seeds CROSS JOIN conjectures ON seed_id = seeds.id
     WHERE attempt_id IN (SELECT id FROM attempts WHERE statement_id = ?)
     ORDER BY seeds.id DESC, conjectures.position LIMIT ?`,
    id,
    limit,
  );
}
