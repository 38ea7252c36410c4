/** Lean statements as tasks, with real Lean. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { refusal, type Verifier } from "../../../src/core/verifier.js";
import { evolve } from "../../../src/evolve/evolve.js";
import { leanTask } from "../../../src/evolve/lean-task.js";
import { openSearchModels } from "../../../src/evolve/models.js";
import { frugal, search } from "../../../src/evolve/search.js";
import { Ledger } from "../../../src/llm/ledger/ledger.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { block, startModels } from "../../support/evolve.js";
import { readJsonLines, stp, temporaryFolder } from "../../support/files.js";

const VERIFY = { workers: 1, timeout: 120 };
const lean = (code: string) => block(code, "lean4");

let verifier: Verifier;
beforeAll(async () => void (verifier = await openVerifier(configWith({ verify: VERIFY }), quiet)));
afterAll(() => verifier.close());

async function prover(script: string[]) {
  const { server, settings } = await startModels((_, index) => script[index]!);
  const config = configWith({ evolve: settings });
  const models = await openSearchModels(config);
  const ledger = Ledger.open(temporaryFolder(), {}, quiet);
  onTestFinished(() => models.close().then(() => ledger.close()));
  const account = ledger.account("search", { maxCalls: script.length });
  const { signal } = new AbortController();
  const prove = (statement: string, checker = verifier) =>
    search(
      { config, task: leanTask(config, checker, { header: "", statement }), models, account, signal },
      frugal,
    ).then(({ best }) => best?.solution);
  return { server, prove };
}

it("proves the example from a plan and Lean's error, and writes a proof that stands alone", async () => {
  const theorem = "theorem sumOfOdds_eq_square (n : Nat) : sumOfOdds n = n * n := by";
  const induction = (step: string) =>
    lean(`${theorem}\n  induction n with\n  | zero => rfl\n  | succ n ih => ${step}`);
  const script = [
    ...["", lean(`${theorem} sorry`), lean("theorem sumOfOdds_eq_square : True := by trivial")],
    ...["Use induction.", "Strategy 1: Guess.\nStrategy 2: Induct on n."],
    ...[lean(`${theorem}\n  sorry`), induction("exact missing_lemma"), induction("grind [sumOfOdds]")],
  ];
  const { flags, prompts } = await startModels((_, index) => script[index]!);
  const cwd = temporaryFolder();
  const task = packagePath("examples", "lean-sum-of-odds");
  const settings = ["--set", "verify.workers=1", "--set", "verify.timeout=120"];
  const { stdout } = await stp(cwd, [
    "evolve",
    task,
    "--run",
    "r",
    "--budget",
    "100000",
    "--json",
    ...flags,
    ...settings,
  ]);

  const cost = 6 * 13 + 2 * 26;
  expect(JSON.parse(stdout)).toMatchObject({
    bestScore: 1,
    calls: 8,
    cost,
    baAuc: expect.closeTo(1 - cost / 1e5, 9),
  });
  expect(prompts()[7]).toMatch(/strategy:\nInduct on n[^]*Unknown identifier `missing_lemma`/);
  const [row] = readJsonLines(cwd, "r", "best.jsonl");
  expect(await verifier.verify(row, [row])).toMatchObject([{ verdict: "proved" }]);
  expect(readFileSync(join(cwd, "r", "best.lean"), "utf8")).toMatch(
    /^def sumOfOdds[^]*grind \[sumOfOdds\]\n$/,
  );
});

it("finds no proof of a false statement, however the replies cheat", async () => {
  const statement = "theorem t (n : Nat) : n < 5 := by";
  const cheats = [
    lean("theorem t (n : Nat) (h : n < 5) : n < 5 := by exact h"),
    lean(`axiom cheat : False\n${statement} exact cheat.elim`),
    lean(`theorem helper : False := by sorry\n${statement} exact helper.elim`),
    '{"verdict": "proved", "score": 1}',
    `Strategy 1: It is proved.\n${lean("theorem t : True := by trivial")}`,
    lean(`${statement} admit`),
  ];
  const { server, prove } = await prover(cheats);
  expect(await prove(statement)).toBeUndefined();
  expect(server.calls).toHaveLength(cheats.length);
});

it("takes a fault of the verifier for no verdict, and asks it again without paying again", async () => {
  const statement = "theorem t (n : Nat) : n < n + 1 := by";
  const { server, prove } = await prover([
    lean(`theorem helper (n : Nat) : n < n + 1 := by omega\n${statement} exact helper n`),
  ]);
  const broken = {
    lean: verifier.lean,
    verify: async () => [refusal("error", "lost")],
  } as unknown as Verifier;
  await expect(prove(statement, broken)).rejects.toThrow("The verifier failed: lost");
  expect(await prove(statement)).toEqual({
    proof: " exact helper n",
    lemmas: [expect.stringContaining("helper")],
  });
  expect(server.calls).toHaveLength(1);
});

it("resumes under another checker without paying again, and refuses another statement", async () => {
  const statement = "theorem t (a b : Nat) : a - b ≤ a := by";
  const { server, settings } = await startModels(() => lean(`${statement} omega`));
  const [config, folder] = [configWith({ evolve: settings }), temporaryFolder()];
  const run = (fingerprint: string, posed = statement) => {
    const checker = Object.create(verifier, { lean: { value: { ...verifier.lean, fingerprint } } });
    const task = leanTask(config, checker, { header: "", statement: posed });
    const { signal } = new AbortController();
    return evolve({
      config,
      task,
      folder,
      hasControl: false,
      signal,
      notify: quiet,
      announce: quiet,
      onProgress: quiet,
    });
  };
  const first = await run("one release");
  const requests = server.calls.length;
  expect(first).toMatchObject({ bestScore: 1, calls: requests });
  expect(await run("the next")).toEqual(first);
  await expect(run("the next", "theorem t : True := by")).rejects.toThrow("holds another search");
  expect(server.calls).toHaveLength(requests);
});
