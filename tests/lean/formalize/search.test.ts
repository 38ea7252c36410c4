/** One problem, call by call, with real Lean and scripted models. */
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { formalizeProblem } from "../../../src/formalize/formalize.js";
import { openModels } from "../../../src/formalize/models.js";
import { Ledger } from "../../../src/llm/ledger/ledger.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { type Call, startOpenAi } from "../../support/stand-in-openai.js";

const PROBLEM = { id: "p", header: "def double (n : Nat) := n + n", text: "Doubling is multiplying by two." };
const theorem = (type: string) => `\`\`\`lean\ntheorem t (n : Nat) : ${type} := by sorry\n\`\`\``;
const promptOf = ({ body }: Call): string => body.messages.at(-1).content;

let verifier: Verifier;
beforeAll(async () => {
  verifier = await openVerifier(configWith({ verify: { workers: 1, timeout: 120 } }), quiet);
});
afterAll(() => verifier.close());

/** The judge objects to a 3, and babbles at a 7. */
function opinionOn(prompt: string): string {
  if (prompt.includes("7")) return "Looks faithful to me!";
  return JSON.stringify({
    reason: "Three is not two.",
    verdict: prompt.includes("3") ? "unfaithful" : "faithful",
  });
}

async function launch(replies: string[], given: object) {
  const server = await startOpenAi();
  const left = [...replies];
  server.sample = (call) => (call.body.model === "judge" ? opinionOn(promptOf(call)) : left.shift()!);
  const models = {
    seeder: { url: server.url, model: "seeder" },
    editor: { model: "editor" },
    judge: { model: "judge" },
  };
  const settings = configWith({
    formalize: { ...models, maxCalls: replies.length, control: false, ...given },
  }).formalize;
  const ledger = Ledger.open(temporaryFolder(), {}, quiet);
  onTestFinished(() => ledger.close());
  const { signal } = new AbortController();
  const opened = await openModels(settings);
  onTestFinished(() => opened.close());
  const result = await formalizeProblem(
    { settings, seed: 0, verifier, models: opened, ledger, signal },
    PROBLEM,
  );
  const steps = result.search.calls.map((purpose) => purpose.replace(/full|diff|cross/, "proposal"));
  return { ...result, steps, written: server.calls.filter(({ body }) => body.model !== "judge") };
}

it("gates, judges and repairs each proposal, within the bounds", async () => {
  const script = [
    ["seed", "No idea."],
    ["seed", `import Mathlib\ndef triple (n : Nat) := n\ntheorem a (n : Nat) : double n = 2 * n := sorry`],
    ["proposal", "lemma b : ∀ {k : Nat}, (double k) = (2 * k) := sorry"],
    ["proposal", "def triple (n : Nat) := n\ntheorem c (n : Nat) : triple n = n := sorry"],
    ["compile-repair", theorem("double n = 3 * n")],
    ["semantic-repair", theorem("double n = n * 2")],
    ["proposal", theorem("double n = sorry")],
    ["compile-repair", ""],
    ["compile-repair", theorem("double n")],
    ["proposal", theorem("double n = n * 3")],
    ["semantic-repair", theorem("double n = n + 3")],
    ["semantic-repair", theorem("double n = n * 3")],
    ["proposal", theorem("double n = 7")],
    ["proposal", theorem("still broken")],
  ];
  const replies = script.map(([, reply]) => reply!);
  const { search, steps, written, judgeCalls } = await launch(replies, { seeds: 2, restate: false });
  expect(steps).toEqual(script.map(([step]) => step));
  expect(written.map(({ body }) => body.model)).toEqual(["seeder", "seeder", ...Array(12).fill("editor")]);
  expect(
    search.candidates.map(({ statement, label }) => [/: (double.*) :=/.exec(statement)![1], label]),
  ).toEqual([
    ["double n = 2 * n", "accepted"],
    ["double n = 3 * n", "rejected"],
    ["double n = n * 2", "accepted"],
    ["double n = n * 3", "rejected"],
    ["double n = n + 3", "rejected"],
    ["double n = 7", "unreadable"],
  ]);
  expect(judgeCalls).toBe(7);
  expect(promptOf(written[2]!)).toContain("double n = 2 * n");
  expect(promptOf(written[4]!)).toMatch(/Lean's error:[^]*[Uu]nknown identifier `triple`/);
  expect(promptOf(written[5]!)).toMatch(/3 \* n[^]*Three is not two/);
  expect(promptOf(written[11]!)).toContain("n + 3");
  expect(written.slice(3, 6).map(({ body }) => body.temperature)).toEqual([1, 0.7, 0.7]);
});

it("draws and repairs more seeds while none compiles", async () => {
  const replies = [theorem("x"), theorem("y"), theorem("double n = 2 * n"), ""];
  const { steps } = await launch(replies, { seeds: 1, restate: false });
  expect(steps).toEqual(["seed", "seed", "compile-repair", "proposal"]);
});

it("restates the parent, at no call, after a duplicate and after a failure", async () => {
  const seed = theorem("0 < n → double n = 2 * n");
  const { search, written } = await launch([seed, seed, theorem("x")], { seeds: 1, repairs: 0 });
  expect(written).toHaveLength(3);
  expect(search.candidates.map(({ origin }) => origin)).toEqual(["seed", "restate", "restate"]);
  const checks = search.candidates.map(({ statement }) => verifier.checkStatement({ ...PROBLEM, statement }));
  expect(new Set((await Promise.all(checks)).map(({ typeKey }) => typeKey)).size).toBe(3);
});

it("makes all three proposals, shows a cross two theorems, and lets migrants be parents", async () => {
  const marked = (index: number) => theorem(`n = "${"i".repeat(index + 1)}".length`);
  const replies = Array.from({ length: 40 }, (_, index) => marked(index));
  const marksIn = (call: Call) => [...promptOf(call).matchAll(/"(i+)"/g)].map(([, mark]) => mark!.length - 1);
  /** For each cross, whether its two theorems descend from different seeds. */
  const mixes = async (migrationShare: number) => {
    const { search, written } = await launch(replies, { seeds: 2, migrationShare, migrationInterval: 4 });
    expect(written.map((call) => marksIn(call).length)).toEqual(
      search.calls.map((purpose) => ({ seed: 0, full: 1, diff: 1, cross: 2 })[purpose]),
    );
    expect(new Set(search.calls).size).toBe(4);
    const seedOf = (index: number): number => (index < 2 ? index : seedOf(marksIn(written[index]!)[0]!));
    return written.map((call) => new Set(marksIn(call).map(seedOf)).size === 2);
  };
  expect(await mixes(0)).not.toContain(true);
  expect(await mixes(0.5)).toContain(true);
});

it("gives the control as many calls and the same repairs, and no parent", async () => {
  const good = theorem("double n = 2 * n");
  const replies = [good, "", "", "", theorem("x"), theorem("double n = 3 * n"), good, good];
  const { control, written, judgeCalls } = await launch(replies, { maxCalls: 4, control: true });
  expect(control!.calls).toEqual(["seed", "compile-repair", "semantic-repair", "seed"]);
  expect(control!.candidates.map(({ label }) => label)).toEqual(["rejected", "accepted"]);
  expect(written).toHaveLength(8);
  expect(written[4]!.body).toEqual(written[0]!.body);
  expect(promptOf(written[7]!)).toBe(promptOf(written[0]!));
  // The statement that both found was judged once.
  expect(judgeCalls).toBe(2);
});
