/** `npm run bench:self-play`, and so `stp compare` with its control and held-out statements, on core Lean. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import type { Comparison } from "../../../src/compare/comparison.js";
import { packagePath } from "../../../src/core/paths.js";
import { jsonLines, readJsonLines, temporaryFolder } from "../../support/files.js";

const CLAIMS = {
  tuned: ": 0 = 0",
  easy: "(a b : Nat) (h : a < b) : a + 1 ≤ b + 2",
  wrong: "(a : Nat) : a + 1 = a",
  spare: ": 2 = 2",
  heldTrue: "(a b : Nat) : a + b = b + a",
  heldFalse: ": 1 = 2",
};
const ROWS = Object.entries(CLAIMS).map(([name, claim]) => ({ statement: `theorem ${name} ${claim} := by` }));

function bench(folder: string, flags: string) {
  const words = `set.jsonl --header header.lean --out out --workers 1 ${flags}`.split(" ");
  return execa(process.execPath, ["--import", "tsx", "bench/self-play.ts", ...words], {
    cwd: packagePath(),
    env: { INIT_CWD: folder, MATHLIB_PROJECT: "" },
    reject: false,
  });
}

it("makes the tables and the plot from the rows asked for, and then only reads its runs", async () => {
  const folder = temporaryFolder({
    "set.jsonl": jsonLines(ROWS),
    "header.lean": "set_option maxRecDepth 500\n",
  });
  const out = (...path: string[]) => join(folder, "out", ...path);
  const flags = "--skip 1 --rows 2 --held-out 2 --seeds 1 --iterations 2 --samples 4";

  const { exitCode, stdout, stderr } = await bench(folder, flags);
  expect(exitCode, stderr).toBe(0);
  expect(readJsonLines(out("training.jsonl")).map(({ id }) => id)).toEqual(["easy", "wrong"]);
  expect(stdout).toContain("| Cumulative pass rate on 2 statements | 50.0% | 50.0% |");
  expect(stdout).toContain("| Pass@8 on 2 held-out statements | 50.0% | 50.0% |");
  expect(stdout).toMatch(/\| Iteration \| Kept .*\n.*\n\| 1 \| /);
  expect(stdout).toContain("| `refute` | Statements refuted | 1 |");
  expect(stdout).toContain("| `refute` | Samples of negations | 1 |");
  expect(readFileSync(out("table.md"), "utf8")).toBe(`${stdout}\n`);
  expect(readFileSync(out("runs", "comparison.svg"), "utf8")).toContain("Difference from no-conjectures");

  const { arms }: Comparison = JSON.parse(readFileSync(out("runs", "comparison.json"), "utf8"));
  expect(arms[0]!.heldOut!.iterations).toEqual([2]);
  const iterations = readJsonLines(out("runs", "default-seed-0", "metrics.jsonl"));
  expect(iterations.map(({ heldOut }) => heldOut)).toEqual([undefined, undefined]);

  const again = await bench(folder, flags);
  expect(again.stdout).toBe(stdout);
  expect(again.stderr).not.toMatch(/Seed 0|Warning/);

  expect(await bench(folder, "--skip 4 --held-out 2")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("its 6 statements do not make --skip 4"),
  });
});
