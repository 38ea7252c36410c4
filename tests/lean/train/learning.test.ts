/** Training on the policy's own verified proofs, on real Lean. */
import { expect, it } from "vitest";
import {
  draw,
  FIRST_CHECKPOINT,
  loadPolicy,
  proofRow,
  STARTER,
  STARTER_HEADER,
  train,
} from "../../support/builtin.js";
import { openTestVerifier } from "../../support/lean.js";

const SAMPLES = 12;

it("raises the pass rate on statements that it never saw", async () => {
  const verifier = await openTestVerifier();

  /** The correct samples of each statement. */
  async function attempt(checkpoint: string, statements: readonly string[]): Promise<string[][]> {
    const policy = await loadPolicy(checkpoint);
    const attempts = statements.map(async (statement, index) => {
      const theorem = { header: STARTER_HEADER, statement };
      const samples = (await policy.prove(theorem, draw(SAMPLES, index))).map(({ proof }) => proof);
      const distinct = [...new Set(samples)];
      const verdicts = await verifier.verify(
        theorem,
        distinct.map((proof) => ({ proof })),
      );
      return samples.filter((proof) => verdicts[distinct.indexOf(proof)]!.verdict === "proved");
    });
    return Promise.all(attempts);
  }

  const lists = STARTER.filter(({ topic }) => topic === "lists").map(({ statement }) => statement);
  const seen = lists.filter((_, index) => index % 2 === 0);
  const unseen = lists.filter((_, index) => index % 2 === 1);
  const rows = (await attempt(FIRST_CHECKPOINT, seen)).flatMap((proofs, index) =>
    proofs.map((proof) => proofRow(seen[index]!, proof, 1 / proofs.length, STARTER_HEADER)),
  );
  const before = (await attempt(FIRST_CHECKPOINT, unseen)).flat().length;
  const after = (await attempt(await train(rows, FIRST_CHECKPOINT), unseen)).flat().length;
  expect(before).toBeGreaterThan(0);
  expect(after).toBeGreaterThan(1.2 * before);
});
