/** Whole untrusted files through the native checker, held to what plain `lean` says of them. */
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, it, onTestFinished } from "vitest";
import type { SnippetCheck } from "../../../src/core/verifier.js";
import { splitImports } from "../../../src/lean/header.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { anonymousMemory, processTree } from "../../../src/verify/processes.js";
import { quiet } from "../../support/config.js";
import { nativeWithout } from "../../support/lean.js";
import { serveWith } from "../../support/serve.js";

const verifier = await nativeWithout([]);
afterAll(() => verifier.close());

function checkAll(texts: string[], { timeout = 60, allErrors = false } = {}, signal?: AbortSignal) {
  const snippets = texts.map((text) => ({ text, timeout, allErrors }));
  return verifier.checkSnippets(splitImports(texts[0]!).imports, snippets, signal);
}

const check = async (text: string, options = {}) => (await checkAll([text], options))[0]!;

/** One run of `lean` for them all: each gets a namespace, and its lines are counted from there. */
async function plainMessages(texts: string[]) {
  const { toolchain, environment } = await openWorkspace(undefined, quiet);
  const parts = texts.map((text, index) => `namespace N${index}\n${text}\nend N${index}\n`);
  const { stdout } = await execa(
    join(toolchain.prefix, "bin", "lean"),
    ["--stdin", "--json", "-Dlinter.unusedVariables=false", "-Dlinter.unusedSimpArgs=false"],
    {
      input: parts.join(""),
      env: environment,
      reject: false,
    },
  );
  const all = stdout.split("\n").map((line) => JSON.parse(line));
  let first = 1;
  return parts.map((part) => {
    const [from, to] = [first, (first += part.split("\n").length - 1)];
    const moved = ({ line, column }: { line: number; column: number }) => ({ line: line - from, column });
    return all
      .filter(({ pos }) => pos.line >= from && pos.line < to)
      .map(({ severity, pos, endPos, data }) => ({
        severity: severity.replace("information", "info"),
        start: moved(pos),
        end: endPos ? moved(endPos) : undefined,
        text: data.trim(),
      }));
  });
}

const untilError = (messages: SnippetCheck["messages"]) =>
  messages.slice(0, messages.findIndex(({ severity }) => severity === "error") + 1 || undefined);

const CLAIM = "open Nat\n/-- 𝓝 -/ theorem t (a b : Nat) (h : a < b ∧ True) : a ≤ b ∧ b ≠ 0 := by";
const PROOFS = [
  "\n  constructor <;> omega",
  "\n  constructor\n  · omega\n  · exact h",
  "\n  constructor\n\n  -- another layout of the same steps\n  ·   omega\n  ·   exact\n        h",
  "\n  constructor\n  · skip\n    skip\n  · omega",
  "\n  constructor\n  case left =>\n    skip\n  omega",
  "\n  constructor\n  next => omega\n  next =>\n    skip",
  "\n  have k : a = b := by\n    skip\n  omega",
  "\n  have k : a < b := by exact h.nothing\n  omega",
  "\n  have   k : a < b := by exact /- 𝓝 -/ h.nothing\n  omega",
  "\n  have k : nothing := by omega\n  omega",
  "\n  have k : 1 = 1 := by simp?\n  constructor <;> omega",
  '\n  trace "one"\n  constructor <;> omega',
  "\n  simp? at h\n  constructor <;> omega",
  "\n\n    simp?   at h\n    constructor <;>\n      rfl",
  "\n  constructor <;> omega\n  omega",
  "\n  constructor\n  all_goals (rw [Nat.add_comm])",
  "\n  simp only [nothing]\n  omega",
  "\n  induction a with\n  | zero => skip\n  | succ n _ => omega",
  "\n  refine ⟨by skip, ?_⟩\n  omega",
  "\n  constructor\n  omega",
  "\n  constructor\n  · sorry\n  · exact sorry",
  "\n  nonsense here",
];

it("places its messages where Lean does, whichever proof first ran a shared step", async () => {
  const texts = PROOFS.map((proof) => CLAIM + proof);
  const expected = (await plainMessages(texts)).map(untilError);
  const messagesOf = (checks: SnippetCheck[]) => checks.map(({ messages }) => untilError(messages));
  expect(messagesOf(await checkAll(texts))).toEqual(expected);
  expect(messagesOf(await checkAll(texts.toReversed())).toReversed()).toEqual(expected);
});

it("gives every error when asked to", async () => {
  const text = `${CLAIM}\n  constructor\n  · rfl\n  · rfl\nexample : 1 = 2 := rfl`;
  const [expected] = await plainMessages([text]);
  expect(expected!.length).toBeGreaterThan(2);
  expect((await check(text, { allErrors: true })).messages).toEqual(expected);
});

