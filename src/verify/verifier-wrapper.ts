/** A verifier around another, which gets every request that a subclass does not answer itself. */
import type { Lemma, Proof, Theorem } from "../core/theorem.js";
import type { LeanIdentity, ProvedTheorem, StatementCheck, Verdict, Verifier } from "../core/verifier.js";

export abstract class VerifierWrapper implements Verifier {
  readonly lean: LeanIdentity;
  listErrors: Verifier["listErrors"];
  rewrite: Verifier["rewrite"];
  readFile: Verifier["readFile"];
  checkSnippets: Verifier["checkSnippets"];

  constructor(protected readonly inner: Verifier) {
    this.lean = inner.lean;
    this.listErrors = inner.listErrors?.bind(inner);
    this.checkSnippets = inner.checkSnippets?.bind(inner);
    this.rewrite = inner.rewrite?.bind(inner);
    this.readFile = inner.readFile?.bind(inner);
  }

  get concurrency(): number {
    return this.inner.concurrency;
  }

  abstract verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]>;

  checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return this.inner.checkStatement(theorem);
  }

  describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]> {
    return this.inner.describeLemmas(header, names);
  }

  extract(module: string, source: string): Promise<ProvedTheorem[]> {
    return this.inner.extract(module, source);
  }

  close(): Promise<void> {
    return this.inner.close();
  }
}
