/** Tries again where a back end answers `error`, which says nothing about the proof. */
import type { Lemma, Proof, Theorem } from "../core/theorem.js";
import type { LeanIdentity, ProvedTheorem, StatementCheck, Verdict, Verifier } from "../core/verifier.js";

const RETRIES = 2;

async function retried<T extends StatementCheck>(ask: () => Promise<T>, retries = RETRIES): Promise<T> {
  const answer = await ask();
  return answer.verdict === "error" && retries > 0 ? retried(ask, retries - 1) : answer;
}

export class RetryingVerifier implements Verifier {
  readonly lean: LeanIdentity;
  readonly rewrite: Verifier["rewrite"];

  constructor(private readonly inner: Verifier) {
    this.lean = inner.lean;
    const rewrite = inner.rewrite?.bind(inner);
    this.rewrite = rewrite && ((theorem, options) => retried(() => rewrite(theorem, options)));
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

  checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return retried(() => this.inner.checkStatement(theorem));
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
