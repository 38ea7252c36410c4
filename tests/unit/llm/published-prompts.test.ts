/** Each template against its makers' prompt, and where the problem in words goes. */
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { TEMPLATE_NAMES } from "../../../src/config/model-settings.js";
import { TRIVIAL_LEMMA } from "../../../src/core/theorem.js";
import { withoutComments } from "../../../src/lean/source.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { readProof } from "../../../src/llm/replies.js";
import { TEMPLATES } from "../../../src/llm/templates.js";
import { storedConfig } from "../../../src/selfplay/settings.js";
import { withRun } from "../../../src/store/run-folder.js";
import { configWith } from "../../support/config.js";
import { jsonLines, temporaryFile } from "../../support/files.js";
import { claim } from "../../support/scripted.js";
import { block, servedRun } from "../../support/served.js";

const STATEMENT = "theorem t : 1 = 1 := by";
const FORMAL = { header: "import Mathlib\n", statement: STATEMENT };
const THEOREM = { ...FORMAL, informal: "Show that $1 = 1$." };
const CODE = `\`\`\`lean4\nimport Mathlib\n\n/-- Show that $1 = 1$.-/\n${STATEMENT}`;
const BARE_CODE = `\`\`\`lean4\nimport Mathlib\n\n${STATEMENT}`;
const COMPLETE = "Complete the following Lean 4 code";
const PLAN = `

Before producing the Lean 4 code to formally prove the given theorem, provide a detailed proof plan outlining the main proof steps and strategies.
The plan should highlight key ideas, intermediate lemmas, and proof structures that will guide the construction of the final formal proof.`;
const TRACE = { id: "t", iteration: 0, weight: 1 };

const PUBLISHED = {
  stp: `${COMPLETE}:\n\n${BARE_CODE}`,
  "deepseek-v1.5": `${COMPLETE}:\n\n${CODE}\n`,
  "deepseek-v1.5-cot": `${COMPLETE} with explanatory comments preceding each line of code:\n\n${CODE}\n`,
  "deepseek-v2": `${COMPLETE}:\n\n${CODE}\n  sorry\n\`\`\`${PLAN}`,
  "deepseek-v2-non-cot": `${COMPLETE}:\n\n${CODE}\n  sorry\n\`\`\``,
  "goedel-v2": `${COMPLETE}:\n\n${CODE} sorry\`\`\`${PLAN}`,
  kimina: `Think about and solve the following problem step by step in Lean 4.\n# Problem:Show that $1 = 1$.\n# Formal statement:\n${CODE}\n\`\`\`\n`,
  "kimina-rl": `Think about and solve the following problems step by step in Lean 4.\n\n# Problem:\nShow that $1 = 1$.\n\n# Formal Statement:\n${BARE_CODE}\n\`\`\`\n`,
};

describe.each(TEMPLATE_NAMES)("%s", (name) => {
  const renderer = new Renderer(TEMPLATES[name]);

  it("is the published prompt, and leaves no mark where there are no words", () => {
    expect(renderer.proverPrompt(THEOREM).prompt).toBe(PUBLISHED[name]);
    expect(renderer.proverPrompt(FORMAL).prompt).toBe(
      PUBLISHED[name].replace(CODE, BARE_CODE).replace(THEOREM.informal, ""),
    );
  });

  it("keeps the words of a row that any template wrote", () => {
    const sample = { proof: "\n  rfl", lemmas: ["theorem l : True := trivial"] };
    for (const other of TEMPLATE_NAMES)
      expect(renderer.reworded(new Renderer(TEMPLATES[other]).proverRow(THEOREM, sample, TRACE))).toEqual(
        renderer.proverRow(other === "stp" ? FORMAL : THEOREM, sample, TRACE),
      );
  });

  it("names the trivial lemma only to STP's own model", () => {
    const promptWith = (lemma: typeof TRIVIAL_LEMMA) =>
      renderer.conjecturerPrompt({ ...FORMAL, proof: " rfl", lemma }).prompt;
    expect(/trivial|lemma/.test(promptWith(TRIVIAL_LEMMA))).toBe(name === "stp");
    expect(promptWith({ name: "l", statement: "theorem l : 0 = 0" })).toContain("theorem l : 0 = 0");
  });
});

const codeOf = (statement: string, informal: string, lemmas: string[] = []) =>
  new Renderer({ ...TEMPLATES["deepseek-v1.5"], prompt: "{statement}" }).proverPrompt(
    { header: "", statement, informal },
    lemmas,
  ).prompt;

it("puts the doc comment where Lean takes one", () => {
  expect(codeOf(`open Nat in\n@[simp] ${STATEMENT}`, "W", ["def d := 0"])).toBe(
    `def d := 0\n\nopen Nat in\n/-- W-/\n@[simp] ${STATEMENT}`,
  );
  expect(codeOf(`/-- Own. -/\n${STATEMENT}`, "W")).toBe(`/-- Own. -/\n${STATEMENT}`);
});

it.each(["a -/ b", "+/- 1", "1/", "-/-/-", "x -", "{statement} $&"])("keeps %j inside its comment", (words) =>
  expect(withoutComments(codeOf(STATEMENT, words)).trim()).toBe(STATEMENT),
);

it("reads a reply that repeats the doc comment", () => {
  const text = `${CODE}\n  rfl\n\`\`\``;
  expect(readProof(TEMPLATES["goedel-v2"], THEOREM, { text, isCutOff: false })).toEqual({
    proof: "\n  rfl",
    reply: text,
  });
});

it("fills {informal} in the user's template, unless policy.informal is off", async () => {
  const template = temporaryFile(
    "t.toml",
    'api = "chat"\nanswer = "code-block"\nprompt = "{informal}|{statement}"',
  );
  const promptWith = async (informal: boolean) =>
    (await Renderer.open(configWith({ policy: { template, informal } }))).proverPrompt(THEOREM).prompt;
  expect(await promptWith(true)).toBe(`${THEOREM.informal}|${STATEMENT}`);
  expect(await promptWith(false)).toBe(`|${STATEMENT}`);
});

it("samples and trains with a dataset's words, which an older run goes on without", async () => {
  const prompts: string[] = [];
  const run = await servedRun((statement, index, prompt) => {
    prompts.push(prompt);
    return block(`${statement} ${index === 0 ? "right" : "wrong"}`);
  });
  const file = temporaryFile("set.jsonl", jsonLines([{ statement: claim("s", 0), problem: "Is P 0?" }]));
  await run.launch({ dataset: { files: [file] }, run: { method: "sampling" } });
  expect(prompts[0]).toContain("# Problem:Is P 0?\n");
  expect(run.shard()).toMatchObject([{ prompt: prompts[0] }]);

  const database = new Database(join(run.path, "run.db"));
  database.exec("UPDATE facts SET json = json_remove(json, '$.policy.informal'); PRAGMA user_version = 5");
  database.close();
  expect(await withRun(run.path, async (old) => storedConfig(old).policy.informal)).toBe(false);
});
