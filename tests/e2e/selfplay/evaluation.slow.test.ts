/** `stp eval --run`, with real Lean and the built-in policy. */
import { join } from "node:path";
import { expect, it } from "vitest";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import {
  jsonLines,
  parseLines,
  readJsonLines,
  stp,
  temporaryFolder,
  unpackedReport,
} from "../../support/files.js";
import { expectToSurvive, type KillPoint } from "../../support/killed-run.js";

const KILL_POINTS: KillPoint[] = [
  ["INSERT INTO proofs", 12],
  ["UPDATE proofs SET verdict", 12],
  ["rename .*results", 1],
];

const ROWS = [
  ...STARTER.slice(0, 4).map((row) => ({ ...row, split: "test" })),
  ...STARTER.slice(4, 6).map((row) => ({ ...row, class: "pair" })),
  { id: "false", statement: "theorem wrong : 1 = 2 := by" },
  { id: "broken", statement: "theorem broken : unknown = 2 := by" },
];

it("survives kill -9, gives the figures of a plain eval, and is read like a run", async () => {
  const folder = temporaryFolder({ "header.lean": STARTER_HEADER, "set.jsonl": jsonLines(ROWS) });
  const command = "eval --dataset set.jsonl --header header.lean --samples 4 --workers 1 --json";
  await expectToSurvive(folder, KILL_POINTS, (run, _, env) => stp(folder, `${command} --run ${run}`, env));
  const [plain, kept] = [await stp(folder, command), await stp(folder, "eval --run run --json --out best")];
  expect(JSON.parse(kept.stdout)).toEqual(JSON.parse(plain.stdout));
  expect(readJsonLines(folder, "best", "part-00000.jsonl").map((row) => row.class)).toContain("pair");

  const results = readJsonLines(folder, "run", "results.jsonl");
  const solved = results.filter((row) => row.solved).map(({ id }) => id);
  expect(solved.length).toBeGreaterThan(2);
  expect(kept.stderr).toContain(`Solved ${solved.length} of 7 (${solved.join(", ")})`);
  const verdicts = parseLines((await stp(folder, "verify run/results.jsonl --workers 1")).stdout);
  expect(verdicts.map(({ ok }) => ok)).toEqual(results.flatMap(({ proofs }) => proofs.map(() => true)));

  await stp(folder, "export --run run --proofs --out proofs");
  expect(readJsonLines(folder, "proofs", "part-00000.jsonl").map(({ id }) => id)).toEqual(solved);
  expect((await stp(folder, "status --run run")).stdout).toMatch(/pass@k[^]*of 7 statements.*1 set aside/);
  await stp(folder, "report --run run --out report.html");
  expect(unpackedReport(join(folder, "report.html"))).toContain("theorem wrong");
  expect(await stp(folder, "run --run run")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("holds an evaluation"),
  });
}, 900_000);
