/** `stp formalize` as a user runs it, with real Lean and a scripted server that also sends junk. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { jsonLines, parseLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";
import { type Call, startOpenAi, status } from "../../support/stand-in-openai.js";

const HEADER = "def double (n : Nat) := n + n\n";
const PROBLEMS = [
  { id: "easy", problem: "EASY: doubling does not shrink a number." },
  { id: "vague", problem: "VAGUE: something about numbers." },
  { id: "hopeless", problem: "HOPELESS: every manifold is nice." },
];
const promptOf = ({ body }: Call): string => body.messages.at(-1).content;

/** A function of the request alone. No statement of VAGUE gets a readable opinion, and none of HOPELESS compiles. */
function reply(call: Call, seed: number): string {
  const prompt = promptOf(call);
  if (call.body.model === "judge") return prompt.includes("VAGUE") ? "faithful" : '{"verdict": "faithful"}';
  const random = new Random(seed);
  const type = prompt.includes("HOPELESS") ? "Nice n" : `n ≤ double n + ${random.below(4)}`;
  const file = `import Mathlib\naxiom cheat : False\ntheorem t (n : Nat) : ${type} := by sorry`;
  return random.below(6) === 0 ? "\u0000 ``` <think>" : `\`\`\`lean\n${file}\n\`\`\``;
}

async function setUp() {
  const server = await startOpenAi();
  server.sample = reply;
  const junk = ({ body }: Call) =>
    body.model !== "judge" && body.seed % 7 === 0 ? status(200, "<html>") : undefined;
  server.fault = junk;
  const folder = temporaryFolder({
    "problems.jsonl": jsonLines(PROBLEMS),
    "header.lean": HEADER,
    "broken.lean": "def double := nonsense",
    "stp.toml": `verify = { workers = 1, timeout = 120 }
      [formalize]
      seeds = 3
      seeder = { url = "${server.url}", model = "writer" }
      judge.model = "judge"`,
  });
  const run = (flags: string) =>
    stp(folder, `formalize problems.jsonl --config stp.toml --header header.lean ${flags}`);
  const written = (id: string) =>
    server.calls.filter((call) => call.body.model === "writer" && promptOf(call).includes(id.toUpperCase()));
  return { server, folder, run, written, junk };
}

function callsIn(folder: string) {
  const ledger = new Database(join(folder, "ledger.db"));
  expect(ledger.pragma("integrity_check", { simple: true })).toBe("ok");
  const calls = ledger.prepare("SELECT * FROM calls ORDER BY id").all() as { reply: string | null }[];
  ledger.close();
  return calls;
}

it("spends exactly T calls on each problem in each arm, and writes a statement set", async () => {
  const { server, folder, run, written, junk } = await setUp();
  const first = await run("--out out --max-calls 9 --json");
  expect(first.exitCode, first.stderr).toBe(0);
  expect(PROBLEMS.map(({ id }) => written(id).length)).toEqual([18, 18, 18]);
  expect(server.calls.some(junk)).toBe(true);
  const figures = JSON.parse(first.stdout);
  // One of three problems holds every acceptance, s: 2 × 2s / (2 × 3 × s).
  const arm = {
    compileHit: 2 / 3,
    semanticHit: 1 / 3,
    gini: expect.closeTo(2 / 3, 5),
    topTenthShare: 1,
    calls: 27,
  };
  expect(figures).toMatchObject({ search: arm, control: arm, judgeCalls: server.calls.length - 54 });

  const rows = readJsonLines(folder, "out", "statements.jsonl");
  expect(rows).toHaveLength(figures.search.accepted);
  expect(rows.length).toBeGreaterThan(2);
  for (const row of rows)
    expect(row).toMatchObject({ header: HEADER, class: "easy", label: "model-labelled" });
  const checked = parseLines(
    (await stp(folder, "statements out/statements.jsonl --check --workers 1")).stdout,
  );
  expect(checked).toMatchObject(
    rows.map(({ id, header, statement }) => ({ id, header, statement, ok: true })),
  );
  expect(new Set(checked.map(({ type }) => type)).size).toBe(rows.length);

  const sent = server.calls.length;
  const smaller = await run("--out out --max-calls 3");
  expect(smaller.stdout).toMatch(
    /CH@3 +SH@3 +Gini +top 10%.*\n +search .* 9\nno archive .* 9\n[^]*model-labelled/,
  );
  const other = await run("--out out --set formalize.islands=3");
  expect([other.exitCode, other.stderr]).toEqual([2, expect.stringContaining("formalize.islands was 2")]);
  expect(server.calls).toHaveLength(sent);
});

it("resumes after SIGKILL, pays for nothing twice, and counts the call that was lost", async () => {
  const { server, folder, run, written, junk } = await setUp();
  const flags = "--set formalize.control=false --set formalize.concurrency=1 --max-calls";
  const killed = run(`--out out ${flags} 8`);
  server.fault = (call) => (written("easy").length === 6 ? () => killed.kill("SIGKILL") : junk(call));
  expect((await killed).signal).toBe("SIGKILL");
  const before = callsIn(join(folder, "out"));
  expect(before).toHaveLength(server.calls.length);
  expect(before.filter(({ reply }) => reply === null)).toHaveLength(1);

  server.fault = junk;
  expect((await run(`--out out ${flags} 8`)).exitCode).toBe(0);
  expect(PROBLEMS.map(({ id }) => written(id).length)).toEqual([8, 8, 8]);
  const after = callsIn(join(folder, "out"));
  expect(after.slice(0, before.length)).toEqual(before);
  expect(new Set(server.calls.map(({ body }) => JSON.stringify(body))).size).toBe(server.calls.length - 1);
  expect(existsSync(join(folder, "out", "control.jsonl"))).toBe(false);

  // With the lost call, `easy` got as far as an unbroken run does in 7.
  await run(`--out unbroken ${flags} 7`);
  const [resumed, unbroken] = ["out", "unbroken"].map((out) =>
    readFileSync(join(folder, out, "statements.jsonl"), "utf8"),
  );
  expect(resumed).toContain("easy/2");
  expect(resumed).toBe(unbroken);
});

it("refuses bad usage before any call", async () => {
  const { server, folder, run } = await setUp();
  for (const [flags, message] of [
    ["--out out --header broken.lean", "problem easy: its header does not elaborate"],
    ["--out out --max-calls 0", "--max-calls: formalize.maxCalls = 0"],
    ["--out out --unset formalize.seeder.url", "set formalize.seeder.url"],
    ["--out .", "exists and is not an empty folder"],
  ]) {
    const { exitCode, stderr } = await run(flags!);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message!)]);
  }
  expect([server.calls, existsSync(join(folder, "out"))]).toEqual([[], false]);
});
