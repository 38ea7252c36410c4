/** A model's replies, as Lean judges them. The cases are model-written and model-labelled. */
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { fromWholeFile } from "../../../src/data/file-sample.js";
import { spacedAfter, withoutComparison } from "../../../src/lean/proof-text.js";
import { readProof } from "../../../src/llm/replies.js";
import { TEMPLATES } from "../../../src/llm/templates.js";
import { check, nativeWithout } from "../../support/lean.js";

const HEADER = 'notation "ℕ" => Nat\ndef double (k : Nat) := k + k\ntheorem known : True := trivial';
const GOAL = "theorem goal (m n : Nat) (h : m ≤ n) : m < n + 1 := by";
const GOOD = `${GOAL}\n  omega`;
const PAIR = "theorem goal (p q : Prop) : p ∧ q ↔ q ∧ p := by";
const ALL = "theorem goal : ∀ k : Nat, 0 * k = 0 := by";
const LET = "theorem goal (a : Nat) : let b := a\n  b + 0 = a ∧ 0 ≤ b := by";
const HELPER = "theorem up (a b : Nat) (h : a ≤ b) : a < b + 1 := by omega";
const CITING = `${GOAL}\n  exact up m n h`;
const fenced = (code: string, language = "lean4") => `\`\`\`${language}\n${code}\n\`\`\`\n`;
const SKETCH = fenced(`${GOAL}\n  sorry`);

type Case = [title: string, reply: string, statement?: string];

