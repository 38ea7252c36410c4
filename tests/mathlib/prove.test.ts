/** `stp prove` on Mathlib. Plain `lean` has the last word. */
import { join } from "node:path";
import { expect, it } from "vitest";
import { configWith } from "../support/config.js";
import { stp, temporaryFile, temporaryFolder } from "../support/files.js";
import { fillWith, leanSays } from "../support/prove.js";
import { openMathlibVerifier, PROJECT } from "./support.js";

const FILE = `import Mathlib

namespace Demo
variable {G : Type*} [CommGroup G]

lemma swap (a b : G) : a * b * a⁻¹ = b := by
  sorry

theorem squares (x y : ℝ) : 2 * x * y ≤ x ^ 2 + y ^ 2 := by
  have key : 0 ≤ (x - y) ^ 2 := sorry
  sorry

theorem half : (1 : ℝ) / 2 < 1 := sorry

theorem cast (n : ℕ) (h : 0 < n) : (0 : ℝ) < n := by
  set m := (n : ℝ) with hm
  sorry

open Finset in
theorem gauss (n : ℕ) : 2 * ∑ i ∈ range (n + 1), i = n * (n + 1) := by
  induction n with
  | zero => sorry
  | succ k ih => sorry

theorem chosen (p : ℕ → Prop) : ∃ f : ℕ → ℕ, ∀ n, f n ≤ 1 := by
  classical
  refine ⟨fun n => if p n then 1 else 0, fun n => ?_⟩
  beta_reduce
  sorry

end Demo
`;

it("fills every hole of a file", async () => {
  const config = configWith({ lean: { project: PROJECT } });
  const samples = [
    ...["simp", "positivity", "norm_num", "nlinarith [key]", "split_ifs <;> omega"],
    ...["rw [hm]\nexact_mod_cast h", "rw [sum_range_succ, mul_add, ih]\nring"],
  ];
  const { text, reasons, closed } = await fillWith(
    { config, verifier: await openMathlibVerifier() },
    FILE,
    samples,
  );
  expect(reasons).toEqual([]);
  expect(closed).toHaveLength(8);
  expect(await leanSays(temporaryFile("Done.lean", text), PROJECT)).not.toMatch(/error|sorry/);
});

it("fills some with the built-in policy", async () => {
  const folder = temporaryFolder({ "Demo.lean": FILE });
  const settings = ["--workers", "1", "--samples", "8", "--set", `lean.project=${JSON.stringify(PROJECT)}`];
  const { stderr } = await stp(folder, ["prove", "Demo.lean", "--out", "Done.lean", ...settings]);
  expect(stderr).toMatch(/^Closed [1-8] of 8 holes\.$/m);
  expect(await leanSays(join(folder, "Done.lean"), PROJECT)).not.toMatch(/error/);
});
