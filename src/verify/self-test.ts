/** Whether a back end gives the right verdict on proofs whose verdict is known. */
import type { Verdict, Verifier } from "../core/verifier.js";
import { TEST_CASES, type TestProof } from "./self-test-cases.js";

export interface SelfTest {
  proofs: number;
  /** A line for each proof that got a wrong verdict. */
  mistakes: string[];
}

function mistakeIn(proof: TestProof, { verdict, message }: Verdict, axioms: readonly string[]): string[] {
  const isAllowed = proof.allowedBy !== undefined && axioms.includes(proof.allowedBy);
  const expected = isAllowed ? ["proved"] : proof.expected;
  if (expected.includes(verdict)) return [];
  const reason = message === "" ? "" : ` (${message.split("\n")[0]})`;
  return [`${proof.title}: expected ${expected[0]}, got ${verdict}${reason}`];
}

export async function selfTest(verifier: Verifier, axioms: readonly string[]): Promise<SelfTest> {
  const mistakes: string[] = [];
  // One request at a time, so that one worker starts and not several.
  for (const { header, statement, proofs } of TEST_CASES) {
    const bare = proofs.map(({ proof, lemmas }) => ({ proof, lemmas }));
    const verdicts = await verifier.verify({ header, statement }, bare);
    mistakes.push(...proofs.flatMap((proof, index) => mistakeIn(proof, verdicts[index]!, axioms)));
  }
  return { proofs: TEST_CASES.flatMap(({ proofs }) => proofs).length, mistakes };
}