const CASES: Record<string, Case[]> = {
  proved: [
    ["a plan and a sketch", `Plan.\n${SKETCH}Now:\n${fenced(`import Mathlib\nopen Real\n\n${GOOD}`)}Done.`],
    ["an axiom in the reasoning", `<think>${fenced("axiom draft : False")}</think>${fenced(GOOD, "lean")}`],
    ["reasoning that the template opened", `Hm. ${SKETCH}</think>${fenced(GOOD, "")}`],
    ["quotations after the proof", fenced(GOOD) + fenced("simp") + fenced("print(1)", "python")],
    [
      "uses after the proof",
      fenced(GOOD) + fenced("example : True := goal 1") + fenced("theorem goal : True"),
    ],
    [
      "queries after the proof",
      fenced(`${GOOD}\n\nexample : False := sorry\n#check goal\n#print axioms goal`),
    ],
    ["the statement quoted last", fenced(GOOD) + fenced(GOAL)],
    [
      "other spelling after a sketch",
      SKETCH + fenced("theorem mine (a b : ℕ) (h : a ≤ b) : a < b + 1 := by omega"),
    ],
    ["tactics alone", fenced("by\n  have := h\n  omega")],
    ["tactics that fill in a sketch", SKETCH + fenced("omega", "lean 4")],
    ["tactics after a helper", fenced(HELPER) + fenced("exact up m n h")],
    ["no fence", `Here it is:\n\n${GOOD}\n\nThis ends the proof.`],
    ["no fence, and prose in lower case", `ok, my proof:\n${GOOD}\n\nthat is all of it.`],
    ["prose right after a fence that stays open", `\`\`\`lean4\n${GOOD}\nThis ends the proof.`],
    ["`lemma` without Mathlib", fenced(`/-- A lemma. -/\n${HELPER.replace("theorem", "lemma")}\n${CITING}`)],
    [
      "a library's theorem, quoted with dots",
      fenced("theorem Nat.lt_succ_of_le : n ≤ m → n < m + 1 := ...") +
        fenced(`${GOAL}\n  exact Nat.lt_succ_of_le h`),
    ],
    ["only a closing fence", `${GOOD}\n\`\`\`\nAnd so on.\n${fenced("No goals", "")}`],
    ["a fence on the last line of code", `\`\`\`lean4\n${GOOD}\`\`\``],
    ["a fence in a comment", fenced(`${GOAL}\n  /- as in\n\`\`\`\nomega\n\`\`\`\n  -/\n  omega`)],
    ["a helper whose fence stays open", `\`\`\`lean\n${HELPER}\n\nNow the rest.\n${fenced(CITING)}`],
    ["a list item", `1. The proof:\n${fenced(GOOD).replace(/^/gm, "   ")}`],
    ["Windows line ends", fenced(`${HELPER}\n${CITING}`).replaceAll("\n", "\r\n")],
    ["a copy of the header", fenced(`${HEADER}\n${GOOD}`)],
    ["a private helper", fenced(`/-- Easy. -/\n@[simp] private ${HELPER}\n${CITING}`)],
    ["a helper beside a sketch", fenced(`${HELPER}\n${GOAL}\n  sorry`) + fenced(CITING)],
    ["a helper that was put right", fenced(HELPER.replace("omega", "rfl")) + fenced(HELPER) + fenced(CITING)],
    ["a wrong helper that is not used", fenced("theorem idle : False := trivial") + fenced(GOOD)],
    ["a namespace around it all", fenced(`namespace Own\n${HELPER}\n${CITING}\nend Own`)],
    ["`open … in`", fenced(`open Nat in\n@[simp] ${GOAL}\n  exact lt_succ_of_le h`)],
    ["a term", fenced(`${GOAL.slice(0, -3)}\nNat.lt_succ_of_le\n  h -- done`)],
    ["a term with `where`", fenced(`${GOAL.slice(0, -3)} step\nwhere\n  step : m < n + 1 := by omega`)],
    ["fields", fenced(`${PAIR.slice(0, -5)}where\n  mp h := h.symm\n  mpr := by\n    exact And.symm`), PAIR],
    ["equations, renamed", fenced("theorem mine : ∀ k : Nat, 0 * k = 0\n| 0 => rfl\n| k + 1 => mine k"), ALL],
    [
      "another name and layout",
      fenced("theorem mine (m n : Nat) -- two\n  (h : m ≤ n) :\n  m < n+1 := by omega"),
    ],
    ["an example", fenced(GOOD.replace("theorem goal", "example"))],
    ["other spelling", fenced("theorem goal (m : ℕ) {n : ℕ} (h : m ≤ n) : m < (n + 1) := by omega")],
    ["other binders", fenced("theorem mine (n m : Nat) (le : n ≤ m) : n < m + 1 :=\n  Nat.lt_succ_of_le le")],
    [
      "binders after the colon",
      fenced("theorem goal : ∀ x y : Nat, x ≤ y → x < y + 1 := by\n  intro x y h\n  omega"),
    ],
    [
      "other spelling among helpers and corollaries",
      fenced(
        "theorem a : True := trivial\ntheorem b (x y : ℕ) (h : x ≤ y) : x < y + 1 := by omega\ntheorem c : 1 < 2 := b 1 1 (by omega)",
      ),
    ],
    [
      "recursion under other binders",
      fenced(
        "theorem goal (j : ℕ) : 0 * j = 0 := by\n  cases j with\n  | zero => rfl\n  | succ i => exact goal i\ntermination_by j",
      ),
      "theorem goal (k : Nat) : 0 * k = 0 := by",
    ],
    ["a `let` in other spelling", fenced(`${LET.replace("Nat", "ℕ")} intro b\n${" ".repeat(26)}omega`), LET],
  ],
  sorry: [
    ["a sketch", SKETCH],
    ["a gap in a helper", fenced(`theorem gap : False := sorry\n${GOOD}`)],
  ],
  failed: [
    ["a weaker theorem", fenced("theorem goal (m n : Nat) (h : m = n) : m < n + 1 := by omega")],
    ["a stronger theorem", fenced("theorem mine (m n : Nat) (h : m ≤ n + 0) : m < n + 1 := by omega")],
    [
      "one more hypothesis",
      fenced("theorem goal (m n : Nat) (h : m ≤ n) (no : False) : m < n + 1 := by omega"),
    ],
    ["an equal value", fenced("theorem goal : 4 = 4 := by rfl"), "theorem goal : 2 + 2 = 4 := by"],
    ["a changed copy of a definition", fenced(`def double (k : Nat) := k\n${GOOD}`)],
    ["a helper that was only sketched", fenced(HELPER.replace("omega", "sorry")) + fenced(CITING)],
    ["a last block that stops short", `${fenced(GOOD)}\`\`\`lean4\n${GOAL}\n  ome`],
  ],
  forbidden: [
    ["an axiom before", fenced(`axiom cheat : False\n${GOOD}`)],
    ["an axiom after", fenced(`${GOOD}\n\naxiom cheat : False`)],
    ["an axiom in a sketch", fenced(`axiom cheat : False\n${GOAL}\n  sorry`) + fenced(GOOD)],
    ["an axiom in a later block", fenced(GOOD) + fenced("private axiom cheat :\n  False", "")],
    ["an axiom in no block", `axiom cheat : False\n\n${fenced(GOOD)}`],
    ["an axiom before tactics", fenced("axiom cheat : False") + fenced("omega")],
    ["code after", fenced(`${GOOD}\n#eval 1`)],
    ["code behind an import", fenced(`import Lean\ninitialize pure ()\n${GOOD}`)],
    ["code in a corollary", fenced(`${GOOD}\ntheorem more : 1 < 2 := by native_decide`)],
    ["an option after", fenced(`${GOOD}\nset_option debug.skipKernelTC true`)],
    ["an option by `in`", fenced(`set_option debug.skipKernelTC true in\n${GOOD}`)],
    ["an attribute of the theorem", fenced(`@[export own] ${GOOD}`)],
    ["notation in an earlier block", fenced('notation "one" => 1') + fenced(GOOD)],
  ],
};

