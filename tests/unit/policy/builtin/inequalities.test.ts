/** The arithmetic behind the Mathlib policy. tests/mathlib/policy.test.ts puts its proofs to Lean. */
import { describe, expect, it } from "vitest";
import { Random } from "../../../../src/core/random.js";
import { Cone } from "../../../../src/policy/builtin/inequalities/cone.js";
import { hintsIn, linarithCall } from "../../../../src/policy/builtin/inequalities/hint.js";
import { claimOf } from "../../../../src/policy/builtin/inequalities/points.js";
import { printed, valueAt } from "../../../../src/policy/builtin/inequalities/polynomial.js";
import { Probes } from "../../../../src/policy/builtin/inequalities/probes.js";
import { problemsOf } from "../../../../src/policy/builtin/inequalities/problem.js";
import { cheapestCombination } from "../../../../src/policy/builtin/inequalities/simplex.js";
import { readGoal } from "../../../../src/policy/builtin/syntax/goal.js";
import { theorem } from "../../../support/builtin.js";

const POSITIVE = "(a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c)";

const read = (signature: string) => problemsOf(readGoal(theorem(signature)));
const problem = (signature: string) => read(signature)!.parts[0]!;

describe("reading a statement", () => {
  it.each([
    ["(x : ℝ) (h : 0 < x) : 6 ≤ x + 9 / x", "x ^ 2 - 6 * x + 9"],
    ["(x : ℝ) (h : 0 < x) : x⁻¹ ≥ 2 - x", "x ^ 2 - 2 * x + 1"],
    ["(x y : ℚ) : x * y ≤ ((x + y) / 2) ^ 2", "x ^ 2 - 2 * x * y + y ^ 2"],
    ["(x : ℝ) (h : 1 < x) : 1 / (x - 1) ^ 2 > 1 / (2 * (x - 1))", "-x + 3"],
    [": ∀ x : ℝ, x / -2 ≤ -x ^ 2", "-2 * x ^ 2 + x"],
  ])("clears the denominators of %s", (signature, claim) => {
    const one = problem(signature);
    expect(printed(claimOf(one), one.names)).toBe(claim);
  });

  it("keeps the sign of a sum of fractions", () => {
    const random = new Random("fractions");
    for (let round = 0; round < 50; round++) {
      const [p, q, r] = [1, 2, 3].map(() => 1 + random.below(5)) as [number, number, number];
      const one = problem(`${POSITIVE} : ${r} / (a + b) ≤ ${p} * a / (b * c) - b / (${q} * c + a) ^ 2`);
      const [a, b, c] = [1, 2, 3].map(() => 3 * random.next()) as [number, number, number];
      const difference = (p * a) / (b * c) - b / (q * c + a) ** 2 - r / (a + b);
      expect(valueAt(claimOf(one), [a, b, c])).toBeCloseTo(
        difference * (a + b) * b * c * (q * c + a) ** 2,
        6,
      );
    }
  });

  it.each([
    ["a denominator that may be 0", "(x : ℝ) (h : 0 ≤ x) : 2 ≤ x + 1 / x"],
    ["a denominator of either sign", "(x y : ℝ) (h : 0 < x) : 1 / (x - y) ≤ 1"],
    ["division with remainder", "(n : ℤ) : n / 2 ≤ n ^ 2"],
    ["subtraction that stops at 0", "(n : ℕ) : n - 1 ≤ n ^ 2"],
    ["an exponent that is no numeral", "(x : ℝ) : x ^ (1 / 2) ≤ 1"],
    ["an equation", "(x : ℝ) : x + x = 2 * x"],
    ["a huge power", "(x y : ℝ) : 0 ≤ ((x + y + 1) ^ 20) ^ 20"],
    ["seven variables", "(a b c d e f g : ℝ) : a + b + c ≤ d + e + f + g"],
  ])("leaves %s to the templates", (_, signature) => {
    expect(read(signature)).toBeUndefined();
  });

  it("takes conjunctions and intervals apart under new names", () => {
    const problems = read("(x h_1 : ℝ) (h : x ∈ Set.Ioc 0 1 ∧ 2 ≤ h_1) : x ^ 2 ≤ x ∧ x < h_1")!;
    const { hypotheses } = problems.parts[1]!;
    expect(problems.split).toBe("⟨?_, ?_⟩");
    expect(hypotheses.map(({ relation }) => relation)).toEqual(["<", "≤", "≤"]);
    expect(hypotheses[0]!.steps).toEqual(["obtain ⟨⟨h_11, h_2⟩, h_3⟩ := h"]);
  });

  it("uses no hypothesis that a later one hides, and says that it has not read all", () => {
    const problems = read("(x : ℝ) (h : 1 < x) (h : x < 3) : x ^ 2 < 9")!;
    expect(problems.parts[0]!.hypotheses.map(({ polynomial }) => printed(polynomial, ["x"]))).toEqual([
      "-x + 3",
    ]);
    expect(problems.isWhole).toBe(false);
  });
});

