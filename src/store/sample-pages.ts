/** One attempt's distinct samples, with their verdicts and weights, a page at a time. */
import type { VerdictKind } from "../core/verifier.js";
import type { Page, Slice } from "./statement-search.js";
import type { Store } from "./store.js";

export interface JudgedSample {
  position: number;
  draws: number;
  /** Null until Lean has looked. */
  verdict: VerdictKind | null;
  ms: number | null;
  text: string;
  lemmas: string[];
  reply: string | null;
  premises: string[];
  message: string | null;
  /** Whether `keep.failedSamples` took its text and message. */
  pruned: boolean;
  /** The prover's reward for it in each iteration that gave one. */
  weights: { iteration: number; weight: number }[];
}

type Row = Omit<JudgedSample, "lemmas" | "premises" | "pruned" | "weights"> & {
  lemmas: string | null;
  premises: string | null;
  iteration: number;
};

const ORDERS = {
  "proved-first": "verdict IS NOT 'proved'",
  "verdicts-in-turn": "row_number() OVER (PARTITION BY verdict ORDER BY position), verdict IS NOT 'proved'",
};

const SAMPLE = `SELECT position, draws, verdict, ms, text, lemmas, reply, premises, message, iteration
  FROM attempts CROSS JOIN proofs ON attempt_id = attempts.id WHERE attempts.id = ? AND position = ?`;

/** The key starts with the iteration, so each is named: the finished ones, and the one under way. */
const WEIGHTS = `SELECT iteration, weight FROM prover_rewards
  WHERE iteration IN (SELECT iteration FROM iterations UNION SELECT count(*) FROM iterations)
    AND attempt_id = ? AND position = ? ORDER BY iteration`;

export function samplePage(
  store: Store,
  attemptId: number,
  { offset, limit }: Slice,
  order: keyof typeof ORDERS = "proved-first",
): Page<JudgedSample> {
  const { sql } = store;
  const prunedBefore = store.fact("prunedBefore") ?? 0;
  const positions = sql.column<number>(
    `SELECT position FROM proofs WHERE attempt_id = ? ORDER BY ${ORDERS[order]}, position`,
    attemptId,
  );
  const items = positions.slice(offset, offset + limit).map((position): JudgedSample => {
    const { iteration, lemmas, premises, ...row } = sql.first<Row>(SAMPLE, attemptId, position)!;
    const isProved = row.verdict === "proved";
    return {
      ...row,
      lemmas: JSON.parse(lemmas ?? "[]") as string[],
      premises: JSON.parse(premises ?? "[]") as string[],
      pruned: !isProved && iteration < prunedBefore && row.text === "",
      weights: isProved ? sql.all(WEIGHTS, attemptId, position) : [],
    };
  });
  return { items, total: positions.length };
}
