/** Repair through the commands, with Lean's own errors and a stand-in for the model. */
import { execa } from "execa";
import { expect, it } from "vitest";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { quiet } from "../../support/config.js";
import { jsonLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";
import { block, servedRun } from "../../support/served.js";

const STATEMENT = "theorem both (a : Nat) : a ≤ a + 1 ∧ 0 ≤ a := by";
const proof = (left: string, right: string) => `\n  constructor\n  · exact ${left}\n  · exact ${right}`;

/** It mends one of the names that are marked. */
function mend(_: string, __: number, prompt: string) {
  const [left, right] = ["Nat.le_succ a", "Nat.zero_le a"];
  if (prompt.includes("<error>first</error>") && prompt.includes("<error>second</error>"))
    return `One down.\n${block(STATEMENT + proof(left, "second"))}`;
  if (prompt.includes("<error>second</error>")) return `Both.\n${block(STATEMENT + proof(left, right))}`;
  return `A plan.\n${block(STATEMENT + proof("first", "second"))}`;
}

async function folderWithModel(model = mend) {
  const { server } = await servedRun(model);
  return temporaryFolder({
    "set.jsonl": jsonLines([{ statement: STATEMENT }]),
    "stp.toml": `
      dataset.files = ["set.jsonl"]
      policy = { kind = "openai", url = ["${server.url}"], model = "prover", template = "goedel-v2" }
      trainer.kind = "none"
      run = { iterations = 1, method = "expert-iteration" }
      prove.samples = 2
      repair.rounds = 2
      verify.workers = 1`,
  });
}

it("proves in a run what only two repairs reach, and trains on text that plain Lean accepts", async () => {
  const folder = await folderWithModel();
  const { stdout, stderr } = await stp(folder, "run --config stp.toml --run run");
  expect(stdout, stderr).toMatch(/2\/4[^]*Proved 1 of 1/);
  const rows = readJsonLines(folder, "run/shards/iteration-0000/part-00000.jsonl");
  expect(rows.map(({ history, target }) => [history.length, target.split("\n")[0]])).toEqual([
    [0, "A plan."],
    [4, "Both."],
  ]);
  const { toolchain } = await openWorkspace(undefined, quiet);
  for (const { target } of rows)
    await execa(`${toolchain.prefix}/bin/lean`, ["--stdin", "-DwarningAsError=true"], {
      input: /```lean4\n([^]*)```/.exec(target)![1],
    });
});

it("shows a model none of the steps by which its statement was compared with ours", async () => {
  const [respelled, another] = [STATEMENT.replace("a + 1", "(a + 1)"), STATEMENT.replace("+ 1", "+ 2")];
  const prompts = new Set<string>();
  const folder = await folderWithModel((_, index, prompt) => {
    prompts.add(prompt);
    return block([respelled, another][index] + proof("first", "Nat.zero_le a"));
  });
  await stp(folder, "eval --config stp.toml --set repair.rounds=1");
  const [, ...repairs] = prompts;
  expect(repairs.join()).not.toMatch(/guard_target|revert/);
  expect(repairs.map((prompt) => /<error>first<|not the theorem/.exec(prompt)?.[0]).sort()).toEqual([
    "<error>first<",
    "not the theorem",
  ]);
});

it("gives pass@k with and without repair, kept or not", async () => {
  const folder = await folderWithModel();
  const inMemory = await stp(folder, "eval --config stp.toml --json");
  expect(JSON.parse(inMemory.stdout)).toMatchObject([
    {
      passAtK: [{ passRate: 1 }, { passRate: 1 }],
      repairs: { samples: 4, correct: 2, firstTries: [{ passRate: 0 }, { passRate: 0 }] },
      verdicts: { failed: 4, proved: 2 },
    },
  ]);
  expect((await stp(folder, "eval --config stp.toml --json --run kept")).stdout).toBe(inMemory.stdout);
  expect((await stp(folder, "status --run kept")).stdout).toMatch(/without repair[^]*Proved 1 of 1/);
});

it("compares at an equal budget in which repairs count, and refuses a template that cannot repair before any run", async () => {
  const folder = await folderWithModel();
  const arms = "--arm none:expert-iteration,repair.rounds=0 --arm two:expert-iteration,repair.rounds=2";
  const command = `compare --config stp.toml --seeds 1 --budget 6 --json ${arms}`;
  const refused = await stp(folder, `${command} --out refused --set policy.template=stp`);
  expect(refused.stderr).toContain("--arm two: repair.rounds needs a chat model");
  const { stdout, stderr } = await stp(folder, `${command} --out both`);
  expect(
    JSON.parse(stdout || stderr).arms.map(({ curves }: { curves: number[][][] }) => curves[0]!.join(" ")),
  ).toEqual(["0,0 2,0 4,0 6,0", "0,0 6,1"]);
});

it("says that doctor's estimate of an iteration's time leaves repairs out", async () => {
  const { stdout } = await stp(await folderWithModel(), "doctor --config stp.toml");
  expect(stdout).toContain("without repairs, which make up to 3 times as many samples");
});
