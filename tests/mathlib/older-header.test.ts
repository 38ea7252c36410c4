/** The older-Mathlib header on a real Mathlib, whole or in part. */
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { check } from "../support/lean.js";
import { MATHLIB_HEADER, openMathlibVerifier } from "./support.js";

const OLDER = readFileSync(packagePath("examples", "older-mathlib.header.lean"), "utf8");

/** Terms wherever the order of the arguments matters, since a tactic would forgive a wrong one. */
const OLD_TEXT = [
  ["(n : ℕ) : ∑ i in Finset.range n, (2 : ℝ) = 2 * n", "simp [mul_comm]"],
  ["(s : Finset ℕ) : ∏ i : ℕ in s, (i : ℝ) + 1 = (∏ i ∈ s, (i : ℝ)) + 1", "rfl"],
  ["(a b : ℝ) (ha : 0 < a) (h : a ≤ b) : 1 / b ≤ 1 / a", "rw [div_le_div_iff (by linarith) ha]; linarith"],
  ["(a b c : ℝ) (hb : 0 < b) (h : a ≤ b * c) : a * b⁻¹ ≤ c", "exact (mul_inv_le_iff hb).2 h"],
  ["(a b : ℝ) (h : a ≤ b) : a / 2 ≤ b / 2", "exact div_le_div_of_le zero_le_two h"],
  ["(a b : ℝ) : a / 2 + b / 2 = (a + b) / 2", "exact div_add_div_same a b 2"],
  ["(a : ℝ) (h₀ : 0 < a) (h₁ : a < 1) : 1 < a⁻¹", "exact one_lt_inv h₀ h₁"],
  ["(a : ℝ) (h₀ : 0 ≤ a) (h₁ : a ≤ 1) : a ^ 5 ≤ 1", "exact pow_le_one 5 h₀ h₁"],
  ["(a b : ℝ) (h₀ : 0 ≤ a) (h : a ≤ b) : a ^ 3 ≤ b ^ 3", "exact pow_le_pow_of_le_left h₀ h 3"],
  ["(a b : ℕ) (h : a ≤ b) : a ^ 3 ≤ b ^ 3", "exact pow_le_pow_of_le_left h 3"],
  ["(a : ℝ) (h : a ^ 2 = 0) : a = 0", "exact pow_eq_zero h"],
  ["(a b : ℝ) : |a + b| ≤ |a| + |b|", "exact abs_add a b"],
  ["(a b : ℝ) (h : a < b) : ¬b ≤ a", "exact h.not_le"],
  ["(a b c : ℝ) (h₁ : a ≥ b) (h₂ : b > c) : a > c", "exact gt_of_ge_of_gt h₁ h₂"],
  ["(n : ℕ) (h : Odd n) : ¬Even n", "exact Nat.odd_iff_not_even.mp h"],
  ["(k m n : ℕ) (hm : k ∣ m) (hn : k ∣ n) : k ∣ m - n", "exact Nat.dvd_sub' hm hn"],
  ["(a b : ℤ) : a % b + b * (a / b) = a", "exact Int.emod_add_ediv a b"],
  ["(a b : ℕ) : Finset.Ico a b.succ = Finset.Icc a b", "rw [Nat.Ico_succ_right]"],
  ["(a : ℝ) (h : 0 < a) : 2 ≤ a + 1 / a", "field_simp; rw [le_div_iff₀ h]; nlinarith [sq_nonneg (a - 1)]"],
  ["(a : ℝ) (h : 0 < a) : 0 ≤ a", "ring_nf; ring_nf; exact h.le"],
];

it("accepts old text that the usual header refuses", async () => {
  const verifier = await openMathlibVerifier();
  for (const [claim, proof] of OLD_TEXT) {
    const attempt = [`theorem goal ${claim} := by`, ` ${proof}`] as const;
    const [older] = await check(verifier, OLDER, ...attempt);
    expect(older!.verdict, `${proof}\n${older!.message}`).toBe("proved");
    const [usual] = await check(verifier, MATHLIB_HEADER, ...attempt);
    expect(usual!.verdict, proof).toMatch(/^(failed|bad-statement)$/);
  }
});

it("leaves the names that `open Nat` already gives unambiguous", async () => {
  const verifier = await openMathlibVerifier();
  const statement = "theorem goal (a : ℕ) (h : 1 < a) : 1 < a ^ 2 := by";
  const [answer] = await check(verifier, OLDER, statement, " apply one_lt_pow <;> omega");
  expect(answer!.verdict, answer!.message).toBe("proved");
});

it("falls back on today's `field_simp` where the old one changes nothing", async () => {
  const verifier = await openMathlibVerifier();
  const statement = "theorem goal (a b : ℝ) (ha : 0 < a) (h : b ≤ a) : b / a ≤ 1 := by";
  const [answer] = await check(verifier, OLDER, statement, " field_simp; exact h");
  expect(answer!.verdict, answer!.message).toBe("proved");
});

it("declares every alias whose target the library has", async () => {
  const verifier = await openMathlibVerifier();
  const rows = /let renamed := "\n([^"]*)"/
    .exec(OLDER)![1]!
    .split("\n")
    .map((line) => {
      const [old = "", target = `${old}₀`] = line.replace("!", "").split(" ");
      return { old, targets: [old.replace(/[^.]+$/, target), target] };
    });
  const names = [...new Set(rows.flatMap(({ old, targets }) => [old, ...targets]))];
  const known = new Set((await verifier.describeLemmas(OLDER, names)).map(({ name }) => name));
  const possible = rows.filter(({ targets }) => targets.some((target) => known.has(target)));
  expect(possible.length).toBeGreaterThan(150);
  // These two would compete with lemmas of `Nat`.
  expect(possible.map(({ old }) => old).filter((old) => !known.has(old))).toEqual([
    "div_le_div_left",
    "one_lt_pow",
  ]);
});

it("gives an alias as a premise under the name that the proof used", async () => {
  const verifier = await openMathlibVerifier();
  const statement = "theorem goal (a b : ℝ) : |a + b| ≤ |a| + |b| := by";
  const [answer] = await check(verifier, OLDER, statement, " exact abs_add a b");
  expect(answer!.premises).toContain("abs_add");
  const [lemma] = await verifier.describeLemmas(OLDER, ["abs_add"]);
  expect(lemma!.statement).toMatch(/\|a \+ b\| ≤ \|a\| \+ \|b\|$/);
});
