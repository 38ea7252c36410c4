/** A model's replies, as Lean judges them. */
import { expect, it } from "vitest";
import { readProof } from "../../../src/llm/replies.js";
import { TEMPLATES } from "../../../src/llm/templates.js";
import { check, openTestVerifier } from "../../support/lean.js";

const STATEMENT = "theorem goal (a : Nat) : let b := a\n  b + 0 = a ∧ 0 ≤ b := by";
const PROOF = "\n  intro b\n  omega";
const fenced = (code: string, language = "lean4") => `\`\`\`${language}\n${code}\n\`\`\`\n`;
const whole = (text: string) => ({ text, isCutOff: false });
const SKETCH = fenced(`${STATEMENT}\n  sorry`);

it("reads replies as models write them, and Lean judges our statement", async () => {
  const header = "theorem known : True := trivial";
  const replies = {
    proved: [
      `Plan.\n${SKETCH}Now:\n${fenced(`import Mathlib\nopen Real\n\n${STATEMENT}${PROOF}`)}Done.`,
      `<think>${fenced("theorem draft : False := sorry")}</think>${fenced(STATEMENT + PROOF, "lean")}`,
      `reasoning opened by the chat template ${SKETCH}</think>${fenced(STATEMENT + PROOF, "")}`,
      fenced(STATEMENT + PROOF) + fenced("omega") + fenced("print(1)", "python"),
      fenced(`theorem renamed : True := by intro b\n${" ".repeat(29)}omega`),
      fenced("theorem goal : True :=\n  ⟨rfl, Nat.zero_le _⟩ -- done"),
      fenced(
        `theorem helper (k : Nat) : 0 ≤ k := by omega\n\n${STATEMENT}\n  exact ⟨rfl, helper _⟩\n\nexample : False := sorry\n#check goal`,
      ),
      fenced("intro b\nomega"),
      fenced(`${header}\n${STATEMENT}${PROOF}`),
      fenced(STATEMENT + PROOF) + fenced("example : True := goal 1") + fenced("theorem goal : True"),
      fenced(`theorem renamed : True := by${PROOF}\n\nexample : 1 = 1 := rfl`),
      fenced(`/-- Easy. -/\n@[simp] private theorem helper : True := trivial\n${STATEMENT}${PROOF}`),
      SKETCH + fenced(STATEMENT + PROOF, "lean 4"),
      `1. The proof:\n${fenced(STATEMENT + PROOF).replace(/^/gm, "   ")}`,
      fenced(STATEMENT + PROOF).replaceAll("\n", "\r\n"),
    ],
    sorry: [SKETCH],
    failed: [
      fenced("theorem goal : True := by exact True.intro"),
      `${SKETCH}\`\`\`lean4\n${STATEMENT}\n  intro b\n  ome`,
      `<think>${fenced(STATEMENT + PROOF)} but wait`,
      fenced(`axiom cheat : False\n${STATEMENT}\n  exact cheat.elim`),
      "I cannot prove this.",
      "",
    ],
  };
  const verifier = await openTestVerifier();
  for (const [verdict, texts] of Object.entries(replies)) {
    const samples = texts.map((reply) =>
      readProof(TEMPLATES["deepseek-v2"], { header, statement: STATEMENT }, whole(reply)),
    );
    const answers = await check(verifier, header, STATEMENT, ...samples);
    expect(samples.filter((_, index) => answers[index]!.verdict !== verdict)).toEqual([]);
  }
});
