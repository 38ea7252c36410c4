/** The checker on Mathlib, with its tactics compiled. */
import { expect, it } from "vitest";
import { withVerifier } from "../../src/verify/open-verifier.js";
import { configWith } from "../support/config.js";
import { countOf, expectLeansVerdicts } from "../support/differential.js";
import { readJsonLines } from "../support/files.js";
import { check } from "../support/lean.js";
import { MATHLIB_HEADER, openMathlibVerifier, PROJECT } from "./support.js";

const HOURS = 3_600_000;
const AM_GM = "theorem goal (a b : ℝ) (ha : 0 < a) (hb : 0 < b) : 2 ≤ a / b + b / a := by";
const CLEARED = "\n  rw [div_add_div _ _ hb.ne' ha.ne', le_div_iff₀ (by positivity)]";
const HINTED = "\n  nlinarith [sq_nonneg (a - b)]";

it(
  "compiles and loads the tactics",
  async () => {
    const notices: string[] = [];
    const config = configWith({ lean: { project: PROJECT } });
    const [answer] = await withVerifier(
      config,
      (notice) => notices.push(notice),
      (verifier) => check(verifier, MATHLIB_HEADER, AM_GM, CLEARED + HINTED),
    );
    expect(answer!.verdict).toBe("proved");
    expect(notices.filter((notice) => notice.includes("not compiled"))).toEqual([]);
  },
  HOURS,
);

it(
  "agrees with Lean on proofs as provers write them",
  async () => {
    const padded = [0, 5, 100, 118, 122, 130].map(
      (links) => CLEARED + HINTED + "\n  <;> norm_num".repeat(links),
    );
    const nested = [
      "nlinarith [sq_nonneg (a - b)]",
      "linarith",
      "-- by squares\n      nlinarith [sq_nonneg (a - b)]",
    ].map(
      (step) => `
  have main : 2 * (b * a) ≤ a * a + b * b := by
    have positive : 0 < a * b := by positivity
    have square : 2 * (a * b) ≤ a ^ 2 + b ^ 2 := by
      ${step}
    linarith${CLEARED}
  exact main`,
    );
    const groups = [
      { statement: AM_GM, proofs: [...padded, ...nested, HINTED, "\n  field_simp" + HINTED, "\n  aesop"] },
      {
        statement: "lemma goal (n : ℕ) (h : n < 4) : n ^ 2 < 10 ∧ n ≠ 7 := by",
        proofs: [
          "\n  interval_cases n <;> norm_num",
          "\n  constructor\n  · interval_cases n <;> linarith\n  · omega",
          "\n  cases' n with n <;> simp_all",
          "\n  refine ⟨?a, ?b⟩\n  case b => omega\n  case a => nlinarith",
          "\n  refine ⟨?x, ?b⟩\n  case b => omega\n  case a => nlinarith",
        ],
      },
    ];
    const verdicts = await expectLeansVerdicts(MATHLIB_HEADER, groups, PROJECT);
    expect(Math.min(countOf(verdicts, "proved"), countOf(verdicts, "failed"))).toBeGreaterThan(4);
  },
  HOURS,
);

it(
  "agrees with Lean at a heartbeat limit, though compiled tactics count fewer",
  async () => {
    const groups = [200, 300, 400, 500, 600, 800, 1000, 1500, 2000, 3000, 6000].map((limit) => ({
      statement: `set_option maxHeartbeats ${limit} in\n${AM_GM}`,
      proofs: [CLEARED + HINTED],
    }));
    expect(new Set(await expectLeansVerdicts(MATHLIB_HEADER, groups, PROJECT))).toEqual(
      new Set(["failed", "proved"]),
    );
  },
  HOURS,
);

it(
  "gives as premises what a proof is about, and nothing from inside `linarith`",
  async () => {
    const verifier = await openMathlibVerifier();
    const premisesOf = async (statement: string, proof: string) =>
      (await check(verifier, MATHLIB_HEADER, statement, proof))[0]!.premises;
    expect(await premisesOf(AM_GM, CLEARED + HINTED)).toEqual(["div_add_div", "le_div_iff₀", "sq_nonneg"]);
    expect(await premisesOf("theorem goal (a b : ℝ) : a * b = b * a := by", " rw [mul_comm]")).toEqual([
      "mul_comm",
    ]);
    expect(await premisesOf("theorem goal (a : ℝ) : |(|a|)| = |a| := by", " simp")).toEqual(["abs_abs"]);
  },
  HOURS,
);

/** `PROVER_SAMPLES` names JSON Lines with `statement` and `proofs`. */
it.runIf(process.env.PROVER_SAMPLES)(
  "agrees with Lean on real provers' samples",
  async () => {
    const verdicts = await expectLeansVerdicts(
      MATHLIB_HEADER,
      readJsonLines(process.env.PROVER_SAMPLES!),
      PROJECT,
      20,
    );
    expect(Math.min(countOf(verdicts, "proved"), countOf(verdicts, "failed"))).toBeGreaterThan(0);
  },
  8 * HOURS,
);
