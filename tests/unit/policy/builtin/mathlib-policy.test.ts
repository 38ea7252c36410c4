import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { TRIVIAL_LEMMA } from "../../../../src/core/theorem.js";
import { Renderer } from "../../../../src/llm/renderer.js";
import { usesMathlib } from "../../../../src/policy/builtin/uses-mathlib.js";
import { counterexample } from "../../../../src/selfplay/additions/refute/counterexample.js";
import {
  draw,
  FIRST_CHECKPOINT,
  loadPolicy,
  MATHLIB_STARTER_HEADER as header,
  proofRow,
  sampleProofs,
  share,
  temporaryFolder,
  theorem,
  train,
} from "../../../support/builtin.js";

const POSITIVE = "(a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c)";
const SQUARES = theorem("(x y : ℝ) : 4 * x * y ≤ x ^ 2 + 4 * y ^ 2");
const WHOLE = theorem("(a b : Int) (h : a < b) : a ≤ b + 1");
const CUBES = theorem(`${POSITIVE} : 3 * a * b * c ≤ a ^ 3 + b ^ 3 + c ^ 3`);

const hasHints = (proof: string) => proof.includes("linarith only [");

/** It has one proof, by the square of a root that is hard to guess. */
const expanded = (k: number) =>
  theorem(
    `(x y z : ℝ) : ${14 * k} * x ^ 3 * y + ${70 * k} * x * y ^ 2 * z ≤ ${k} * x ^ 4 + ${49 * k} * x ^ 2 * y ^ 2 + ${10 * k} * x ^ 2 * y * z + ${25 * k} * y ^ 2 * z ^ 2`,
  );
const BY_ROOT = "\n  linarith only [sq_nonneg (x ^ 2 - 7 * x * y + 5 * y * z)]";

describe("which model answers", () => {
  it.each([
    ["import Mathlib", true],
    ["/- Mine -/\nimport Aesop\r\nimport Mathlib.Tactic\r\nopen Real", true],
    ["import MathlibExtras", false],
    ["-- import Mathlib\nopen Nat", false],
  ])("reads %j", (text, expected) => {
    expect(usesMathlib({ header: text, statement: WHOLE })).toBe(expected);
  });

  it.each([
    ["", false],
    ['import Std.Data.HashMap\nimport all Lean\nnotation "ℝ" => Rat', false],
    ["import Std\nimport LeanProject.Basic", true],
  ])("reads real numbers under %j", (text, expected) => {
    expect(usesMathlib({ header: text, statement: SQUARES })).toBe(expected);
  });

  it.each([header, "import Mine.Basic"])("offers hints for real numbers under %j", async (text) => {
    expect(await sampleProofs(FIRST_CHECKPOINT, SQUARES, 32, text)).toContain(
      "\n  linarith only [sq_nonneg (x - 2 * y)]",
    );
  });

  it("offers no hints without Mathlib, and not only hints where linarith may be missing", async () => {
    const hinted = async (text: string) =>
      share(await sampleProofs(FIRST_CHECKPOINT, WHOLE, 200, text), hasHints);
    expect([await hinted(""), await hinted("import Mathlib.Tactic")]).toEqual([0, 1]);
    expect(Math.abs((await hinted("import Mathlib.Logic.Basic")) - 0.75)).toBeLessThan(0.1);
  });

  it("samples and trains a checkpoint of Mathlib's rows alone as one model", async () => {
    const first = await train([proofRow(theorem("(n : ℕ) : 2 ∣ n * 2"), "\n  bound", 1, header)]);
    const other = theorem("(n : ℕ) : 3 ∣ n * 3");
    expect(await sampleProofs(first, other, 8, "import Mine")).toContain("\n  bound");
    const next = await train([proofRow(other, "\n  aesop", 1, "import Mine")], first);
    expect(await sampleProofs(next, other, 64, header)).toContain("\n  aesop");
  });

  it("samples and trains a checkpoint without mathlib.json as one model", async () => {
    const folder = temporaryFolder();
    copyFileSync(join(FIRST_CHECKPOINT, "model.json"), join(folder, "model.json"));
    expect(await sampleProofs(folder, WHOLE, 8, header)).toEqual(await sampleProofs(folder, WHOLE, 8));
    const next = await train(
      [proofRow(SQUARES, "\n  bound", 1, header)],
      await train([proofRow(WHOLE, " omega")]),
    );
    expect(existsSync(join(next, "mathlib.json"))).toBe(false);
    expect(await sampleProofs(next, SQUARES, 32, header)).toContain("\n  bound");
  });
});

