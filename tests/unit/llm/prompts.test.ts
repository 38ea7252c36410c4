/** What a model is shown, what is read from its reply, and what it is trained on. */
import { describe, expect, it } from "vitest";
import { TEMPLATE_NAMES } from "../../../src/config/model-settings.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { readConjecture, readProof } from "../../../src/llm/replies.js";
import { TEMPLATES } from "../../../src/llm/templates.js";
import { configWith } from "../../support/config.js";
import { temporaryFile } from "../../support/files.js";

const STATEMENT = "theorem goal (a : Nat) : let b := a\n  b + 0 = a ∧ 0 ≤ b := by";
const THEOREM = { header: "open Nat", statement: STATEMENT };
const PROOF = "\n  intro b\n  omega";
const TRACE = { id: "goal", iteration: 0, weight: 1 };
const fenced = (code: string, language = "lean4") => `\`\`\`${language}\n${code}\n\`\`\`\n`;
const whole = (text: string) => ({ text, isCutOff: false });
const cut = (text: string) => ({ text, isCutOff: true });
const SKETCH = fenced(`${STATEMENT}\n  sorry`);

it("ends a continuation where the model goes on to something else", () => {
  for (const rest of [
    "",
    "\n```\nThat is all.",
    "```",
    "\n\ntheorem next : False := by\n  sorry",
    "\n#check goal",
    "\n\nThis ends the proof.",
  ])
    expect(readProof(TEMPLATES.stp, THEOREM, whole(PROOF + rest))).toEqual({ proof: PROOF });
});

it("takes nothing from an answer that was cut off", () => {
  const thought = `<think>${fenced(STATEMENT + PROOF)}No, wait. Let me recon`;
  expect(readProof(TEMPLATES.kimina, THEOREM, cut(thought))).toEqual({
    proof: "",
    reply: thought,
    unread: "cut-off",
  });
  expect(readProof(TEMPLATES.stp, THEOREM, cut(`${PROOF}\n  -- and then and th`)).proof).toBe("");
  expect(readProof(TEMPLATES.stp, THEOREM, cut(`${PROOF}\n\ntheorem next : Fal`)).proof).toBe(PROOF);
  expect(readConjecture(cut("theorem c (a : Nat) : 2 < a + 1"))).toBe(" := by");
  expect(readConjecture(cut(`${STATEMENT}\n  ome`))).toBe(STATEMENT);
});

it("gets through a reply that loops", () => {
  expect(readProof(TEMPLATES.stp, THEOREM, cut(`\n${" open Nat in".repeat(500)}`)).proof).toBe("");
});

it.each([
  `\n${STATEMENT}\n</hard theorem>\ntheorem more : True`,
  `\n${STATEMENT}${PROOF}`,
  fenced(STATEMENT) + fenced("theorem Nat.le_succ (n : Nat) : n ≤ n + 1"),
  `<think>${SKETCH}</think>Here: ${fenced(`import Mathlib\n${STATEMENT} sorry`)}`,
])("reads a conjecture with a `let` in it (%#)", (reply) =>
  expect(readConjecture(whole(reply))).toBe(STATEMENT),
);

describe.each(TEMPLATE_NAMES)("the template %s", (name) => {
  const renderer = new Renderer(TEMPLATES[name]);

  it("trains on the prompt that it samples with, toward a reply that reads as the proof", () => {
    const { api, system, prompt, target } = renderer.proverRow(THEOREM, { proof: PROOF }, TRACE);
    expect(renderer.proverPrompt(THEOREM)).toMatchObject({ api, system, prompt });
    expect(prompt).toContain(`\`\`\`lean4\nopen Nat\n\n${STATEMENT}`);
    expect(readProof(renderer.template, THEOREM, whole(target)).proof).toBe(PROOF);
  });

  it("rewords the rows of another template", () => {
    const rowsOf = (writer: Renderer) => [
      writer.proverRow(THEOREM, { proof: PROOF, lemmas: ["theorem l : True := trivial"] }, TRACE),
      writer.conjecturerRow(
        { ...THEOREM, id: "s", proof: PROOF, lemma: { name: "l", statement: "L" } },
        { statement: STATEMENT },
        TRACE,
      ),
    ];
    for (const other of [TEMPLATES.stp, TEMPLATES.kimina])
      expect(rowsOf(new Renderer(other)).map((row) => renderer.reworded(row))).toEqual(rowsOf(renderer));
  });

  it("does the same for conjectures", () => {
    const seed = {
      id: "s",
      header: "",
      statement: "theorem s : True := by",
      proof: " trivial",
      lemma: { name: "l", statement: "theorem l : True" },
    };
    const { api, prompt, target } = renderer.conjecturerRow(seed, { statement: STATEMENT }, TRACE);
    expect(renderer.conjecturerPrompt(seed)).toMatchObject({ api, prompt });
    expect(prompt.includes("<hard theorem>")).toBe(name === "stp");
    expect(readConjecture(whole(target))).toBe(STATEMENT);
  });
});

it("keeps a reasoning model's reasoning in its target", () => {
  const reply = `<think>Try omega.</think>\n${fenced(STATEMENT + PROOF)}`;
  const sample = readProof(TEMPLATES.kimina, THEOREM, whole(reply));
  expect(new Renderer(TEMPLATES.kimina).proverRow(THEOREM, sample, TRACE)).toMatchObject({
    target: reply,
    proof: PROOF,
  });
});

it("takes the user's template and shown header, and leaves a statement's braces alone", async () => {
  const template = temporaryFile(
    "mine.toml",
    'api = "chat"\nanswer = "code-block"\nprompt = "{header}Prove {statement} {x}"',
  );
  const renderer = await Renderer.open(
    configWith({ policy: { template, header: temporaryFile("h.lean", "import Shown") } }),
  );
  expect(
    renderer.proverRow({ header: "import Checked", statement: "{header} $&" }, { proof: "" }, TRACE),
  ).toMatchObject({
    prompt: "import Shown\n\nProve {header} $& {x}",
    header: "import Checked",
  });
});

it.each(["\n", "\r\n"])("keeps a section NotInPrompts for Lean and from the model, with %j", (newline) => {
  const hidden = ["section NotInPrompts", "def table := 0", "end NotInPrompts"];
  const shown = ["open Nat", "def f := 1", "def g := 2"];
  const header = [shown[0], ...hidden, shown[1], ...hidden, shown[2]].join(newline);
  const seed = { id: "s", header, statement: STATEMENT, proof: PROOF, lemma: { name: "l", statement: "" } };
  const renderer = new Renderer();
  for (const row of [
    renderer.proverRow(seed, { proof: PROOF }, TRACE),
    renderer.conjecturerRow(seed, { statement: STATEMENT }, TRACE),
  ]) {
    expect(row.prompt).toContain(`\`\`\`lean4\n${shown.join(newline)}\n\n`);
    expect(row.header).toBe(header);
  }
});

it("names what is wrong with a template", async () => {
  const open = (template: string) => Renderer.open(configWith({ policy: { template } }));
  await expect(open("deepseek")).rejects.toThrow("is neither a file nor one of stp, deepseek-v1.5");
  await expect(open(temporaryFile("t.toml", 'api = "chat"'))).rejects.toThrow('t.toml: "prompt" is missing');
  await expect(
    open(temporaryFile("t.toml", 'api = "chat"\nanswer = "continuation"\nprompt = "{statement}!"')),
  ).rejects.toThrow("must end with {statement}");
});
