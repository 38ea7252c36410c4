/** Reading and evaluating statements. */
import { describe, expect, it } from "vitest";
import { seemsTrue } from "../../../../src/policy/builtin/conjecturer/draft.js";
import { joinSteps, splitSteps } from "../../../../src/policy/builtin/prover/proof-text.js";
import { witnessCandidates } from "../../../../src/policy/builtin/prover/terms.js";
import { readGoal } from "../../../../src/policy/builtin/syntax/goal.js";
import { STARTER_PROOFS, theorem } from "../../../support/builtin.js";

describe("reading a goal", () => {
  it("finds variables and hypotheses on both sides of the colon", () => {
    const goal = readGoal(
      `/-- A theorem: -/ ${theorem("{a b : ℤ} (f : ℕ → ℕ) (h : a < b) : ∀ n ≥ 2, ¬ ∃ k, f k = n")}`,
    );
    expect(goal.variables.map(({ name, sort }) => `${name} ${sort}`)).toEqual([
      "a int",
      "b int",
      "f function",
      "n nat",
      "k nat",
    ]);
    expect(goal.hypotheses.map(({ type }) => type.text)).toEqual(["a < b", "n ≥ 2", "f k = n"]);
    expect(goal.introduction).toBe("n hyp1 ⟨k, hyp2⟩");
  });

  it("keeps the binders of a statement whose conclusion it cannot read", () => {
    const goal = readGoal(theorem("(n : ℕ) : ∑ i ∈ Finset.range n, |i| = 0"));
    expect(goal.conclusion.operator).toBe("opaque");
    expect(goal.variables.map(({ name }) => name)).toEqual(["n"]);
  });
});

describe("testing on small values", () => {
  it.each([
    [": 3 - 5 = 0", true],
    [": (3 : Int) - 5 = 0", false],
    [": -7 / 2 = -4 ∧ -7 % 2 = 1", true],
    [": 7 / 0 = 0 ∧ 7 % 0 = 7", true],
    [": 2 ^ 3 ^ 2 = 512", true],
    [": 3 - 5 ≡ 5 [ZMOD 7]", true],
    ["(n : Nat) (h : 5 ≤ n) : n ^ 2 < 2 ^ n", true],
    ["(n : Nat) (h : 4 ≤ n) : n ^ 2 < 2 ^ n", false],
    ["(n : Nat) (h : n < 0) : n = 1", undefined],
    ["(n : Nat) : mystery n = 1", undefined],
    [": 9 ^ 9 ^ 9 > 0", undefined],
  ])("judges %s as %s", (signature, expected) => {
    expect(seemsTrue(readGoal(theorem(signature)))).toBe(expected);
  });
});

describe("witnesses", () => {
  it.each([
    [": ∃ x y : Nat, x * y = 35 ∧ 1 < y ∧ y < x", ["7, 5"]],
    ["(n : Nat) : n + 1 ∣ n ^ 3 + 1", ["n ^ 2 + 1 - n"]],
    ["(n : Nat) : n + 1 ∣ n ^ 3 + 2", []],
  ])("solves %s", (signature, expected) => {
    const solutions = witnessCandidates(readGoal(theorem(signature))).filter(({ tags }) =>
      tags.includes("solution"),
    );
    expect(solutions.map(({ text }) => text)).toEqual(expected);
  });
});

describe("steps", () => {
  it("joins the steps of every starter proof back into that proof", () => {
    for (const { statement, proof } of STARTER_PROOFS)
      expect(joinSteps(splitSteps(statement, proof))).toBe(proof);
  });

  it("keeps nested lines and alternatives with their tactic", () => {
    const proof =
      " by\n    cases n with -- two cases\n    | zero => rfl\n    | succ n =>\n      simp\n    done";
    expect(splitSteps("theorem t : p :=", proof)).toEqual([
      "cases n with\n| zero => rfl\n| succ n =>\n  simp",
      "done",
    ]);
  });

  it("reads a term proof as one step", () => {
    expect(splitSteps("theorem t : p :=", "\n  foo\n    bar")).toEqual(["exact foo bar"]);
  });
});
