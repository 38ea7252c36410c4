/** Replies that are cut off, empty or no Lean 4: their verdicts, their pass rates, and the stop of a run. */
import { describe, expect, it } from "vitest";
import { refusal, type Verifier } from "../../../src/core/verifier.js";
import { looksLikeLean3 } from "../../../src/lean/lean3.js";
import { evaluationText, statusOf, statusText } from "../../../src/report/status.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, temporaryFile } from "../../support/files.js";
import { claim, scriptedVerifier } from "../../support/scripted.js";
import { block, type Choice, servedRun } from "../../support/served.js";

const CUT_OFF = { content: "<think>Let us see", isCutOff: true };
const right = (statement: string) => block(`${statement} right`);

it("counts cut-off and empty replies under their own names, and rewards nothing for being cut off", async () => {
  // Of 8, s0 has 2 right and the rest cut off; s1 has 2 right, 5 wrong and one with no proof.
  const run = await servedRun((statement, index) => {
    if (index < 2) return right(statement);
    if (statement.includes(" s0 ")) return CUT_OFF;
    return index === 2 ? "I give up." : block(`${statement} wrong`);
  });
  const set = (...numbers: number[]) => [
    temporaryFile("set.jsonl", jsonLines(numbers.map((n) => ({ statement: claim(`s${n % 2}`, n) })))),
  ];
  const [summary] = await run.launch({ dataset: { files: set(0, 1) }, eval: { files: set(2), samples: 8 } });
  expect(summary).toMatchObject({
    proofs: 16,
    verdicts: { proved: 4, failed: 5, "cut-off": 6, "no-proof": 1 },
  });
  expect(run.shard().map(({ id }) => id)).toEqual(["s1"]);
  expect(await withRun(run.path, ({ store }) => statusText(statusOf(store)))).toMatch(
    /cut-off +no-proof\n.* 6 +1\n/,
  );
  expect(run.warnings).toContainEqual(
    expect.stringContaining("7 of 16 samples are cut off, empty or unparsable"),
  );

  const [all] = summary!.heldOut!;
  expect(all!.verdicts).toEqual({ proved: 2, "cut-off": 6 });
  expect(all!.passAtK[0]!.passRate).toBe(2 / 8);
  expect(evaluationText([all!])).toContain("Of 8 samples, 6 cut-off count as failures");
});

it("rewards no conjecture for being cut off, and counts one that is cut off itself", async () => {
  const run = await servedRun((statement, index, prompt) => {
    if (prompt.includes("State one new")) return index === 0 ? block(claim("guess", 1000)) : CUT_OFF;
    if (statement.includes("guess")) return index === 0 ? right(statement) : CUT_OFF;
    return statement.includes(" s0 ") ? right(statement) : block(`${statement} wrong`);
  });
  const [, second] = await run.launch({ run: { iterations: 2 } });
  expect(second!.funnel).toMatchObject({ distinct: 1, provable: 1, barelyProvable: 0 });
  expect(run.query("SELECT DISTINCT outcome FROM conjectures ORDER BY 1")).toEqual([
    { outcome: "cut-off" },
    { outcome: "kept" },
  ]);
});

describe("a run whose first samples are unusable", () => {
  const parser: Verifier = {
    ...scriptedVerifier,
    verify: async (theorem, proofs) =>
      (await scriptedVerifier.verify(theorem, proofs)).map((verdict, index) =>
        proofs[index]!.proof.includes("⟩")
          ? refusal("failed", "line 1: unexpected `⟩`; expected term")
          : verdict,
      ),
  };

  it.each<[string, (statement: string) => Choice, string[]]>([
    ["cut off", () => CUT_OFF, ["token limit", "policy.maxTokens", "Let us see"]],
    ["empty", () => "", ["are empty", "policy.template"]],
    [
      "all reasoning",
      (statement) => ({ reasoning_content: right(statement) }),
      ["reasoning_content", ":= by right"],
    ],
    [
      "badly decoded",
      (statement) => right(statement).replaceAll(" ", "Ġ").replaceAll("\n", "Ċ"),
      ["tokenizer", "theoremĠs"],
    ],
    ["Lean 3", (statement) => block(`${statement.slice(0, -3)}\nbegin\n  simp,\nend`), ["Lean 3", "begin"]],
    ["unparsable", (statement) => block(`${statement} exact ⟩`), ["cannot parse", "expected term"]],
  ])("stops when they are %s, and draws them again on resuming", async (_, answer, words) => {
    const run = await servedRun(answer);
    for (const attempt of [1, 2]) {
      const { message } = await run.launch({}, { verifier: parser }).then(
        () => new Error("went on"),
        (error) => error,
      );
      for (const word of words) expect(message, `attempt ${attempt}`).toContain(word);
    }
    run.script.answer = right;
    const [summary] = await run.launch({}, { verifier: parser });
    expect(summary).toMatchObject({ proved: 100, verdicts: { proved: 800 }, proofs: 800 });
  });

  it("goes on where the proofs are well formed and wrong, or where it is told to", async () => {
    const hard = await servedRun((statement, index) => block(`${statement} wrong ${index}`));
    expect(await hard.launch()).toMatchObject([{ proved: 0 }]);
    expect(hard.warnings.join()).not.toContain("unparsable");
    const told = await servedRun(() => CUT_OFF);
    expect(await told.launch({ run: { maxUnusable: 1 } })).toMatchObject([{ verdicts: { "cut-off": 800 } }]);
  });

  it("goes on where those that need no Lean merely end first", async () => {
    const run = await servedRun((statement) => (/[0-7] := by/.test(statement) ? CUT_OFF : right(statement)));
    const slow: Verifier = {
      ...scriptedVerifier,
      verify: (...request) =>
        new Promise((resolve) => setTimeout(() => resolve(scriptedVerifier.verify(...request)), 200)),
    };
    expect(await run.launch({}, { verifier: slow })).toMatchObject([{ proved: 20 }]);
  });

  it("adds up the iterations of a small set", async () => {
    const run = await servedRun(() => "");
    const files = [temporaryFile("set.jsonl", jsonLines(run.rows.slice(0, 10)))];
    await expect(run.launch({ dataset: { files }, run: { iterations: 9 } })).rejects.toThrow(
      "240 of 240 samples",
    );
  });
});

it("takes no Lean 4 for Lean 3", () => {
  const lean4 = [
    "exact ⟨a,\n  b⟩",
    "nlinarith [sq_nonneg a,\n  sq_nonneg b]",
    "exact λ x => (x, x)",
    "-- begin, then end\nsimp [Nat.add_comm]",
  ];
  expect(lean4.filter(looksLikeLean3)).toEqual([]);
  const lean3 = ["intro h,\nexact h", "exact λ x, x", "rw nat.add_comm", "simp [a, b] at h,\nring"];
  expect(lean3.filter(looksLikeLean3)).toEqual(lean3);
});
