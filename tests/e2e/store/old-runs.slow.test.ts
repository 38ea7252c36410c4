/**
 * Run folders of every released format, as that release wrote them. A fixture is never made again.
 * From format 2 on, each holds its dataset and header in inputs/, and that dataset has a `class` column.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { STARTER } from "../../../src/data/starter.js";
import { withRun } from "../../../src/store/run-folder.js";
import { ledgerRows, startModels } from "../../support/evolve.js";
import { parseLines, readJsonLines, stp, temporaryFolder, unpackedReport } from "../../support/files.js";

const FIXTURES = packagePath("tests", "fixtures");

const RUNS = [
  { archive: "format-1.tar.gz", additions: "", classMembers: 0 },
  { archive: "format-2.tar.gz", additions: "", classMembers: 0 },
  {
    archive: "format-3.tar.gz",
    additions: "easier frontier guide refute reuseLemmas screen spaceRevisits stopEarly",
    classMembers: 0,
  },
  {
    archive: "format-4.tar.gz",
    additions:
      "easier frontier guide harvest refute restate reuseLemmas screen search spaceRevisits stopEarly",
    classMembers: 4,
  },
];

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

/** One more iteration. The search gets a server that proves nothing, and the budget to ask it. */
async function resume(run: string) {
  const { server, flags } = await startModels(() => "no idea");
  const [dataset, header] = existsSync(join(run, "inputs"))
    ? ["inputs/set.jsonl", "inputs/header.lean"]
    : [STARTER.statements, STARTER.header];
  const iterations = readJsonLines(run, "metrics.jsonl").length + 1;
  const { exitCode, stderr } = await stp(run, [
    ...["run", "--run", ".", "--iterations", `${iterations}`, "--dataset", dataset, "--header", header],
    ...["--set", "stuck.budget=100000", ...flags],
  ]);
  expect(exitCode, stderr).toBe(0);
  return { paidCalls: server.calls.length };
}

it("knows every fixture", () => {
  expect(readdirSync(FIXTURES).filter((name) => name.startsWith("format-"))).toEqual(
    RUNS.map(({ archive }) => archive),
  );
});

describe.each(RUNS)("$archive", ({ archive, additions, classMembers }) => {
  it("is read, exported and reported as it was, and reading changes nothing", async () => {
    const run = await unpacked(archive);
    const bytes = (...path: string[]) => readFileSync(join(run, ...path), "latin1");
    const database = bytes("run.db");
    const { iterations, proved } = JSON.parse((await stp(run, "status --run . --json")).stdout);
    expect(iterations).toEqual(readJsonLines(run, "metrics.jsonl"));
    for (const { iteration } of iterations) {
      await stp(run, `export --run . --iteration ${iteration} --out again-${iteration}`);
      const written = bytes("shards", `iteration-000${iteration}`, "part-00000.jsonl");
      expect(bytes(`again-${iteration}`, "part-00000.jsonl")).toBe(written);
    }
    await stp(run, "export --run . --proofs --out proofs");
    const verdicts = parseLines((await stp(run, "verify proofs/part-00000.jsonl --timeout 120")).stdout);
    expect(verdicts.map(({ ok }) => ok)).toEqual(Array(proved).fill(true));
    expect(await stp(run, "report --run . --out report.html")).toMatchObject({ exitCode: 0 });
    const report = unpackedReport(join(run, "report.html"));
    for (const { id } of verdicts) expect(report.includes(`"${id}"`), id).toBe(true);
    expect(bytes("run.db") === database).toBe(true);
  });

  it("resumes with the additions and classes that it had, keeps every row, and pays for no call again", async () => {
    const run = await unpacked(archive);
    const [before, metrics] = [await rowsByTable(run), readJsonLines(run, "metrics.jsonl")];
    const ledger = () => (existsSync(join(run, "ledger.db")) ? ledgerRows(run) : []);
    const booked = ledger();
    const { paidCalls } = await resume(run);
    expect(readJsonLines(run, "metrics.jsonl")).toEqual([
      ...metrics,
      expect.objectContaining({ trained: true }),
    ]);
    const after = await rowsByTable(run);
    const lasting = (rows: unknown[]) =>
      rows.map((row) => JSON.stringify({ ...(row as object), proved_in: 0 }));
    // A search that the budget had cut short goes on, and its row with it.
    const searches = (before.get("searches") ?? []) as { is_over: number }[];
    before.set(
      "searches",
      searches.filter(({ is_over }) => is_over),
    );
    for (const [table, rows] of before)
      expect(lasting(after.get(table)!), table).toEqual(expect.arrayContaining(lasting(rows)));

    const config = parse(readFileSync(join(run, "config.toml"), "utf8"));
    expect(config.dataset).toMatchObject({ split: "all" });
    const stored = config.additions as Record<string, boolean>;
    expect(
      Object.keys(stored)
        .filter((name) => stored[name])
        .sort()
        .join(" "),
    ).toBe(additions);
    const aims = new Set(after.get("aims")!.map((row) => (row as { aim: string }).aim));
    expect(aims.has("harvested")).toBe(additions.includes("harvest"));
    expect(after.get("negations")!.length > 0).toBe(additions.includes("refute"));
    expect(after.get("class_members")).toHaveLength(classMembers);

    // The search of statement 7 was cut short after four of its six calls. It starts again, and finds those in the ledger.
    expect(ledger().slice(0, booked.length)).toEqual(booked);
    expect(ledger()).toHaveLength(booked.length + paidCalls);
    expect(
      ledger()
        .filter(({ account }) => account === "statement 7")
        .map(({ step }) => step),
    ).toEqual(additions.includes("search") ? [1, 2, 3, 4, 5, 6].map((number) => `call ${number}`) : []);
  });
});
