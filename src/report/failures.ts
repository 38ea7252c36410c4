/** How an iteration's samples fail: their verdicts, and Lean's commonest errors with an example of each. */
import { sum } from "../core/format.js";
import { groupBy } from "../core/group-by.js";
import { totalCounts, type VerdictCounts, type VerdictKind } from "../core/verifier.js";
import { errorKind, isSyntaxError } from "../lean/error-messages.js";
import { type JudgedSample, judgedSample } from "../store/sample-pages.js";
import type { Store } from "../store/store.js";

export interface Example {
  statementId: number;
  name: string;
  statement: string;
  sample: JudgedSample;
}

export interface Failure {
  kind: string;
  draws: number;
  example: Example;
}

/** Of first tries, duplicates counted. A large iteration is read only in part. */
export interface Failures {
  /** Those whose samples were read. */
  statements: number;
  isWhole: boolean;
  verdicts: VerdictCounts;
  /** The failed samples that Lean could not parse. */
  unparsable: number;
  errors: Failure[];
  /** One sample of each verdict that is not Lean's, where there is any. */
  unread: Example[];
}

interface Row {
  attemptId: number;
  position: number;
  draws: number;
  verdict: VerdictKind;
  message: string;
}

/** A message lies behind its reply in the file, and a reply may be long. */
const MAX_ROWS = 4000;
const MAX_ERRORS = 5;
const UNREAD: VerdictKind[] = ["cut-off", "no-proof", "error"];

/** Scattered by Knuth's multiplicative hash, since the slowest statements are checked first. */
const ATTEMPTS = `SELECT id FROM attempts WHERE iteration = ? AND correct IS NOT NULL
  ORDER BY id * 2654435761 % 4294967296 LIMIT ${MAX_ROWS + 1}`;

const ROWS = `SELECT attempt_id AS attemptId, position, draws, verdict, substr(coalesce(message, ''), 1, 300) AS message
  FROM proofs WHERE attempt_id = ? AND draws > 0 AND verdict IS NOT NULL`;

function drawsOf(rows: readonly Row[]): number {
  return sum(rows.map(({ draws }) => draws));
}

function exampleOf(store: Store, { attemptId, position }: Row): Example {
  const { id, name, statement } = store.statements.get(store.attempts.statementOf(attemptId));
  return { statementId: id, name, statement, sample: judgedSample(store, attemptId, position) };
}

export function failuresIn(store: Store, iteration: number): Failures {
  const attempts = store.sql.column<number>(ATTEMPTS, iteration);
  const rows: Row[] = [];
  let statements = 0;
  while (statements < Math.min(attempts.length, MAX_ROWS) && rows.length < MAX_ROWS)
    rows.push(...store.sql.all<Row>(ROWS, attempts[statements++]));
  const refused = rows.filter(
    ({ verdict, message }) => verdict !== "proved" && !UNREAD.includes(verdict) && message !== "",
  );
  const errors = [...groupBy(refused, ({ message }) => errorKind(message))]
    .map(([kind, alike]) => ({ kind, draws: drawsOf(alike), first: alike[0]! }))
    .sort((left, right) => right.draws - left.draws)
    .slice(0, MAX_ERRORS);
  return {
    statements,
    isWhole: statements === attempts.length,
    verdicts: totalCounts(rows.map(({ verdict, draws }) => ({ [verdict]: draws }))),
    unparsable: drawsOf(
      refused.filter(({ verdict, message }) => verdict === "failed" && isSyntaxError(message)),
    ),
    errors: errors.map(({ first, ...error }) => ({ ...error, example: exampleOf(store, first) })),
    unread: UNREAD.flatMap((kind) => rows.find(({ verdict }) => verdict === kind) ?? []).map((row) =>
      exampleOf(store, row),
    ),
  };
}
