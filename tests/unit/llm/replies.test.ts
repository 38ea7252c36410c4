/** What is read from a reply, where Lean is not needed to tell. The cases are model-written and model-labelled. */
import { expect, it } from "vitest";
import { answerSpan, readConjecture, readProof } from "../../../src/llm/replies.js";
import { TEMPLATES } from "../../../src/llm/templates.js";

const GOAL = "theorem goal (k : Nat) : k ≤ k * k + 1 := by";
const THEOREM = { header: "", statement: GOAL };
const PROOF = "\n  grind";
const OTHER = "theorem other : 1 < 2 := by";
const fenced = (code: string, language = "lean4") => `\`\`\`${language}\n${code}\n\`\`\``;
const ANSWER = fenced(GOAL + PROOF);
const chat = (text: string, isCutOff = false, header = "") =>
  readProof(TEMPLATES.kimina, { ...THEOREM, header }, { text, isCutOff });
const continued = (text: string, isCutOff = false) => readProof(TEMPLATES.stp, THEOREM, { text, isCutOff });

it.each([
  "",
  "<think>It is easy.</think>\n",
  `<think>${ANSWER}`,
  "I could not find a proof.",
  "sorry, this is beyond me",
  "### Plan\n\nUse `grind`.",
  "这个定理很难。",
  fenced("print(1)", "python"),
  fenced("-- to do"),
  fenced(GOAL),
])("finds no proof in %j", (reply) => {
  expect(chat(reply)).toEqual({ proof: "", reply, unread: "no-proof" });
  expect(answerSpan(reply, THEOREM)).toBeUndefined();
});

it.each([
  "Let me think",
  ANSWER.slice(0, -4),
  `${fenced(`${GOAL}\n  sorry`)}\nNow in full`,
  `${fenced(`${OTHER} decide`)}\nWith this helper`,
  `${fenced("omega")}\nmight do, but`,
  `${ANSWER}\nOr rather:\n${ANSWER.slice(0, 30)}`,
])("counts %j as cut off", (reply) =>
  expect(chat(reply, true)).toEqual({ proof: "", reply, unread: "cut-off" }),
);

it.each([
  `${ANSWER}\nThis works beca`,
  `${ANSWER.slice(0, -3)}\ntheorem more : Tr`,
  `</think>${fenced("grind")}\nSo`,
])("reads %j, which was cut off after its answer", (reply) =>
  expect(chat(reply, true)).toEqual({ proof: PROOF, reply }),
);

it("spans the final answer with its fences, or else its code", () => {
  const spanned = (reply: string, theorem?: typeof THEOREM) => {
    const { start, end } = answerSpan(reply, theorem)!;
    return reply.slice(start, end);
  };
  expect(
    spanned(
      `<think>${ANSWER}</think>${fenced(`${GOAL} sorry`)}\nSo:\n${ANSWER}\n${fenced("ok", "")}`,
      THEOREM,
    ),
  ).toBe(ANSWER);
  expect(spanned(`So:\n${GOAL}${PROOF}\n\nThat is all.`, THEOREM)).toBe(GOAL + PROOF);
  expect(spanned(`From ${fenced(OTHER)} we get ${fenced(GOAL)} at last`)).toBe(fenced(GOAL));
});

it("drops a repeat of the header, and keeps what is new", () => {
  const header =
    "import Mathlib\nset_option maxHeartbeats 9\nopen Real Nat\nnamespace Box\ndef f := 1\nend Box\nnamespace Here";
  const lemmasAfter = (text: string) =>
    chat(fenced(`${text}\n${GOAL}${PROOF}\nend Here`), false, header).lemmas;
  expect(lemmasAfter(header)).toBeUndefined();
  expect(
    lemmasAfter("import Aesop\nopen Nat\nopen scoped Real\nset_option  maxHeartbeats 9 -- as given"),
  ).toBeUndefined();
  expect(lemmasAfter("open Nat List\nnamespace Box\ndef f := 1\ndef g := 2\nend Box")).toEqual([
    "open List",
    "namespace Box",
    "def g := 2",
    "end Box",
  ]);
});

it("reads a continuation as it reads a block", () => {
  const commented = "\n  -- see ```grind```\n  grind";
  expect(continued(`${commented}\n\`\`\`\naxiom no : False`)).toEqual({ proof: commented });
  expect(continued(`${PROOF}\n\naxiom no : False`)).toEqual({ proof: PROOF, lemmas: ["axiom no : False"] });
  for (const text of ["", "\n```", "\n  -- hm", " I give up.", `\n\n${OTHER} decide`])
    expect(continued(text).unread).toBe("no-proof");
});

it.each([
  `\n${GOAL}\n\`\`\`\n\nIt squares the seed.`,
  `\n${GOAL}\n\`\`\`\nAnother:\n${fenced(OTHER)}`,
  `\n${GOAL}\n${fenced(OTHER)}`,
  `\n${GOAL.slice(0, -6)}\n\`\`\`\nLet x := 1.`,
  `\n${GOAL}\n<hard theorem>\n${OTHER}`,
  `\n${GOAL}\n<lemma>\n${OTHER}\n<easy theorem>\n${OTHER}`,
  `\n<hard theorem>\n${GOAL}\n</hard theorem>\n${OTHER}`,
  `\n${GOAL}${PROOF}\n\n${OTHER} decide`,
  `\n${GOAL}\n\nThe next one is\n${OTHER}`,
  `From\n${fenced(OTHER)}\nwe get\n${fenced(GOAL)}`,
  `${fenced(OTHER)}\nor better\n${fenced(`${OTHER} decide\n${GOAL}`, "")}`,
  `<think>A <lemma> first.</think>My theorem:\n${GOAL}`,
])("reads the conjecture in %j", (text) => expect(readConjecture({ text, isCutOff: false })).toBe(GOAL));

it.each([
  "```\n",
  "```lean\n",
  "/- ",
  "\n",
  " ",
  '"',
  "theorem a : b := c\n",
  "open A in\n",
  `${ANSWER}\n`,
  "<lemma>",
])("gets through a reply that repeats %j", (piece) => {
  const text = `\`\`\`lean4\n${piece.repeat(20_000 / piece.length)}\`\`\`lean4\n${GOAL}`;
  expect(chat(text, true).unread).toBe("cut-off");
  expect(continued(text, true).unread).toBe("cut-off");
  expect(readConjecture({ text, isCutOff: true })).toMatch(/ := by$/);
});

it("takes a proof that ends in `:= by` for a proof", () => {
  expect(chat(fenced(`${GOAL}\n  have : k = k := by`)).proof).toBe("\n  have : k = k := by");
});
