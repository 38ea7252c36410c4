/** The older-Mathlib header on core Lean, with a few lines in place of Mathlib. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { splitWholeFile } from "../../../src/data/whole-file.js";
import { splitImports } from "../../../src/lean/header.js";
import { toolchainEnvironment } from "../../../src/lean/toolchain.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { headerForPrompts } from "../../../src/llm/renderer.js";
import { quiet } from "../../support/config.js";
import { temporaryFile } from "../../support/files.js";
import { check, openTestVerifier, REPL } from "../../support/lean.js";

const OLDER = readFileSync(packagePath("examples", "older-mathlib.header.lean"), "utf8");

const LIBRARY = `import Lean
notation "ℕ" => Nat
def Finset.sum {α} (s : List α) (f : α → Nat) := (s.map f).sum
def Finset.prod {α} (s : List α) (f : α → Nat) := (s.map f).foldl (· * ·) 1
theorem div_le_iff₀.{u} {α : Type u} (a : α) : [a].length = 1 := rfl
theorem Real.rpow_natCast : 2 = 2 := rfl
theorem rpow_natCast : 3 = 3 := rfl
-- An old name that is still there, with a statement of its own.
theorem le_div_iff : 4 = 4 := rfl
theorem le_div_iff₀ : 5 = 5 := rfl
-- Names that an alias would compete with under \`open Real Nat\`.
theorem Nat.lt_div_iff : 6 = 6 := rfl
theorem lt_div_iff₀ : 6 = 6 := rfl
theorem pi_gt_314 : 7 = 7 := rfl
theorem Real.pi_gt_d2 : 7 = 7 := rfl
-- Enough to state \`Nat.odd_iff_not_even\`, but not to prove it.
def Even (n : Nat) := n % 2 = 0
def Odd (n : Nat) := n % 2 = 1
`;

const HEADER = LIBRARY + splitImports(OLDER).body;

const ACCEPTED = [
  ["∑ x in [1, 2], x * 2 + 1 = 7", "rfl"],
  ["∑ x : Nat in [1, 2], ∏ _ in [0, 0], x = 5", "rfl"],
  ["∏ ⟨x, y⟩ in [(1, 2), (3, 4)], (x + y) = 21", "rfl"],
  ["[Nat].length = 1", "exact div_le_iff Nat"],
  ["2 = 2", "exact rpow_nat_cast"],
  ["4 = 4", "exact le_div_iff"],
  ["6 = 6", "exact lt_div_iff"],
  ["7 = 7 ∧ 7 = 7", "exact ⟨pi_gt_314, Real.pi_gt_314⟩"],
  ["∀ n, 0 < 2 ^ n", "exact fun n => pos_pow_of_pos n (by decide)"],
  ["∀ a, 0 < a → 1 * a < 2 * a", "exact fun a h => Nat.mul_lt_mul (by decide) (Nat.le_refl a) h"],
].map(([claim, proof], index) => ({
  statement: `theorem goal${index} : ${claim} := by`,
  proof: ` ${proof}`,
}));

describe.each(["native", "repl"])("%s", (kind) => {
  it("brings back what the library can support, and nothing else", async () => {
    const verifier = await openTestVerifier({ kind, repl: REPL, timeout: 60 });
    for (const { statement, proof } of ACCEPTED) {
      const [answer] = await check(verifier, HEADER, statement, proof);
      expect(answer!.verdict, `${statement}\n${answer!.message}`).toBe("proved");
    }

    // One has no target, one is protected, and one has no proof.
    for (const name of ["div_lt_iff", "mul_lt_mul", "Nat.odd_iff_not_even"]) {
      const [answer] = await check(
        verifier,
        HEADER,
        "theorem goal : True := by",
        ` have := @${name}; trivial`,
      );
      expect(answer!.message, name).toMatch(/unknown (identifier|constant)/i);
    }

    const [cited] = await check(verifier, HEADER, "theorem goal : 2 = 2 := by", " exact rpow_nat_cast");
    expect(cited!.premises).toEqual(["Real.rpow_nat_cast"]);
    const [lemma] = await verifier.describeLemmas(HEADER, cited!.premises);
    expect(lemma!.statement).toMatch(/rpow_nat_cast : 2 = 2$/);
  });
});

const FILE = HEADER + ACCEPTED.map(({ statement, proof }) => statement + proof).join("\n");

it("makes a file that plain Lean accepts without a word", async () => {
  const { toolchain } = await openWorkspace(undefined, quiet);
  const lean = await execa(join(toolchain.prefix, "bin", "lean"), [temporaryFile("Proofs.lean", FILE)], {
    env: toolchainEnvironment(toolchain),
    all: true,
    reject: false,
  });
  expect(lean).toMatchObject({ all: "", exitCode: 0 });
});

it("shows a model five lines, also after a round trip through a Lean file", () => {
  const readBack = splitWholeFile(`${OLDER}\ntheorem goal : True := trivial`, []);
  for (const header of [OLDER, readBack.header])
    expect(headerForPrompts(header).split("\n")).toEqual([
      "import Mathlib",
      "import Aesop",
      "set_option maxHeartbeats 400000",
      "open Real Nat Rat",
      "open scoped Topology",
    ]);
});