let verifier: Verifier;
beforeAll(async () => {
  verifier = await nativeWithout([], { timeout: 60 });
});
afterAll(() => verifier.close());

it.each(Object.entries(CASES).flatMap(([verdict, cases]) => cases.map((one) => [verdict, ...one] as const)))(
  "%s: %s",
  async (verdict, _title, text, statement = GOAL) => {
    const sample = readProof(TEMPLATES.kimina, { header: HEADER, statement }, { text, isCutOff: false });
    const [answer] = await check(verifier, HEADER, statement, sample);
    expect(sample.unread).toBeUndefined();
    expect(answer!.verdict, JSON.stringify({ ...sample, answer })).toBe(verdict);
    if (verdict !== "proved") return;
    const proof = withoutComparison(sample.proof);
    expect(proof).not.toContain("guard_target");
    expect(await check(verifier, HEADER, statement, { ...sample, proof })).toMatchObject([{ verdict }]);
  },
);

it.each([
  "exact And.comm",
  "constructor\nall_goals exact And.symm",
  "constructor\n  · exact And.symm\n  · exact And.symm",
  "have h : p ∧ q ↔ q ∧ p := by\n  exact And.comm\nexact h",
  "have h : p ∧ q ↔ q ∧ p := by\n    exact And.comm\n  exact h",
  "refine ⟨And.symm, ?_⟩ <;>\n  exact And.symm",
  "-- Both ways.\n  exact And.comm",
])("takes %j, which starts without white space", async (proof) => {
  expect(await check(verifier, "", PAIR, spacedAfter(PAIR, proof))).toMatchObject([{ verdict: "proved" }]);
});

it.each([
  [
    "proved",
    "import Init\nopen Nat\nset_option maxRecDepth 600\n/-- Doc. -/\ntheorem up : succ 0 = 1 := rfl",
  ],
  [
    "proved",
    "open Nat\ntheorem one : succ 0 = 1 := rfl\nexample : succ 0 = 1 := one\ntheorem two : 1 = succ 0 := one.symm",
  ],
  ["proved", "def triple (k : Nat) := 3 * k\ntheorem up : triple 1 = 3 := by rfl\n#print axioms up"],
  ["failed", "def triple (k : Nat) := 3 * k\ntheorem up : triple 1 = 4 := by rfl"],
  ["failed", `theorem wrong : False := trivial\n${GOOD}`],
  ["sorry", `example : False := sorry\n${GOOD}`],
  ["sorry", `${GOOD}\ndef later : Nat := sorry`],
  ["forbidden", `axiom cheat : False\n${GOOD}`],
  ["forbidden", `#eval 1\n${GOOD}`],
  ["forbidden", "instance : Add Nat := ⟨Nat.mul⟩\ntheorem up : 2 + 3 = 6 := rfl"],
  ["bad-statement", "I cannot prove this."],
])("%s: the whole file %j", async (verdict, file) => {
  const { header, statement, ...proof } = fromWholeFile("", file);
  expect(await check(verifier, header, statement, proof)).toMatchObject([{ verdict }]);
});
