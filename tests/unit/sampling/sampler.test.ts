/** What a sample has become by the time it is a row. */
import { expect, it } from "vitest";
import { refusal, type Verifier } from "../../../src/core/verifier.js";
import { scriptedVerifier } from "../../support/scripted.js";
import { block, servedRun } from "../../support/served.js";

const verifier: Verifier = {
  ...scriptedVerifier,
  verify: async (_, proofs) =>
    proofs.map(({ proof }) =>
      proof.endsWith("right")
        ? { verdict: "proved", message: "", premises: [], ms: 1 }
        : refusal("failed", "no"),
    ),
};

it("trains on our statement, without the steps that compared the reply's with it", async () => {
  const run = await servedRun((statement, index) =>
    block(`${statement.replace(/ : (.*) := by/, " : ($1) := by")}\n  ${index === 0 ? "right" : "wrong"}`),
  );
  await run.launch({}, { verifier });
  const [row] = run.shard();
  expect(row).toMatchObject({ proof: "\n  right", target: block(`${row.statement}\n  right`) });
});
