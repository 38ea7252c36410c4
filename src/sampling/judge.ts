/** Verdicts for a stage: a fault of the verifier is thrown, and never held against a proof. */
import { RunError } from "../core/errors.js";
import type { Proof, Theorem } from "../core/theorem.js";
import { refusal, type Verdict, type Verifier } from "../core/verifier.js";
import { withoutOpenAnswers } from "../data/open-answers.js";

export class VerifierFault extends RunError {
  constructor(
    message: string,
    /** With `error` for each proof that it touched. */
    readonly verdicts: Verdict[],
  ) {
    super(message);
  }
}

/** For a statement that has elaborated. */
export async function judgeProofs(
  verifier: Verifier,
  statement: Theorem & { name: string },
  proofs: readonly Proof[],
): Promise<Verdict[]> {
  const given = withoutOpenAnswers(statement, await verifier.verify(statement, proofs));
  const verdicts = given.map((one) => (one.verdict === "bad-header" ? refusal("error", one.message) : one));
  const fault = verdicts.find(({ verdict }) => verdict === "error");
  if (fault)
    throw new VerifierFault(`the verifier keeps failing on ${statement.name}: ${fault.message}`, verdicts);
  return verdicts;
}