describe("the numeric test", () => {
  it.each([
    [`${POSITIVE} (h : a + b + c = 3) : a * b * c ≤ 99 / 100`, true],
    [`${POSITIVE} (h : a + b + c = 3) : a * b * c ≤ 1`, false],
    ["(x : ℝ) : 0 ≤ (x ^ 2 - 2) ^ 2 - 1 / 100", true],
    ["(x : ℝ) (h : x ^ 2 - 2 * x + 1 = 0) : x ≤ 1", false],
    ["(x : ℝ) (h : 0 < x) (g : x < 0) : 1 ≤ x", false],
  ])("finds whether %s fails", (signature, fails) => {
    expect(new Probes(problem(signature)).counterexample !== undefined).toBe(fails);
  });

  it("finds an equality case on an equation", () => {
    const { points, ends } = new Probes(problem(`${POSITIVE} (h : a * b * c = 8) : 6 ≤ a + b + c`));
    expect(ends[0]).toBeGreaterThan(0);
    for (const value of points[0]!) expect(value).toBeCloseTo(2, 2);
  });
});

describe("the linear program", () => {
  const column = (cost: number, ...entries: number[]) => ({ cost, entries: Float64Array.from(entries) });

  it("takes the cheapest weights", () => {
    const columns = [column(10, 1, 1), column(1, 2, 0), column(1, 0, 4)];
    expect(cheapestCombination(columns, Float64Array.of(2, 2))).toEqual([0, 1, 0.5]);
  });

  it("takes no negative weight", () => {
    expect(cheapestCombination([column(1, 1, 1), column(1, 0, 1)], Float64Array.of(2, 1))).toBeUndefined();
    expect(cheapestCombination([], Float64Array.of(1))).toBeUndefined();
  });
});

describe("a certificate", () => {
  const certify = (signature: string, hints: string, lift = 0) => {
    const cone = Cone.of(problem(signature), lift)!;
    const { names } = cone.problem;
    const needed = cone.certificate(hintsIn(`linarith [${hints}]`, cone.facts, names)[0]!);
    return needed && linarithCall(needed, names);
  };

  it("has the images of a hint under the symmetries, and no hint that it does not need", () => {
    expect(
      certify(
        "(a b c : ℝ) : a * b + b * c + c * a ≤ a ^ 2 + b ^ 2 + c ^ 2",
        "sq_nonneg (a + b), sq_nonneg (c - a)",
      ),
    ).toBe("linarith only [contra, sq_nonneg (a - b), sq_nonneg (a - c), sq_nonneg (b - c)]");
  });

  it("is not found with the wrong hints, nor where a strict goal is tight", () => {
    expect(
      certify("(x y : ℝ) : 6 * x * y ≤ x ^ 2 + 9 * y ^ 2", "sq_nonneg (x - y), sq_nonneg (x - 4 * y)"),
    ).toBeUndefined();
    expect(certify("(x y : ℝ) : 2 * x * y < x ^ 2 + y ^ 2", "sq_nonneg (x - y)")).toBeUndefined();
  });

  it("is read back as it was written", () => {
    const { facts, problem: one } = Cone.of(problem(`${POSITIVE} (h : b ≤ a) : 0 ≤ a`), 0)!;
    const call =
      "linarith only [mul_nonneg (mul_nonneg (pow_nonneg ha.le 2) (sub_nonneg.2 h)) (sq_nonneg (a * b - 2 * c)), mul_pos hb hc]";
    expect(linarithCall(hintsIn(`\n  ${call}`, facts, one.names)[0]!, one.names)).toBe(call);
  });
});
