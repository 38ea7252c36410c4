/** Counterexamples over the rationals and the reals. `tests/mathlib` has Lean check them. */
import { expect, it } from "vitest";
import { counterexample } from "../../../../src/selfplay/additions/refute/counterexample.js";
import { FALSE_OVER_REALS, TRUE_OVER_REALS } from "../../../support/real-statements.js";

const disproofOf = (signature: string) => counterexample(`theorem t ${signature} := by`);

it.each(FALSE_OVER_REALS)("refutes %s", (signature) => {
  expect(disproofOf(signature)).toContain("absurd");
});

it.each(TRUE_OVER_REALS)("finds nothing against %s", (signature) => {
  expect(disproofOf(signature)).toBeUndefined();
});

it("solves equations exactly, and gives the arguments in the statement's order", () => {
  expect(disproofOf("(x : ℝ) (h : 0 < x) : ∀ y : ℝ, x + y = 1 ∧ x - 2 * y = 0.5 → x < y")).toBe(
    "\n  exact fun claim => absurd (@claim (5 / 6) (by norm_num) (1 / 6) (by norm_num)) (by norm_num)",
  );
});

it.each([
  "(x : ℝ) : Real.sqrt x < 0",
  "(f : ℝ → ℝ) : f 0 = 1",
  "(x y : ℝ) : x ^ y < 0",
  "(x : ℝ) (h : ∀ y : ℝ, y < x) : x = 1",
  "(x : ℝ) : x ^ 10 ^ 10 ^ 10 < 0",
  "(x : ℝ) : |x < 0",
])("gives up on %s", (signature) => {
  expect(disproofOf(signature)).toBeUndefined();
});
