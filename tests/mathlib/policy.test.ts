/** The built-in policy on Mathlib. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { TRIVIAL_LEMMA } from "../../src/core/theorem.js";
import { draw, FIRST_CHECKPOINT, loadPolicy, temporaryFolder, theorem } from "../support/builtin.js";
import { MATHLIB_HEADER as header, openMathlibVerifier, PROJECT } from "./support.js";

const MINUTES = 600_000;

/** Each needs steps of its own before `linarith`. */
const INEQUALITIES = [
  "(a b : ℝ) (ha : a > 0) (hb : b ≥ 1) : a / b + b / a ≥ 2",
  "(a b : ℝ) (h : 0 < a ∧ a < b) : 4 / b ≤ 1 / a + 1 / (b - a)",
  "(a b : ℝ) (ha : 0 < a) (hb : 0 < b) (h : 1 / a + 1 / b ≤ 2) : 1 ≤ a * b",
  "(a b : ℝ) (ha : 0 < a) (hb : 0 < b) (h : 1 / (a + 1) + 1 / (b + 1) = 1) : 2 ≤ a + b",
  "(x : ℝ) (h : x ∈ Set.Ioo 0 2) : 0 < x * (2 - x) ∧ (x * (2 - x) ≤ 1 ∧ x⁻¹ > 1 / 2)",
  "(x y : ℝ) (hx : 0 ≤ x) (hy : 0 ≤ y) : ((x + y) / 2) ^ 3 ≤ (x ^ 3 + y ^ 3) / 2",
  "(x : ℚ) (h : 2 < x) : 1 / (x / 2 - 1) + x / 2 ≥ 3",
  ": ∀ x : ℝ, x > 0 → x / (x ^ 2 - x + 1) ≤ 1",
  "(x : ℝ) (h : x ^ 2 - 2 * x + 1 = 0) : x ≤ 1",
  "(x : ℝ) : ¬ x ^ 2 + x + 1 ≤ 0",
  "(m n : ℤ) (h : m + n = 6) : m * n ≤ 9",
].map(theorem);

it(
  "writes certificates that Lean accepts",
  async () => {
    const [verifier, policy] = [await openMathlibVerifier(), await loadPolicy()];
    for (const statement of INEQUALITIES) {
      const drawn = await policy.prove({ header, statement }, draw(32));
      const certificates = drawn
        .filter((proof) => policy.isMinimal({ header, statement }, proof))
        .slice(0, 3);
      expect(certificates.length, statement).toBeGreaterThan(0);
      for (const [index, { verdict, message }] of (
        await verifier.verify({ header, statement }, certificates)
      ).entries())
        expect(verdict, `${statement}${certificates[index]!.proof}\n${message}`).toBe("proved");
    }
  },
  MINUTES,
);

it.each([
  [header, "(x : ℝ) (h : x = 10000000) : x ≤ 10000001"],
  [header, "(x y : ℝ) (h : 100000 ≤ x) (g : 100000 ≤ y) : 9999999999 < x * y"],
  [header, "(x : ℝ) (h : x ≤ 1 / 10 ^ 10) : x < 1 / 10 ^ 9"],
  ["import Mathlib.Logic.Basic", "(a b : Int) (h : a < b) : a ≤ b + 1"],
])(
  "proves what its certificates cannot (%#)",
  async (header, signature) => {
    const [verifier, policy] = [await openMathlibVerifier(), await loadPolicy()];
    const goal = { header, statement: theorem(signature) };
    const verdicts = await verifier.verify(goal, await policy.prove(goal, draw(32)));
    expect(verdicts.map(({ verdict }) => verdict)).toContain("proved");
  },
  MINUTES,
);

it(
  "makes conjectures that elaborate",
  async () => {
    const [verifier, policy] = [await openMathlibVerifier(), await loadPolicy()];
    for (const original of INEQUALITIES) {
      const seed = { header, statement: original, proof: " positivity", lemma: TRIVIAL_LEMMA };
      for (const statement of [
        ...(await policy.conjecture(seed, draw(2))),
        ...(await policy.ease(seed, draw(2))),
      ])
        expect((await verifier.checkStatement({ header, statement })).verdict, statement).toBe("ok");
    }
  },
  MINUTES,
);

it(
  "rebuilds the first checkpoint's model for Mathlib byte for byte",
  () => {
    const out = join(temporaryFolder(), "checkpoint");
    const inputs = [
      "--initial",
      "datasets/mathlib-starter-proofs.jsonl",
      "--header",
      "datasets/mathlib-starter.header.lean",
    ];
    execFileSync(
      process.execPath,
      ["bin/stp.js", "train", ...inputs, "--set", `lean.project=${PROJECT}`, "--out", out],
      {
        cwd: packagePath(),
        stdio: "pipe",
      },
    );
    const [rebuilt, shipped] = [out, FIRST_CHECKPOINT].map((folder) =>
      readFileSync(join(folder, "mathlib.json")),
    );
    expect(rebuilt!.equals(shipped!), "mathlib.json is out of date: see docs/mathlib-policy.md").toBe(true);
  },
  MINUTES,
);
