/** `stp compare` as a user runs it, with real Lean. */
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import type { Comparison } from "../../../src/compare/comparison.js";
import { samplesIn } from "../../../src/selfplay/budget.js";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { jsonLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";

const STATEMENTS = [
  ...STARTER.filter((_, index) => index % 80 === 0),
  // So that no run ends by proving everything.
  { statement: "theorem wrong : 1 = 2 := by" },
];
const FILES = { "header.lean": STARTER_HEADER, "set.jsonl": jsonLines(STATEMENTS) };
const COMPARE = "compare --out out --dataset set.jsonl --header header.lean --samples 2 --workers 1";

it("runs arms to an equal budget, resumes after a signal, and extends what is there", async () => {
  const folder = temporaryFolder(FILES);
  const out = (...path: string[]) => join(folder, "out", ...path);
  const command = `${COMPARE} --iterations 2 --arm default --arm expert-iteration`;

  const stopped = stp(folder, `${command} --seeds 1`);
  await vi.waitFor(() => expect(existsSync(out("default-seed-0"))).toBe(true), {
    timeout: 120_000,
    interval: 10,
  });
  stopped.kill("SIGTERM");
  expect(await stopped).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("stopped by SIGTERM. The same command resumes it."),
  });

  const resumed = await stp(folder, `${command} --seeds 1 --json`);
  expect(resumed.exitCode, resumed.stderr).toBe(0);
  expect(readFileSync(out("comparison.json"), "utf8")).toBe(`${resumed.stdout}\n`);
  expect(readFileSync(out("comparison.svg"), "utf8")).toContain("expert-iteration");
  const { budgets, arms }: Comparison = JSON.parse(resumed.stdout);
  const first = readJsonLines(out("default-seed-0", "metrics.jsonl"));
  const second = readJsonLines(out("expert-iteration-seed-0", "metrics.jsonl"));
  expect(first).toHaveLength(2);
  expect(budgets).toEqual([samplesIn(first)]);
  expect(arms[0]!.passRate.values).toEqual([first[1].cumulativePassRate]);
  expect(second.length).toBeGreaterThan(2);
  expect(samplesIn(second)).toBeGreaterThanOrEqual(budgets[0]!);
  expect(samplesIn(second.slice(0, -1))).toBeLessThan(budgets[0]!);
  expect([out("verdicts.db"), out("default-seed-0", "verdicts.db")].map(existsSync)).toEqual([true, false]);

  // As an earlier release's first checkpoint has it.
  rmSync(out("default-seed-0", "checkpoints", "initial", "mathlib.json"));
  const extended = await stp(
    folder,
    `${COMPARE} --budget 6 --seeds 2 --arm default --arm one:prove.samples=1`,
  );
  expect(extended.stdout, extended.stderr).toContain("Means over 2 seeds, at a budget of 6 samples.");
  expect(extended.stderr.match(/^Seed \d, \w+/gm)).toEqual(["Seed 0, one", "Seed 1, default", "Seed 1, one"]);
  expect(readdirSync(out("one-seed-1", "checkpoints", "initial"))).toEqual(["model.json"]);

  // Without --dataset, a new arm would be measured on the starter set.
  expect(await stp(folder, "compare --out out --samples 2 --arm paper --arm default")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("the dataset's statements"),
  });
  expect(existsSync(out("paper-seed-0"))).toBe(false);
});

it("refuses a bad arm or folder before any run starts", async () => {
  const folder = temporaryFolder(FILES);
  const refusals = {
    "--arm a:prove.samples=0": "--arm a: prove.samples = 0",
    "--seeds 0": "--seeds 0: expected a number",
    "--out .": "not an empty folder",
    "--arm default --arm a:policy.checkpoint=absent": "--arm a: ",
  };
  for (const [flags, message] of Object.entries(refusals)) {
    const refused = await stp(folder, `${COMPARE} ${flags}`);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(readdirSync(join(folder, "out")).filter((name) => name.includes("seed"))).toEqual([]);
});
