import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, parseLines, stp, temporaryFolder } from "../../support/files.js";
import { REPL } from "../../support/lean.js";

const FILES = {
  "header.lean": "def double (n : Nat) : Nat := 2 * n\n",
  "set.jsonl": jsonLines([
    { id: "true", statement: "theorem a (n m : Nat) : double n + m = m + 2 * n := by" },
    { id: "broken", statement: "theorem b : triple 1 = 3 := by" },
    { id: "false", statement: "theorem c (n : Int) (h : n > 0) : n * 2 + 1 < 0 := by" },
    { id: "rigid", statement: "theorem d : True := by" },
  ]),
};

test("restate writes rows that verify accepts, and skips a bad statement", async () => {
  const folder = temporaryFolder(FILES);
  const restated = await stp(folder, "restate set.jsonl --header header.lean --variants 2 --workers 1");
  expect(restated.exitCode).toBe(0);
  expect(restated.stderr).toMatch(/broken: bad-statement: .*triple/);
  expect(restated.stderr).toContain("Restated 2 of 4 statements in 4 variants; 1 skipped.");
  const rows = parseLines(restated.stdout);
  expect(rows.map(({ id }) => id)).toEqual(["true", "true", "false", "false"]);
  expect(rows[0]).toMatchObject({
    header: FILES["header.lean"],
    variant: expect.stringMatching(/^theorem a_v1 .* := by$/),
  });

  writeFileSync(join(folder, "variants.jsonl"), restated.stdout);
  const verified = await stp(folder, "verify variants.jsonl --workers 1");
  expect(parseLines(verified.stdout).map(({ verdict }) => verdict)).toEqual(Array(4).fill("proved"));
});

test("restate refuses a back end that cannot rewrite", async () => {
  const settings = ["--set", "verify.kind=repl", "--set", `verify.repl=${REPL}`];
  const { exitCode, stdout, stderr } = await stp(temporaryFolder(FILES), [
    "restate",
    "set.jsonl",
    ...settings,
  ]);
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: "" });
  expect(stderr).toContain("cannot restate");
});
