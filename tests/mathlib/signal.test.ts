/** Counterexamples and shortening, on Mathlib. */
import { expect, it } from "vitest";
import { negationOf } from "../../src/lean/signature.js";
import { shortenProofs } from "../../src/sampling/shorten.js";
import { counterexample } from "../../src/selfplay/additions/refute/counterexample.js";
import { verdictsOf } from "../support/lean.js";
import { FALSE_OVER_REALS } from "../support/real-statements.js";
import { scriptedPolicy } from "../support/scripted.js";
import { MATHLIB_HEADER, openMathlibVerifier } from "./support.js";

it("has its counterexamples over the reals accepted", async () => {
  const verifier = await openMathlibVerifier();
  for (const signature of FALSE_OVER_REALS) {
    const statement = `theorem t ${signature} := by`;
    const verdicts = await verdictsOf(
      verifier,
      MATHLIB_HEADER,
      negationOf(statement)!,
      counterexample(statement)!,
    );
    expect.soft(verdicts, signature).toEqual(["proved"]);
  }
});

it("leaves `nlinarith` the one square that it needs", async () => {
  const verifier = await openMathlibVerifier();
  const statement = "theorem t (a b : ℝ) (ha : 0 < a) (hb : 0 < b) : 6 * a * b ≤ a ^ 2 + 9 * b ^ 2 := by";
  const theorem = { name: "t", header: MATHLIB_HEADER, statement };
  const proof = {
    proof:
      "\n  have h : 0 < a * b := by positivity" +
      "\n  nlinarith [sq_nonneg (a + b), sq_nonneg (a - 3 * b), mul_pos ha hb,\n    sq_nonneg (a - 1), h]",
  };
  const [verdict] = await verifier.verify(theorem, [proof]);
  const context = { policy: scriptedPolicy, verifier, signal: new AbortController().signal };
  expect(await shortenProofs(context, theorem, [{ proof, verdict: verdict! }])).toMatchObject([
    { proof: { proof: "\n  nlinarith [sq_nonneg (a - 3 * b)]" }, verdict: { verdict: "proved" } },
  ]);
});
