/** A verifier whose Lean is on other machines. An answer counts only if it fits its request and the run's terms. */
import type { z } from "zod";
import { digestOf } from "../../core/digest.js";
import { RunError } from "../../core/errors.js";
import type { Lemma, Proof, Theorem } from "../../core/theorem.js";
import {
  type FileReading,
  type LeanError,
  type LeanIdentity,
  type ProvedTheorem,
  refusal,
  type RewriteOptions,
  type Rewriting,
  type Snippet,
  type SnippetCheck,
  type StatementCheck,
  uncheckedSnippet,
  type Verdict,
  type Verifier,
} from "../../core/verifier.js";
import type { Dispatcher } from "./dispatcher.js";
import { ANSWERS, replySchema, type Request, sealOf } from "./protocol.js";

/** A fault says nothing about the proofs. */
type Result<T> = { answer: T } | { fault: string };

/** For the requests that have no `error` verdict, which the caller would try again. */
const TRIES = 3;

export class QueueVerifier implements Verifier {
  readonly lean: LeanIdentity;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly plannedWorkers: number,
    /** Throws for a header that no worker should be given. */
    private readonly admit: (header: string) => Promise<unknown> = () => Promise.resolve(),
  ) {
    const { identity } = dispatcher.terms;
    this.lean = { version: identity.version, fingerprint: digestOf("queue", identity), givesTypes: true };
  }

  /** A stage reads this once, so it leaves room for the workers that have yet to join. */
  get concurrency(): number {
    return Math.max(this.dispatcher.capacity, this.plannedWorkers);
  }

  async verify({ header, statement }: Theorem, samples: readonly Proof[]): Promise<Verdict[]> {
    if (samples.length === 0) return [];
    const proofs = samples.map(({ proof, lemmas }) => ({ proof, lemmas }));
    const request: Request = { kind: "verify", theorem: { header, statement }, proofs };
    const result = await this.ask(header, request, ANSWERS.verify.length(proofs.length));
    return "answer" in result ? result.answer : proofs.map(() => refusal("error", result.fault));
  }

  async checkStatement({ header, statement }: Theorem): Promise<StatementCheck> {
    const request: Request = { kind: "checkStatement", theorem: { header, statement } };
    const result = await this.ask(header, request, ANSWERS.checkStatement);
    return "answer" in result ? result.answer : { verdict: "error", message: result.fault };
  }

  async listErrors({ header, statement }: Theorem, { proof, lemmas }: Proof): Promise<LeanError[]> {
    const request: Request = { kind: "listErrors", theorem: { header, statement }, proof: { proof, lemmas } };
    const result = await this.askAgain(header, request, ANSWERS.listErrors);
    return "answer" in result ? result.answer : [];
  }

  describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]> {
    return this.insist(header, { kind: "describeLemmas", header, names }, ANSWERS.describeLemmas);
  }

  extract(module: string, source: string): Promise<ProvedTheorem[]> {
    return this.insist(`import ${module}`, { kind: "extract", module, source }, ANSWERS.extract);
  }

  async rewrite({ header, statement }: Theorem, { count, seed }: RewriteOptions): Promise<Rewriting> {
    const request: Request = { kind: "rewrite", theorem: { header, statement }, count, seed };
    const result = await this.ask(header, request, ANSWERS.rewrite);
    return "answer" in result ? result.answer : { verdict: "error", message: result.fault, variants: [] };
  }

  async checkSnippets(imports: string, snippets: readonly Snippet[]): Promise<SnippetCheck[]> {
    const request: Request = { kind: "checkSnippets", imports, snippets };
    const result = await this.ask(imports, request, ANSWERS.checkSnippets.length(snippets.length));
    return "answer" in result ? result.answer : snippets.map(() => uncheckedSnippet("error", result.fault));
  }

  async readFile(text: string, provedLines: readonly number[]): Promise<FileReading> {
    const result = await this.ask(text, { kind: "readFile", text, provedLines }, ANSWERS.readFile);
    return "answer" in result ? result.answer : { verdict: "error", message: result.fault, theorems: [] };
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  private async ask<T>(header: string, request: Request, shape: z.ZodType<T>): Promise<Result<T>> {
    await this.admit(header);
    const outcome = await this.dispatcher.submit(request);
    if ("failure" in outcome) return { fault: `no worker finished the job: ${outcome.failure}` };
    const reply = replySchema.safeParse(outcome.reply).data;
    if (reply?.seal !== sealOf(this.dispatcher.terms, request))
      return { fault: "a worker's reply is not for this request, toolchain, library and limits" };
    const answer = shape.safeParse(reply.answer);
    if (answer.success) return { answer: answer.data };
    return { fault: `a worker's reply is malformed: ${answer.error.issues[0]!.message}` };
  }

  private async askAgain<T>(header: string, request: Request, shape: z.ZodType<T>): Promise<Result<T>> {
    for (let tries = 1; ; tries++) {
      const result = await this.ask(header, request, shape);
      if ("answer" in result || tries === TRIES) return result;
    }
  }

  private async insist<T>(header: string, request: Request, shape: z.ZodType<T>): Promise<T> {
    const result = await this.askAgain(header, request, shape);
    if ("fault" in result) throw new RunError(result.fault);
    return result.answer;
  }
}
