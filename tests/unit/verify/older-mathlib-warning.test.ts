/** When the header for older Mathlib is recommended. The messages are those of Lean 4.33. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { refusal, type Verifier } from "../../../src/core/verifier.js";
import { OLDER_MATHLIB_HEADER, olderMathlibUse } from "../../../src/lean/older-mathlib.js";
import { watchForOlderMathlib } from "../../../src/verify/older-mathlib-warning.js";
import { scriptedRun, scriptedVerifier } from "../../support/scripted.js";

const MATHLIB = "import Mathlib\nopen Real Nat\n";
const OLD_SUM = "theorem t : ∑ i in Finset.range 3, i = 3 := by";
const unknown = (name: string) => `line 2: Unknown identifier \`${name}\``;

it.each([
  [OLD_SUM, "line 1: unexpected `in`; expected ','", "∑ x in s"],
  ["∏ i : Fin 3 in s, i", "line 1: unexpected token 'in'; expected ','", "∏ x in s"],
  ["∑ i ∈ s, i = 0 → ∀ k in s, k = 0", "line 1: unexpected token 'in'; expected ','", undefined],
  ["", unknown("div_le_div_iff"), "div_le_div_iff"],
  ["", unknown("div_le_iff'.mpr"), "div_le_iff'"],
  ["", unknown("pi_gt_314"), "Real.pi_gt_314"],
  ["", "line 2: Unknown constant `Nat.pos_pow_of_pos`", "Nat.pos_pow_of_pos"],
  ["", "line 2: Unknown constant `Complex.abs`", "Complex.abs"],
  ["", unknown("am_gm_of_three"), undefined],
  ["", unknown("abs_add_le"), undefined],
])("finds what the header restores in %j with %j", (text, message, use) => {
  expect(olderMathlibUse(MATHLIB, () => text, message)).toBe(use);
});

it("finds nothing without Mathlib, or under that header", () => {
  for (const header of ["import Std\n-- import Mathlib", readFileSync(OLDER_MATHLIB_HEADER, "utf8")])
    expect(olderMathlibUse(header, () => "", unknown("div_le_div_iff"))).toBeUndefined();
});

it.each([
  [4, 4, 0],
  [5, 100, 1],
  [5, 1000, 0],
])("with %i old names among %i proofs, warns %i times", async (old, total, count) => {
  const warnings: string[] = [];
  const verifier = watchForOlderMathlib(
    {
      ...scriptedVerifier,
      verify: async (_, all) => all.map(({ proof }) => refusal("failed", unknown(proof))),
    },
    (warning) => warnings.push(warning),
  );
  const proofs = Array.from({ length: total }, (_, index) => ({
    proof: index < old ? "le_div_iff" : "made_up",
  }));
  await verifier.verify({ header: MATHLIB, statement: "" }, proofs);
  expect(warnings).toHaveLength(count);
});

function runOnMathlib(isOld: (statement: string) => boolean) {
  const run = scriptedRun();
  const header = join(run.folder, "header.lean");
  writeFileSync(header, MATHLIB);
  const verifier: Verifier = {
    ...scriptedVerifier,
    checkStatement: async ({ statement }) =>
      isOld(statement)
        ? { verdict: "bad-statement", message: unknown("Complex.abs") }
        : { verdict: "ok", message: "" },
  };
  const events: string[] = [];
  const finished = run.launch({
    verifier,
    settings: { dataset: { files: [join(run.folder, "set.jsonl")], header } },
    onEvent: (event) => events.push("message" in event ? event.message : event.type),
  });
  return finished.then(() => events);
}

it("warns once in a run, before the first iteration, and gives the header's path", async () => {
  const events = await runOnMathlib((statement) => statement.includes("7 :="));
  const warnings = events.filter((event) => event.includes(OLDER_MATHLIB_HEADER));
  expect(warnings).toEqual([expect.stringMatching(/^5 of the \d+ statements .*`Complex.abs`/)]);
  expect(events.indexOf(warnings[0]!)).toBeLessThan(events.indexOf("iteration-started"));
});

it("names the header where no statement elaborates", async () => {
  await expect(runOnMathlib(() => true)).rejects.toThrow(OLDER_MATHLIB_HEADER);
});
