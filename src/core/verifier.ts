/** The interface through which every request reaches Lean. */
import type { Lemma, Proof, Theorem } from "./theorem.js";

export const VERDICT_KINDS = [
  "proved",
  "failed",
  "sorry",
  "forbidden",
  "timeout",
  "memory",
  "bad-statement",
  "bad-header",
  "error",
  "cut-off",
  "no-proof",
] as const;

/** `error` is a fault of ours or of a service, and never counts as a failed proof. The last two are of replies that Lean never sees. */
export type VerdictKind = (typeof VERDICT_KINDS)[number];

export type VerdictCounts = Partial<Record<VerdictKind, number>>;

export interface Verdict {
  verdict: VerdictKind;
  /** Lean's reason for a refusal, with the goals that were left; empty for `proved`. */
  message: string;
  /** The library lemmas that an accepted proof names, or uses on a subject of the statement. */
  premises: string[];
  /** The whole proof's CPU time, steps shared with other proofs included. */
  ms: number;
  /** The `canonicalKey` of each theorem that an accepted proof states beside its own, if there is any. */
  helperKeys?: string[];
}

/** Lines count from 1, and columns from 0 in code points, as Lean's do. */
export interface Position {
  line: number;
  column: number;
}

export interface LeanError {
  start: Position;
  end?: Position;
  text: string;
}

/** What a model is told of a failure. A timeout, say, has no place. */
export type Feedback = Partial<LeanError> & Pick<LeanError, "text">;

/** A whole Lean file, all of it untrusted. */
export interface Snippet {
  text: string;
  /** Seconds of CPU time. It counts only where it is under the verifier's own limit. */
  timeout: number;
  /** Whether checking goes on after the first error, which shares no steps. */
  allErrors: boolean;
}

export interface SnippetMessage extends LeanError {
  severity: "info" | "warning" | "error";
}

/** Refused text is `failed`. `message` has the reason for a verdict that comes with no `messages`, such as a crash. */
export interface SnippetCheck extends Pick<Verdict, "verdict" | "message" | "ms"> {
  messages: SnippetMessage[];
  sorries: { start: Position; end: Position; goal: string }[];
}

export interface StatementCheck {
  verdict: "ok" | "bad-statement" | "bad-header" | "error";
  /** The type as Lean prints it if `ok`, else the reason. */
  message: string;
  /** Equal for elaborated types that differ only in the names and brackets of their variables. */
  typeKey?: string;
  /** Where the whole type is `¬ p`, the key of `p`. */
  negatedKey?: string;
  /** As `typeKey`, and also equal whatever the order of binders and hypotheses, and the direction of a relation. */
  canonicalKey?: string;
  /** Equal under two headers only if the type is, and the definitions that it rests on. */
  meaning?: string;
}

export interface TheoremInFile {
  /** Of its keyword, from 1. */
  line: number;
  /** As in `StatementCheck`. None if its statement has an `error`, or rests on `sorry`. */
  meaning?: string;
  error?: string;
  /** Whether its proof was run, passed within the limits, and rests on no `sorry`. */
  isProved: boolean;
}

/** Unless it is `ok`, the theorems are those that Lean got to. */
export interface FileReading extends Pick<StatementCheck, "verdict" | "message"> {
  theorems: TheoremInFile[];
}

export interface ProvedTheorem extends Theorem, Proof {
  id: string;
  premises: string[];
}

export const RULE_FAMILIES = [
  "reordering",
  "commutativity",
  "associativity",
  "distributivity",
  "de-morgan",
  "symmetry",
  "order",
] as const;

export interface RewriteOptions {
  /** The most variants to give. */
  count: number;
  seed: number;
}

export interface Rewrite {
  /** The variant: a plain theorem with a name of its own, ending in `:= by`. */
  statement: string;
  typeKey: string;
  families: (typeof RULE_FAMILIES)[number][];
  /** A plain theorem whose type is exactly `original ↔ variant`. */
  equivalence: string;
  /** Of `equivalence`, and not yet checked. */
  proof: string;
}

export interface Rewriting extends Pick<StatementCheck, "verdict" | "message"> {
  /** They differ from the statement and from each other by `typeKey`. */
  variants: Rewrite[];
}

export interface LeanIdentity {
  version: string;
  /** Changes whenever the toolchain, a library or the checker does. */
  fingerprint: string;
  /** Whether a statement's check comes with its keys. */
  givesTypes?: boolean;
}

export interface Verifier {
  readonly lean: LeanIdentity;
  /** How many requests it works on at once. More may be sent; they wait. A queue's follows its workers. */
  readonly concurrency: number;
  /** One verdict for each proof, in order. Once `signal` aborts, a back end may drop the work and reject. */
  verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]>;
  /** As `verify`, for snippets that all have these `import` lines. */
  checkSnippets?(
    imports: string,
    snippets: readonly Snippet[],
    signal?: AbortSignal,
  ): Promise<SnippetCheck[]>;
  checkStatement(theorem: Theorem): Promise<StatementCheck>;
  /** The statements of the named premises. A name that Lean does not know is left out. */
  describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]>;
  /** The theorems in the source of a built module. Only the native checker serves this; the others refuse. */
  extract(module: string, source: string): Promise<ProvedTheorem[]>;
  /**
   * The first 32 errors that `lean` reports for a refused proof, placed in `declarationsOf` it. A verdict has only one.
   * There are none for what has no place, such as a limit, forbidden text or `sorry`.
   */
  listErrors?(theorem: Theorem, proof: Proof): Promise<LeanError[]>;
  /** The statement in other words. A back end that cannot rewrite leaves this out. */
  rewrite?(theorem: Theorem, options: RewriteOptions): Promise<Rewriting>;
  /** What Lean makes of a trusted file's theorems. Only the proofs of those on `provedLines` are run. */
  readFile?(text: string, provedLines: readonly number[]): Promise<FileReading>;
  /** Ends every process and connection. Requests in flight reject. */
  close(): Promise<void>;
}

export function refusal(verdict: Exclude<VerdictKind, "proved">, message: string, ms = 0): Verdict {
  return { verdict, message, premises: [], ms };
}

export function uncheckedSnippet(verdict: Exclude<VerdictKind, "proved">, message: string): SnippetCheck {
  return { verdict, message, ms: 0, messages: [], sorries: [] };
}

/** Starts the message of a `failed` proof that took its Lean process with it. */
export const CRASH_NOTICE = "Lean crashed.";

export function totalCounts(all: Iterable<VerdictCounts>): VerdictCounts {
  const total: VerdictCounts = {};
  for (const counts of all) {
    for (const [verdict, count] of Object.entries(counts) as [VerdictKind, number][])
      total[verdict] = (total[verdict] ?? 0) + count;
  }
  return total;
}
