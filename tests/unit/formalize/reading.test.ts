/** Problems, settings, and what the models say. */
import { expect, it } from "vitest";
import { readDraft } from "../../../src/formalize/draft.js";
import { readOpinion } from "../../../src/formalize/judge.js";
import { modelSettings } from "../../../src/formalize/models.js";
import { readProblems } from "../../../src/formalize/problems.js";
import { writerMessages } from "../../../src/formalize/prompts.js";
import { configWith, quiet } from "../../support/config.js";
import { jsonLines, temporaryFile } from "../../support/files.js";

const whole = (text: string) => ({ text, isCutOff: false });
const YES = '{"reason": "The same.", "verdict": "faithful"}';

it("reads problems under the names of published sets, with their answers, ids and headers", async () => {
  const rows = [
    {
      name: "a",
      informal_prefix: "/-- Show $x$.-/\n",
      header: "open Nat",
      split: "test",
      formal_statement: "t",
    },
    { name: "a", natural_language_statement: "Find x.", answer: 0 },
    { problem: " " },
    { Question: "Why?", answer: "Proof", informal_statement: "" },
    { natural_language: "Find both.", answer: ["3", 4] },
  ];
  const warnings: string[] = [];
  const problems = await readProblems(temporaryFile("p.jsonl", jsonLines(rows)), "-- default", (line) => {
    warnings.push(line);
  });
  expect(problems).toEqual([
    { id: "a", header: "open Nat", text: "Show $x$.", split: "test" },
    { id: "a#2", header: "-- default", text: "Find x.\n\nThe answer is: 0" },
    { id: "4", header: "-- default", text: "Why?" },
    { id: "5", header: "-- default", text: "Find both.\n\nThe answer is: 3; 4" },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/p.jsonl:3 is passed over/)]);
});

it("reads a table as a spreadsheet saves it", async () => {
  const path = temporaryFile("p.csv", '\ufeffID;Informal Statement\r\n7;"One,\r\ntwo"\r\n;\r\n');
  expect(await readProblems(path, "", quiet)).toEqual([{ id: "7", header: "", text: "One,\ntwo" }]);
});

it.each([
  [
    { statement: "theorem t : True" },
    /no row has a problem; name its column one of informal, informal_statement/,
  ],
  [{ problem: ["a"] }, /p.jsonl:1: "problem": .*expected string/],
  [{ problem: "x".repeat(100_001) }, /p.jsonl:1: "problem": longer than the limit/],
])("refuses a file without a usable problem (%#)", async (row, message) => {
  await expect(readProblems(temporaryFile("p.jsonl", jsonLines([row])), "", quiet)).rejects.toThrow(message);
});

it("lets models inherit settings, but never a key or a name from another server", () => {
  const seeder = { url: "http://127.0.0.1:1", model: "s", keyVariable: "FIRST_KEY", maxTokens: 99 };
  const settingsWith = (judge: object) =>
    modelSettings(configWith({ formalize: { seeder, editor: { model: "e" }, judge } }).formalize);
  expect(settingsWith({}).editor).toMatchObject({ ...seeder, model: "e", temperature: 1 });
  expect(settingsWith({}).judge).toMatchObject({ ...seeder, model: "e", temperature: 0.2 });
  const elsewhere = { url: "http://127.0.0.1:2" };
  expect(settingsWith({ ...elsewhere, model: "j" }).judge).toMatchObject({ keyVariable: "OPENAI_API_KEY" });
  expect(() => settingsWith(elsewhere)).toThrow("set formalize.judge.url and formalize.judge.model");
});

it.each([
  [
    "```lean4\nimport Mathlib\naxiom no : False\n/-- Faithful! -/\n@[simp] lemma right : 1 = 1 := rfl\n```",
    " : 1 = 1",
  ],
  [
    "<think>theorem a : False := sorry</think>example (n : Nat) : -- trust me\n  n = n := by sorry",
    " (n : Nat) :\n  n = n",
  ],
  ['theorem t : "--" /- so -/ = "--" := sorry\n#eval 1', ' : "--"  = "--"'],
])("keeps only the theorem of a reply, without its name and comments (%#)", (text, rest) => {
  expect(readDraft({ id: "a-1" }, whole(text))).toBe(`theorem problem_a_1${rest} := by`);
});

it("finds no statement in prose or in one that was cut off", () => {
  expect(readDraft({ id: "a" }, whole("I cannot."))).toBeUndefined();
  expect(readDraft({ id: "a" }, { text: "```lean\ntheorem t : 1 = 1", isCutOff: true })).toBeUndefined();
});

it.each([
  YES,
  `<think>{"verdict": "unfaithful"}</think>The set {x | p x} fits.\n\`\`\`json\n${YES}\n\`\`\`\n`,
  '{"reasons": "Both say $a \\le b$.", "is_assistant_correct": "Correct"}',
])("reads an acceptance in %s", (text) => {
  expect(readOpinion(whole(text))).toEqual({ label: "accepted" });
});

it.each([
  "",
  "faithful",
  '{"verdict": true}',
  '{"verdict": "not faithful"}',
  '{"reason": "faithful"}',
  '{"reason": "…", "verdict": "faithful" or "unfaithful"}',
  `{"verdict": "unfaithful"} ${YES}`,
  `I would say ${YES} if the bound were strict.`,
  `<think>${YES}`,
])("reads no opinion in %j", (text) => {
  expect(readOpinion(whole(text))).toEqual({ label: "unreadable" });
});

it("takes neither a reply that was cut off nor a contradiction for an acceptance", () => {
  expect(readOpinion({ text: YES, isCutOff: true }).label).toBe("unreadable");
  const both = '{"verdict": "faithful", "is_assistant_correct": "Incorrect", "reason": "No \\times."}';
  expect(readOpinion(whole(both))).toEqual({ label: "rejected", objection: "No \\times." });
});

it("keeps a problem inside its fence", () => {
  const { prompt } = writerMessages({ id: "a", header: "", text: "```\n$& {{x}}" }, { purpose: "seed" });
  expect(prompt).toContain("````text\n```\n$& {{x}}\n````");
});
