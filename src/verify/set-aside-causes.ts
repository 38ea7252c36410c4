/** Sums up why statements were set aside, by causes that a user can act on. */
import type { StatementCheck } from "../core/verifier.js";
import { errorText, unexpectedToken, unknownName } from "../lean/error-messages.js";

export interface SetAsideCause {
  cause: string;
  count: number;
  /** The commonest names, tokens or instances, where the cause has any. */
  commonest: { text: string; count: number }[];
}

const MAX_DETAILS = 5;
const MAX_DETAIL_LENGTH = 60;

/** The first that matches counts. A pattern's group is the detail. */
const PATTERNS: [cause: string, pattern: RegExp][] = [
  ["held out in eval.files", /of a statement of eval\.files$/],
  ["`sorry` in the statement", /^the statement (?:contains|rests on .*) `sorry`/],
  ["differs from its file", /^in its own file, /],
  ["time limit", /^over the time limit|^no answer from Lean|timed out|^\(deterministic\) timeout/],
  ["memory limit", /^over the memory limit/],
  // Lean's lexer does not say which character it was.
  ["unknown notation", /^expected token/],
  ["syntax error", /^(?:unexpected|expected(?! one `theorem`| type)|unterminated|a statement must end)/],
  ["missing instance", /^failed to synthesize.*\n\s*(.+)/],
  ["type not inferred", /^(?:typeclass instance problem|don't know how to synthesize|failed to infer)/i],
  ["type mismatch", /^(?:(?:application )?type mismatch|function expected|type expected)/i],
  ["ambiguous name", /^ambiguous(?: term\n\s*(.+))?/i],
  ["name already declared", /^[`'](.+)[`'] has already been declared/],
  ["not a proposition", /^type of theorem .* is not a proposition|^expected one `theorem`/],
  ["forbidden syntax", /^(?:`(.+)` is not allowed|only one command|only `open)/],
];

function classify({ verdict, message }: StatementCheck): [cause: string, detail?: string] {
  const text = errorText(message);
  const [firstLine] = text.split("\n");
  if (verdict === "bad-header") return ["bad header", firstLine];
  if (verdict === "error") return ["fault of the verifier"];
  const [name, token] = [unknownName(message), unexpectedToken(message)];
  if (name !== undefined) return ["unknown name", name];
  if (token !== undefined) return ["syntax error", token];
  for (const [cause, pattern] of PATTERNS) {
    const match = pattern.exec(text);
    if (match) return [cause, match[1]];
  }
  return ["other", firstLine];
}

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > MAX_DETAIL_LENGTH ? `${characters.slice(0, MAX_DETAIL_LENGTH).join("")}…` : text;
}

export class SetAsideTally {
  private readonly counts = new Map<string, { count: number; details: Map<string, number> }>();

  constructor(checks: Iterable<StatementCheck> = []) {
    for (const check of checks) this.add(check);
  }

  /** One that is `ok` is passed over. */
  add(check: StatementCheck): void {
    if (check.verdict === "ok") return;
    const [cause, detail] = classify(check);
    const { count, details } = this.counts.get(cause) ?? { count: 0, details: new Map<string, number>() };
    if (detail) details.set(detail, (details.get(detail) ?? 0) + 1);
    this.counts.set(cause, { count: count + 1, details });
  }

  /** Commonest first. Ties go by name, so that the order in which workers answered does not show. */
  causes(): SetAsideCause[] {
    const causes = [...this.counts].map(([cause, { count, details }]) => ({
      cause,
      count,
      commonest: [...details]
        .sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || a.localeCompare(b))
        .slice(0, MAX_DETAILS)
        .map(([text, count]) => ({ text: shortened(text), count })),
    }));
    return causes.sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause));
  }
}
