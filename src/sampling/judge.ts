/** Verdicts for a stage: a fault of the verifier is thrown, and never held against a statement or a proof. */
import { excerpt, RunError } from "../core/errors.js";
import type { Proof, Theorem } from "../core/theorem.js";
import { refusal, type StatementCheck, type Verdict, type Verifier } from "../core/verifier.js";
import { withoutOpenAnswers } from "../data/open-answers.js";
import { checkAsRead } from "../data/own-file.js";
import type { SetAsideTally } from "../verify/set-aside-causes.js";
import type { Sampling } from "./context.js";

export class VerifierFault extends RunError {
  constructor(
    message: string,
    /** With `error` for each proof that it touched. */
    readonly verdicts: Verdict[],
  ) {
    super(message);
  }
}

/** Lean's word on a statement. */
export async function judgeStatement(verifier: Verifier, theorem: Theorem): Promise<StatementCheck> {
  const check = await checkAsRead(verifier, theorem);
  if (check.verdict === "error")
    throw new RunError(`the verifier keeps failing on ${excerpt(theorem.statement)}: ${check.message}`);
  return check;
}

export function reportCauses({ emit }: Sampling, tally: SetAsideTally): void {
  const causes = tally.causes();
  if (causes.length > 0) emit({ type: "set-aside-summary", causes });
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

/** For a proof of our own making. */
export async function isProof(
  verifier: Verifier,
  header: string,
  statement: string,
  proof: string,
): Promise<boolean> {
  const [judged] = await judgeProofs(verifier, { header, statement, name: "a conjecture" }, [{ proof }]);
  return judged!.verdict === "proved";
}
