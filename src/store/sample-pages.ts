/** One attempt's distinct samples, with their verdicts, weights and repairs, a page at a time. */
import type { VerdictKind } from "../core/verifier.js";
import { withNativePlace } from "../verify/repl/error-place.js";
import type { Page, Slice } from "./statement-search.js";
import type { Store } from "./store.js";

export interface JudgedSample {
  position: number;
  /** As a first try. */
  draws: number;
  /** Null until Lean has looked. */
  verdict: VerdictKind | null;
  ms: number | null;
  text: string;
  lemmas: string[];
  reply: string | null;
  premises: string[];
  /** Its `line N` counts in the statement with this text, or in the `lemma N` that it names. */
  message: string | null;
  /** Whether `keep.failedSamples` took its text and message. */
  pruned: boolean;
  /** The prover's reward for it in each iteration that gave one. */
  weights: { iteration: number; weight: number }[];
  /** From 1, if it is a repair. */
  round?: number;
  /** Where a proof came from that is neither a first try nor a repair. */
  source?: string;
  /** What the model made of it when it saw Lean's errors. */
  repairs: JudgedSample[];
}

type Row = Pick<JudgedSample, "position" | "draws" | "verdict" | "ms" | "text" | "reply" | "message"> & {
  lemmas: string | null;
  premises: string | null;
  iteration: number;
  statement: string;
  source: string | null;
};

interface RepairRow {
  number: number;
  round: number;
  parent: number;
  position: number;
  verdict: VerdictKind | null;
}

const ORDERS = {
  "proved-first": "verdict IS NOT 'proved'",
  "verdicts-in-turn": "row_number() OVER (PARTITION BY verdict ORDER BY position), verdict IS NOT 'proved'",
};

const SAMPLE = `SELECT position, draws, verdict, ms, proofs.text, lemmas, reply, premises, message, attempts.iteration,
    statements.text AS statement, source
  FROM attempts CROSS JOIN proofs ON attempt_id = attempts.id CROSS JOIN statements ON statements.id = attempts.statement_id
    LEFT JOIN rescues ON rescues.statement_id = statements.id AND draws = 0
  WHERE attempts.id = ? AND position = ?`;

const REPAIRS = `SELECT number, round, parent, position, verdict
  FROM repairs CROSS JOIN proofs USING (attempt_id, position) WHERE attempt_id = ? ORDER BY number`;

/** The key starts with the iteration, so each is named: the finished ones, and the one under way. */
const WEIGHTS = `SELECT iteration, weight FROM prover_rewards
  WHERE iteration IN (SELECT iteration FROM iterations UNION SELECT count(*) FROM iterations)
    AND attempt_id = ? AND position = ? ORDER BY iteration`;

/** Without its repairs. */
export function judgedSample(store: Store, attemptId: number, position: number): JudgedSample {
  const { sql } = store;
  const { iteration, statement, source, message, ...row } = sql.first<Row>(SAMPLE, attemptId, position)!;
  const isProved = row.verdict === "proved";
  const lemmas = JSON.parse(row.lemmas ?? "[]") as string[];
  const isOverRepl = ["repl", "kimina"].includes(store.fact("config").verify.kind);
  return {
    ...row,
    lemmas,
    premises: JSON.parse(row.premises ?? "[]") as string[],
    message: message && isOverRepl ? withNativePlace(message, statement, { lemmas }) : message,
    pruned: !isProved && row.text === "" && iteration < (store.fact("prunedBefore") ?? 0),
    weights: isProved ? sql.all(WEIGHTS, attemptId, position) : [],
    source: source ?? undefined,
    repairs: [],
  };
}

/** A repair stands under the sample that it repairs. A sample that was repaired into a proof comes with the proofs. */
export function samplePage(
  store: Store,
  attemptId: number,
  { offset, limit }: Slice,
  order: keyof typeof ORDERS = "proved-first",
): Page<JudgedSample> {
  const { sql } = store;
  const repairs = sql.all<RepairRow>(REPAIRS, attemptId);
  const repairsOf = (parent: number, round: number): JudgedSample[] =>
    repairs
      .filter((repair) => repair.parent === parent && repair.round === round)
      .map(({ number, position }) => ({
        ...judgedSample(store, attemptId, position),
        round,
        reply: sql.column<string | null>(
          "SELECT reply FROM repairs WHERE attempt_id = ? AND number = ?",
          ...[attemptId, number],
        )[0]!,
        repairs: repairsOf(number, round + 1),
      }));
  const firstTryOf = ({ round, parent }: RepairRow): number =>
    round === 1 ? parent : firstTryOf(repairs.find(({ number }) => number === parent)!);
  const mended = repairs.filter(({ verdict }) => verdict === "proved").map(firstTryOf);
  const positions = sql.column<number>(
    `SELECT position FROM (
       SELECT position, iif(position IN (SELECT value FROM json_each(@mended)), 'proved', verdict) AS verdict FROM proofs
       WHERE attempt_id = @attemptId AND (draws > 0 OR position NOT IN (SELECT position FROM repairs WHERE attempt_id = @attemptId)))
     ORDER BY ${ORDERS[order]}, position`,
    { attemptId, mended: JSON.stringify(mended) },
  );
  const items = positions
    .slice(offset, offset + limit)
    .map((position) => ({ ...judgedSample(store, attemptId, position), repairs: repairsOf(position, 1) }));
  return { items, total: positions.length };
}
