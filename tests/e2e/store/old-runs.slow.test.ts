/** Run folders of every released format, as that release wrote them. A fixture is never made again. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { STARTER } from "../../../src/data/starter.js";
import { withRun } from "../../../src/store/run-folder.js";
import { parseLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";

const FIXTURES = packagePath("tests", "fixtures");

function rowsByTable(run: string) {
  return withRun(run, ({ store: { sql } }) => {
    const tables = sql.all<{ name: string }>(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'facts'",
    );
    return new Map(tables.map(({ name }) => [name, sql.all(`SELECT * FROM ${name}`)]));
  });
}

async function unpacked(archive: string) {
  const run = temporaryFolder();
  await execa("tar", ["-xzf", join(FIXTURES, archive), "--strip-components=1"], { cwd: run });
  return run;
}

describe.each(readdirSync(FIXTURES).filter((name) => name.startsWith("format-")))("%s", (archive) => {
  it("is read and exported as it was, and reading changes nothing", async () => {
    const run = await unpacked(archive);
    const bytes = (...path: string[]) => readFileSync(join(run, ...path), "latin1");
    const database = bytes("run.db");
    const { iterations, proved } = JSON.parse((await stp(run, "status --run . --json")).stdout);
    expect(iterations).toEqual(readJsonLines(run, "metrics.jsonl"));
    await stp(run, "export --run . --iteration 1 --out again");
    expect(bytes("again", "part-00000.jsonl")).toBe(bytes("shards", "iteration-0001", "part-00000.jsonl"));
    await stp(run, "export --run . --proofs --out proofs");
    const verdicts = parseLines((await stp(run, "verify proofs/part-00000.jsonl --timeout 120")).stdout);
    expect(verdicts.map(({ ok }) => ok)).toEqual(Array(proved).fill(true));
    expect(bytes("run.db") === database).toBe(true);
  });

  it("resumes from its checkpoint, and keeps every row", async () => {
    const run = await unpacked(archive);
    const [before, metrics] = [await rowsByTable(run), readJsonLines(run, "metrics.jsonl")];
    const { exitCode, stderr } = await stp(
      run,
      `run --run . --iterations ${metrics.length + 1} --dataset ${STARTER.statements} --header ${STARTER.header}`,
    );
    expect(exitCode, stderr).toBe(0);
    expect(readJsonLines(run, "metrics.jsonl")).toEqual([
      ...metrics,
      expect.objectContaining({ trained: true }),
    ]);
    const after = await rowsByTable(run);
    const lasting = (rows: unknown[]) =>
      rows.map((row) => JSON.stringify({ ...(row as object), proved_in: 0 }));
    for (const [table, rows] of before)
      expect(lasting(after.get(table)!), table).toEqual(expect.arrayContaining(lasting(rows)));
  });
});
