/** Tries again where a back end answers `error`, which says nothing about the proof. */
import type { Proof, Theorem } from "../core/theorem.js";
import type { StatementCheck, Verdict, Verifier } from "../core/verifier.js";
import { VerifierWrapper } from "./verifier-wrapper.js";

const RETRIES = 2;

async function retried<T extends StatementCheck>(ask: () => Promise<T>, retries = RETRIES): Promise<T> {
  const answer = await ask();
  return answer.verdict === "error" && retries > 0 ? retried(ask, retries - 1) : answer;
}

export class RetryingVerifier extends VerifierWrapper {
  constructor(inner: Verifier) {
    super(inner);
    const { rewrite, readFile } = this;
    this.readFile = readFile && ((text, lines) => retried(() => readFile(text, lines)));
    this.rewrite = rewrite && ((theorem, options) => retried(() => rewrite(theorem, options)));
  }

  async verify(theorem: Theorem, proofs: readonly Proof[], retries = RETRIES): Promise<Verdict[]> {
    const verdicts = await this.inner.verify(theorem, proofs);
    const faulted = proofs.filter((_, index) => verdicts[index]!.verdict === "error");
    if (faulted.length === 0 || retries === 0) return verdicts;
    const again = await this.verify(theorem, faulted, retries - 1);
    return verdicts.map((verdict) => (verdict.verdict === "error" ? again.shift()! : verdict));
  }

  override checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return retried(() => this.inner.checkStatement(theorem));
  }
}
