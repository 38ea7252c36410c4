import { describe, expect, it } from "vitest";
import { REPAIR_PROMPTS } from "../../../src/llm/repair-prompts.js";

const at = (line: number, column: number) => ({ line, column });
const numbered = Array.from({ length: 20 }, (_, index) => `  step${index + 1}`).join("\n");

describe("Goedel-Prover-V2's wording", () => {
  const word = REPAIR_PROMPTS["goedel-v2"];
  const codeOf = (prompt: string) => /```lean4\n([^]*?)\n\n```/.exec(prompt)![1]!.split("\n");

  it("marks the error in place, counting columns in code points", () => {
    const code = "theorem t : P := by\n  exact 𝔽 wrong ⟨x⟩\n  done";
    expect(word(code, [{ start: at(2, 10), end: at(2, 15), text: "no" }], 0)).toBe(
      "The proof (Round 0) is not correct. Following is the compilation error message, where we use <error></error> to signal the position of the error.\n\n" +
        "\nError 1:\n\nCorresponding Code:\n```lean4\ntheorem t : P := by\n  exact 𝔽 <error>wrong</error> ⟨x⟩\n  done\n\n```\n\nError Message: no\n" +
        "\n\nBefore producing the Lean 4 code to formally prove the given theorem, provide a detailed analysis of the error message.",
    );
  });

  it("shows four lines before and one after, and marks to the line's end where the error has none", () => {
    expect(codeOf(word(numbered, [{ start: at(9, 2), text: "no" }], 0))).toEqual([
      ...["  step5", "  step6", "  step7", "  step8"],
      ...["  <error>step9</error>", "  step10"],
    ]);
  });

  it("leaves out the middle of a long error", () => {
    expect(codeOf(word(numbered, [{ start: at(1, 2), end: at(20, 6), text: "no" }], 0))).toEqual([
      ...["  <error>step1", "  step2", "  step3", "  step4", "  step5", "  step6"],
      ...["", "  ... --[Truncated]-- ...", "  step</error>20"],
    ]);
  });

  it("lists eight errors, and counts the rest", () => {
    const prompt = word(numbered, Array(11).fill({ text: "no" }), 1);
    expect(prompt.match(/^Error \d+:/gm)).toHaveLength(8);
    expect(prompt).toContain("... [Omitted 3 more errors] ...");
    expect(prompt).toContain("(Round 1)");
    expect(prompt).not.toContain("```");
  });
});

describe("Kimina's wording", () => {
  it("points at the line, with two on each side, for three errors at most", () => {
    const errors = [4, 1, 9, 12].map((line) => ({ start: at(line, 2), text: " no\n" }));
    const parts = REPAIR_PROMPTS.kimina(numbered, errors, 0).split(/(?=# Error)/);
    expect(parts).toHaveLength(3);
    expect(parts[0]).toBe(
      "# Error 1:\nError message: \nno\n\nLean 4 code snippet with error:\n```lean4\n" +
        "002  |   step2\n003  |   step3\n004 >|   step4\n005  |   step5\n006  |   step6\n```\n",
    );
    expect(parts[1]).toContain("```lean4\n001 >|   step1\n002  |   step2\n003  |   step3\n```");
  });

  it("gives an error without a place as the system's", () => {
    expect(REPAIR_PROMPTS.kimina(numbered, [{ text: "timed out" }], 0)).toBe(
      "# System Error:\nError message: \ntimed out\n\n",
    );
  });
});