it.each([
  ["", "proved"],
  ["-- nothing\r\ndef f := 1\r\n#check f\r\n", "proved"],
  ["theorem t : n + 0 = (n : Nat) := by rfl", "proved"],
  ["set_option autoImplicit false\ntheorem t : n + 0 = (n : Nat) := by rfl", "failed"],
  ["set_option autoImplicit true\nexample := 3\nexample : Nat := by exact 3", "proved"],
  ["set_option autoImplicit true in\nexample : HEq 1 1 ∧ n = n := ⟨.rfl, rfl⟩", "proved"],
  ["def f (n : Nat) := n + 1\ntheorem a : f 1 = 2 := rfl\ntheorem b : f 1 = 2 := by exact a", "proved"],
  ["namespace A\nopen Nat in\ntheorem t : succ 0 = 1 := by rfl\nend A", "proved"],
  ["namespace A\ntheorem t : True := by trivial\nend B", "failed"],
  ["variable (h : 1 = 2)\nexample : 1 = 2 := by exact h", "proved"],
  ["variable (h : 1 = 2)\ntheorem t : 1 = 2 := by exact h", "failed"],
  ["theorem a : False := by trivial\ntheorem b : True := by trivial", "failed"],
  ["example : False := by trivial\ntheorem b : True := by trivial", "failed"],
  ["theorem b : True := by trivial\nexample : False := by trivial", "failed"],
  ["theorem t : True := by trivial\ntheorem t : True := by trivial", "failed"],
  ["theorem t : True := by trivial\n```", "failed"],
  ["theorem t : True := by trivial\n/- open", "failed"],
  ["theorem t : False := by exact t", "failed"],
  ["theorem t : nothing 1 := by sorry", "failed"],
  ["set_option maxHeartbeats 1\ntheorem t (a b : Nat) : a + b = b + a := by grind", "failed"],
  // `Int` has the token `-[`.
  ["section\nopen Int\ntheorem t : True := by trivial\nend\ndef t : Int := -[1].length", "failed"],
  [
    "section\nopen Int\ntheorem t : True := by trivial\nend\ndef u := let _ := t; (-[1].length : Int)",
    "proved",
  ],
  ["def f := 1\nattribute [irreducible] f in #check f\nexample : f = 1 := by rfl", "failed"],
  ["def f := 1\nattribute [simp] f in example : f = 1 := by simp", "failed"],
  ["def f := 1\nattribute [local simp, -simp] f in example : f = 1 := rfl", "proved"],
  ["/-/- -/ module -- -/\ndef f := 1", "failed"],
  ["theorem t : False := by admit", "sorry"],
  ["theorem t : False := by exact sorryAx _ false", "sorry"],
  ["example : False := sorryAx _ true", "sorry"],
  ["def answer : Nat := sorry\ntheorem t : answer = answer := by rfl", "sorry"],
  ["theorem a : False := sorry\ntheorem b : True := by trivial", "sorry"],
])("judges %j as %s", async (text, verdict) => {
  const { sorries, messages, ...checked } = await check(text);
  expect(checked.verdict, JSON.stringify(messages)).toBe(verdict);
  if (verdict !== "failed") expect(sorries.length > 0).toBe(verdict === "sorry");
});

it.each([
  ["axiom bad : False\ntheorem t : False := bad", "axiom bad : False", "`axiom` is not allowed"],
  ["theorem t : True := by trivial\n#eval 1", "#eval 1", "`#eval` is not allowed"],
  ["#exit\ntheorem t : False := by trivial", "#exit", "`#exit` is not allowed"],
  ["def a := 1\nimport Std", "import", "is not allowed"],
  [
    'macro "done!" : tactic => `(tactic| sorry)',
    'macro "done!" : tactic => `(tactic| sorry)',
    "`macro` is not allowed",
  ],
  ["theorem t : 2 < 3 := by\n  native_decide", "native_decide", "`native_decide` is not allowed"],
  ['#check (include_str "secret")', "include_str", "`include_str` is not allowed"],
  [
    "set_option debug.skipKernelTC true",
    "set_option debug.skipKernelTC true",
    "the option `debug.skipKernelTC`",
  ],
  ['@[extern "f"] def f := 1', 'extern "f"', "the attribute `extern`"],
  ["example : IO Unit := pure ()", "example : IO Unit := pure ()", "cannot be a program"],
  [
    "theorem t : True := by exact Lean.trustCompiler",
    "theorem t : True := by exact Lean.trustCompiler",
    "the axiom `Lean.trustCompiler`",
  ],
  [
    "example : True := Lean.trustCompiler",
    "example : True := Lean.trustCompiler",
    "the axiom `Lean.trustCompiler`",
  ],
  [
    "def n := 9\n#check (by simp (maxSteps := n) : True)",
    "#check (by simp (maxSteps := n) : True)",
    "a tactic configuration",
  ],
])("refuses %j with an error at the text at fault", async (text, part, reason) => {
  const { verdict, messages } = await check(text);
  const { start, end, ...error } = messages.find(({ severity }) => severity === "error")!;
  expect([verdict, error.text]).toEqual(["failed", expect.stringContaining(reason)]);
  expect(text.split("\n")[start.line - 1]!.slice(start.column, end!.column)).toBe(part);
});

