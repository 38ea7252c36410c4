/** Tries again where a back end answers `error`, which says nothing about the proof. */
import type { Lemma, Proof, Theorem } from "../theorem.js";
import type { LeanIdentity, ProvedTheorem, StatementCheck, Verdict, Verifier } from "./verifier.js";

const RETRIES = 2;

export class RetryingVerifier implements Verifier {
  readonly lean: LeanIdentity;

  constructor(private readonly inner: Verifier) {
    this.lean = inner.lean;
  }

  get concurrency(): number {
    return this.inner.concurrency;
  }

  async verify(theorem: Theorem, proofs: readonly Proof[], retries = RETRIES): Promise<Verdict[]> {
    const verdicts = await this.inner.verify(theorem, proofs);
    const faulted = proofs.filter((_, index) => verdicts[index]!.verdict === "error");
    if (faulted.length === 0 || retries === 0) return verdicts;
    const again = await this.verify(theorem, faulted, retries - 1);
    return verdicts.map((verdict) => (verdict.verdict === "error" ? again.shift()! : verdict));
  }

  async checkStatement(theorem: Theorem, retries = RETRIES): Promise<StatementCheck> {
    const check = await this.inner.checkStatement(theorem);
    return check.verdict === "error" && retries > 0 ? this.checkStatement(theorem, retries - 1) : check;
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
