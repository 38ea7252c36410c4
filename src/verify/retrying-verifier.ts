/** Tries again where a back end answers `error`, which says nothing about the proof. */
import type { Proof, Theorem } from "../core/theorem.js";
import type { StatementCheck, Verdict, Verifier } from "../core/verifier.js";
import { VerifierWrapper } from "./verifier-wrapper.js";

const RETRIES = 2;

async function retried<T extends StatementCheck>(ask: () => Promise<T>, retries = RETRIES): Promise<T> {
  const answer = await ask();
  return answer.verdict === "error" && retries > 0 ? retried(ask, retries - 1) : answer;
}

async function eachRetried<Item, Answer extends Pick<Verdict, "verdict">>(
  items: readonly Item[],
  ask: (items: readonly Item[]) => Promise<Answer[]>,
  retries = RETRIES,
): Promise<Answer[]> {
  const answers = await ask(items);
  const faulted = items.filter((_, index) => answers[index]!.verdict === "error");
  if (faulted.length === 0 || retries === 0) return answers;
  const again = await eachRetried(faulted, ask, retries - 1);
  return answers.map((answer) => (answer.verdict === "error" ? again.shift()! : answer));
}

export class RetryingVerifier extends VerifierWrapper {
  constructor(inner: Verifier) {
    super(inner);
    const { rewrite, readFile, checkSnippets } = this;
    this.checkSnippets =
      checkSnippets &&
      ((imports, snippets, signal) => eachRetried(snippets, (some) => checkSnippets(imports, some, signal)));
    this.readFile = readFile && ((text, lines) => retried(() => readFile(text, lines)));
    this.rewrite = rewrite && ((theorem, options) => retried(() => rewrite(theorem, options)));
  }

  verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]> {
    return eachRetried(proofs, (some) => this.inner.verify(theorem, some, signal));
  }

  override checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return retried(() => this.inner.checkStatement(theorem));
  }
}
