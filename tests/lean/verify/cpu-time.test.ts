/** The time limit is the proof's own CPU time, so that neither load nor a worker's history changes a verdict. */
import { expect, it } from "vitest";
import { resolveConfig, resolveForSampling } from "../../../src/selfplay/settings.js";
import { check, openTestVerifier, verdictsOf } from "../../support/lean.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

const HEADER = `import Lean
import Std.Internal.UV.System
def usedMs : IO Nat := do
  let usage ← Std.Internal.UV.System.getrusage
  return (usage.userTime + usage.systemTime).toNat
def work (ms : Nat) : IO Unit := do
  let start ← usedMs
  while (← usedMs) < start + ms do pure ()
elab "work" ms:num : tactic => work ms.getNat
elab "work_elsewhere" ms:num : tactic => do discard <| IO.wait (← IO.asTask (work ms.getNat) .dedicated)`;

it("charges a proof for the steps that it shares with an earlier one", async () => {
  const slow = "\n  work 600";
  const proofs = [slow + GOOD, `${slow}\n  ac_rfl`, slow + slow + GOOD];
  const answers = await check(await openTestVerifier({ timeout: 1 }), HEADER, TRUE_CLAIM, ...proofs);
  expect(answers.map(({ verdict }) => verdict)).toEqual(["proved", "proved", "timeout"]);
  expect(answers[1]!.ms).toBeGreaterThan(500);
});

it("charges neither the time without a core nor the work of other threads", async () => {
  const proofs = [`\n  sleep 1000${GOOD}`, `\n  work_elsewhere 1000${GOOD}`];
  const verifier = await openTestVerifier({ timeout: 0.5 });
  expect(await verdictsOf(verifier, HEADER, TRUE_CLAIM, ...proofs)).toEqual(["proved", "proved"]);
});

it("does not charge the first `exact?` for its index", async () => {
  const verifier = await openTestVerifier({ timeout: 2 });
  expect(await verdictsOf(verifier, "import Lean", TRUE_CLAIM, " exact?")).toEqual(["proved"]);
});

it("ends by the wall clock a proof that only sleeps", async () => {
  const verifier = await openTestVerifier({ timeout: 0.2 });
  expect(await verdictsOf(verifier, "", TRUE_CLAIM, " sleep 600000", GOOD)).toEqual(["timeout", "proved"]);
});

it("gives only the built-in policy's samples a shorter limit, unless one is set", () => {
  const set = (key: string, value: unknown) => ({ key, value, origin: "test" });
  const limits = [
    resolveConfig([]),
    resolveForSampling([]),
    resolveForSampling([set("policy.kind", "openai")]),
    resolveForSampling([set("verify.timeout", 60)]),
    resolveForSampling([set("verify.timeout", 3), set("verify.timeout", undefined)]),
  ];
  expect(limits.map(({ verify }) => verify.timeout)).toEqual([60, 10, 60, 60, 10]);
});