describe("the prover", () => {
  it("draws in rounds what it draws at once", async () => {
    const policy = await loadPolicy();
    const prove = (samples: number, seed: number) =>
      policy.prove({ header, statement: CUBES }, draw(samples, seed));
    expect([...(await prove(5, 1)), ...(await prove(7, 6))]).toEqual(await prove(12, 1));
  });

  it("tries the templates too where a numeral is too large for its linear program", async () => {
    const hinted = async (n: number) => {
      const statement = theorem(`(x : ℝ) (h : x = ${n}) : x ≤ ${n + 1}`);
      return share(await sampleProofs(FIRST_CHECKPOINT, statement, 200, header), hasHints);
    };
    expect(await hinted(1000)).toBe(1);
    expect(await hinted(10_000_000)).toBeLessThan(0.6);
  });

  it("learns a hint from a row, uses it on another statement, and leaves the model for core Lean alone", async () => {
    const next = await train([proofRow(expanded(1), BY_ROOT, 1, header)], FIRST_CHECKPOINT);
    const passRate = async (checkpoint: string) =>
      share(await sampleProofs(checkpoint, expanded(3), 64, header), hasHints);
    expect(await passRate(FIRST_CHECKPOINT)).toBe(0);
    expect(await passRate(next)).toBeGreaterThan(0.2);
    const [before, after] = [FIRST_CHECKPOINT, next].map((folder) =>
      readFileSync(join(folder, "model.json"), "utf8"),
    );
    expect(after === before).toBe(true);
  }, 30_000);

  it("borrows the hints of an offered theorem, without citing it", async () => {
    const helpers = [{ name: "t", theorem: expanded(1) + BY_ROOT }];
    const proofs = await (
      await loadPolicy()
    ).prove({ header, statement: expanded(3) }, { ...draw(16), helpers });
    expect(proofs).toContainEqual({ proof: BY_ROOT });
  });
});

describe("the conjecturer", () => {
  const seed = { id: "t", header, statement: CUBES, proof: "\n  positivity", lemma: TRIVIAL_LEMMA };

  it("makes new inequalities, to which a search in exact arithmetic finds no counterexample", async () => {
    const policy = await loadPolicy();
    const drawn = [...(await policy.conjecture(seed, draw(16))), ...(await policy.ease(seed, draw(16)))];
    expect(new Set(drawn).size).toBeGreaterThan(12);
    expect(drawn.filter((statement) => counterexample(statement) !== undefined)).toEqual([]);
  });

  it("gives no hypothesis the name of a variable", async () => {
    const statement = theorem(
      "(h_1 h_2 : ℝ) (p : 0 < h_1) (q : 0 < h_2) : h_1 ^ 2 * h_2 ≤ h_1 ^ 3 + h_2 ^ 3",
    );
    for (const drawn of await (await loadPolicy()).conjecture({ ...seed, statement }, draw(4)))
      expect(drawn).toContain("(h_1 h_2 : ℝ) (hh_1 : 0 < h_1) (hh_2 : 0 < h_2)");
  });

  it("makes none from a false one", async () => {
    const statement = theorem(`${POSITIVE} : 4 * a * b * c ≤ a ^ 3 + b ^ 3 + c ^ 3`);
    expect(await (await loadPolicy()).ease({ header, statement }, draw(2))).toEqual([statement, statement]);
  });

  it("makes more of the edit that was rewarded", async () => {
    const isAdded = (statement: string) => statement.startsWith("theorem added ");
    const sample = async (checkpoint: string) => (await loadPolicy(checkpoint)).conjecture(seed, draw(60));
    const before = await sample(FIRST_CHECKPOINT);
    const rows = before
      .filter(isAdded)
      .map((statement) =>
        new Renderer().conjecturerRow(seed, { statement }, { id: "c", iteration: 0, weight: 1 }),
      );
    const after = await sample(await train(rows, FIRST_CHECKPOINT));
    expect(share(after, isAdded)).toBeGreaterThan(share(before, isAdded) + 0.2);
  }, 30_000);
});