it("lists each sorry with its goal, and answers queries", async () => {
  const { sorries } = await check(
    "import Init\n\ntheorem t (n : Nat) : n = n ∧ 0 < 1 := by\n  refine ⟨sorry, ?_⟩\n  sorry",
  );
  expect(sorries).toEqual([
    { start: { line: 4, column: 10 }, end: { line: 4, column: 15 }, goal: "n : Nat\n⊢ n = n" },
    { start: { line: 5, column: 2 }, end: { line: 5, column: 7 }, goal: "n : Nat\n⊢ 0 < 1" },
  ]);
  const { verdict, messages } = await check(
    "theorem t (p : Prop) : p ∨ ¬p := by exact Classical.em p\n#print axioms t",
  );
  expect([verdict, messages.map(({ text }) => text)]).toEqual([
    "proved",
    ["'t' depends on axioms: [propext, Classical.choice, Quot.sound]"],
  ]);
});

it("keeps the snippets of a batch apart", async () => {
  const start = "def n := 1\ntheorem a : n = 1 := by rfl\n";
  const checks = await checkAll([
    start,
    `${start}example : n = 1 := a`,
    "example : n = 1 := a",
    `def n := 2\nexample : n = 1 := by rfl`,
    `\n${start}#check a`,
  ]);
  expect(checks.map(({ verdict }) => verdict)).toEqual(["proved", "proved", "failed", "failed", "proved"]);
  expect(checks[4]!.messages[0]!.start.line).toBe(4);
});

it("checks a snippet only under its own imports", async () => {
  const [checked] = await verifier.checkSnippets("import Init\n", [
    { text: "import Std", timeout: 60, allErrors: false },
  ]);
  expect(checked!.verdict).toBe("failed");
});

it("runs no code of a row's header, whatever the server's header makes of its text", async () => {
  const own = 'infixl:65 " +/ " => HAdd.hAdd\ndef ours := 1000\n';
  const { post, drain } = await serveWith(verifier, { header: own });
  onTestFinished(() => drain());
  const theirs = `${own}def theirs := 1000`;
  const claim = "theorem t (a : Nat) : a + 0 = a := by";
  const simp = (steps: string) => ` simp (maxSteps := ${steps})`;
  const cases = [
    ["proved", theirs, "theorem t : theirs +/ 0 = ours := by", " rfl"],
    ["proved", theirs, claim, simp("ours")],
    ["forbidden", theirs, claim, simp("theirs")],
    ["forbidden", `${theirs}\nopen Nat`, claim, simp("theirs")],
    ["forbidden", "instance : OfNat Nat 77 := ⟨5⟩", claim, simp("77")],
    ["bad-statement", theirs, `theorem t : (⟨0, by${simp("theirs")}⟩ : Fin 1) = 0 := by`, " rfl"],
    // Without the server's notation, the command is in a comment.
    ["bad-header", `${own}def a : Int := 1 +/- 1\n#eval 1\n-- -/ 1`, claim, " rfl"],
  ];
  const rows = cases.map(([, header, statement, proof]) => ({ header, statement, proof }));
  const { results } = (await post("/api/verify", { rows })).body;
  expect(results).toMatchObject(cases.map(([verdict]) => ({ verdicts: [{ verdict }] })));
});

it.runIf(process.platform === "linux")(
  "keeps nothing of a statement once its snippets are answered",
  async () => {
    const memoryAfter = async (from: number, to: number) => {
      for (let n = from; n < to; n++) {
        const statement = `theorem t (a : Nat) : a + ${n} = ${n} + a := by`;
        await checkAll([`${statement} rw [Nat.add_comm]`, `${statement} first | rw [Nat.add_comm] | sorry`]);
      }
      return anonymousMemory(processTree(process.pid).slice(1));
    };
    const before = await memoryAfter(0, 20);
    expect((await memoryAfter(20, 220)) - before).toBeLessThan(4 * 2 ** 20);
  },
);

const ENDLESS =
  "set_option maxHeartbeats 0\ntheorem t (a b : Nat) : a + b = 0 := by\n  repeat rw [Nat.add_comm]";

it("keeps each snippet's own time limit", async () => {
  const snippets = [0.2, 60].map((timeout, index) => ({
    text: [ENDLESS, "#check 1"][index]!,
    timeout,
    allErrors: false,
  }));
  expect(await verifier.checkSnippets("", snippets)).toMatchObject([
    { verdict: "timeout", message: expect.stringContaining("200 ms") },
    { verdict: "proved" },
  ]);
});

it("ends work that is cancelled, and goes on with the next", async () => {
  const cancelled = checkAll(["example : True := by sleep 3600000"], {}, AbortSignal.timeout(300));
  await expect(cancelled).rejects.toThrow("aborted");
  expect((await check("#check 1")).verdict).toBe("proved");
});
