/** The search as a prover of one statement. */
import type { Proof, Theorem } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";
import type { SearchContext } from "./context.js";
import { leanTask } from "./lean-task.js";
import { frugal, type Outcome, search } from "./search.js";

export interface ProofSearch extends Omit<SearchContext<Proof>, "task"> {
  verifier: Verifier;
}

/** Ends at the first proof that the verifier accepts, or at the account's caps. A fault of the verifier is a `RunError`. */
export async function searchForProof(
  { verifier, ...context }: ProofSearch,
  theorem: Theorem,
): Promise<{ proof?: Proof } & Pick<Outcome<Proof>, "ending">> {
  const { best, ending } = await search(
    { ...context, task: leanTask(context.config, verifier, theorem) },
    frugal,
  );
  return { proof: best?.solution, ending };
}
