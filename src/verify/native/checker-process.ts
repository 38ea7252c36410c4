/** One native checker, in the protocol of lean-project/StpChecker/Protocol.lean. */
import { randomUUID } from "node:crypto";
import type { Lemma, Proof } from "../../core/theorem.js";
import type {
  LeanError,
  Position,
  ProvedTheorem,
  Rewrite,
  SnippetCheck,
  StatementCheck,
} from "../../core/verifier.js";
import { LeanProcess, type LocalWorkers, ProcessEnded } from "../lean-process.js";
import type { WorkerLibraries } from "./imports.js";

export interface CheckerSettings extends WorkerLibraries {
  axioms: string[];
  timeoutMs: number;
  memoryBytes: number;
  messages: boolean;
  stepwise: boolean;
  syntaxCheck: boolean;
}

export type CheckerRequest =
  | { verify: { header: string; statement: string; proofs: Required<Proof>[] } }
  | { checkStatement: { header: string; statement: string } }
  | { listErrors: { header: string; statement: string; proof: Required<Proof> } }
  | { describeLemmas: { header: string; names: readonly string[] } }
  | { extract: { header: string; module: string; source: string } }
  | { checkSnippets: { header: string; snippets: { text: string; timeoutMs: number; allErrors: boolean }[] } }
  | { readFile: { imports: string; text: string; proved: number[] } }
  | { findHoles: { header: string; text: string; proofs: { start: Position; end: Position }[] } }
  | { rewrite: { header: string; statement: string; count: number; seed: number } };

export interface CheckerReply extends Pick<StatementCheck, "typeKey" | "negatedKey" | "canonicalKey"> {
  verdict: "ok" | "failed" | "sorry" | "forbidden" | "timeout" | "memory" | "error";
  message: string;
  premises: string[];
  helperKeys?: string[];
  /** The proof stands only if plain `lean` accepts it too. */
  needsPlainLean?: boolean;
  errors?: LeanError[];
  /** A `HoleReading` of lean-project/StpChecker/Holes.lean. */
  holes?: unknown;
  lines?: number[];
  meanings?: (string | null)[];
  messages?: SnippetCheck["messages"];
  sorries?: SnippetCheck["sorries"];
  lemmas: Lemma[];
  theorems: ProvedTheorem[];
  variants: Rewrite[];
  ms: number;
  last: boolean;
}

/** The checker's own `faultStatus`, and a shell's statuses for a program that it cannot start. */
const FAULT_STATUSES = [70, 126, 127];

export class CheckerProcess extends LeanProcess {
  readonly hasCompiledTactics: boolean;
  /** Whether no proof has run in it yet. */
  isFresh = true;
  private readonly replyTag: string;

  constructor(executable: string, settings: CheckerSettings, local: LocalWorkers) {
    const replyTag = randomUUID();
    super([executable, JSON.stringify({ ...settings, replyTag })], local);
    this.replyTag = replyTag;
    this.hasCompiledTactics = settings.compiledTactics.length > 0;
  }

  request(request: CheckerRequest): void {
    this.send(`${JSON.stringify(request)}\n`);
  }

  /** The next reply. If the process ends first, a last reply that says whose fault that was. */
  async reply(timeoutMs: number): Promise<CheckerReply> {
    const start = performance.now();
    try {
      const reply = await this.receive(timeoutMs, (line) =>
        line.startsWith(this.replyTag)
          ? (JSON.parse(line.slice(this.replyTag.length)) as CheckerReply)
          : undefined,
      );
      if (reply.last) await this.stop();
      return reply;
    } catch (error) {
      if (!(error instanceof ProcessEnded)) throw error;
      const ended = {
        ...error.refusal(FAULT_STATUSES.includes(error.status)),
        ms: performance.now() - start,
      };
      return { ...ended, premises: [], lemmas: [], theorems: [], variants: [], last: true };
    }
  }
}
