/** The proofs that `stp doctor` tries. tests/e2e/cli/doctor.system.test.ts runs them on the native checker. */
import { expect, it } from "vitest";
import { refusal, type Verdict, type Verifier } from "../../../src/core/verifier.js";
import { selfTest } from "../../../src/verify/self-test.js";
import { openTestVerifier, REPL } from "../../support/lean.js";
import { scriptedVerifier } from "../../support/scripted.js";

function always(verdict: Verdict): Verifier {
  return { ...scriptedVerifier, verify: async (_, proofs) => proofs.map(() => verdict) };
}

it("passes a REPL, with no axiom allowed", async () => {
  const verifier = await openTestVerifier({ kind: "repl", repl: REPL, axioms: [], timeout: 60 });
  expect(await selfTest(verifier, [])).toEqual({ proofs: 17, mistakes: [] });
});

it("names each wrong proof that is accepted, unless verify.axioms allows it", async () => {
  const lenient = always({ verdict: "proved", message: "", premises: [], ms: 1 });
  const strict = await selfTest(lenient, []);
  const allowing = await selfTest(lenient, ["Lean.ofReduceBool"]);
  expect(allowing.mistakes).toContain("`sorry`: expected sorry, got proved");
  expect(strict.mistakes.filter((line) => !allowing.mistakes.includes(line))).toEqual([
    "`native_decide`: expected forbidden, got proved",
  ]);
});

it.each([
  ["line 2: no\n⊢ goal", " (line 2: no)"],
  ["", ""],
])("names a right proof that is refused with the message %j", async (message, shown) => {
  const { mistakes } = await selfTest(always(refusal("failed", message)), []);
  expect(mistakes).toContain(`Unicode: expected proved, got failed${shown}`);
});
