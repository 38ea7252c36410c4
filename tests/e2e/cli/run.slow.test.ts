/** `stp run` and the commands that read a run, as a user types them. */
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { quiet } from "../../support/config.js";
import { jsonLines, parseLines, readJsonLines, stp } from "../../support/files.js";
import { IS_SETTLED } from "../../support/killed-run.js";

const folder = mkdtempSync(join(tmpdir(), "stp-test-"));
const RUN =
  "run --dataset set.jsonl --header header.lean --samples 8 --set reward.timePenalty=0 --set verify.timeout=120";
const status = async (run: string) => JSON.parse((await stp(folder, `status --run ${run} --json`)).stdout);
const manifests = (run: string) =>
  readdirSync(join(folder, run, "shards")).map((name) =>
    readFileSync(join(folder, run, "shards", name, "manifest.json"), "utf8"),
  );

function query(run: string, sql: string) {
  const database = new Database(join(folder, run, "run.db"), { readonly: true });
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}

let first: Awaited<ReturnType<typeof stp>>;

beforeAll(async () => {
  const rows = STARTER.filter((_, index) => index % 20 === 0);
  writeFileSync(
    join(folder, "set.jsonl"),
    jsonLines([...rows, { id: "typo", statement: "theorem typo : absent = 1" }]),
  );
  writeFileSync(join(folder, "header.lean"), STARTER_HEADER);
  first = await stp(folder, `${RUN} --run whole --iterations 3 --workers 2`);
});
afterAll(() => rmSync(folder, { recursive: true }));

it("runs, sets aside what does not elaborate, and reports", async () => {
  expect(first.exitCode, first.stderr).toBe(0);
  expect(first.stderr).toMatch(/set aside typo: .*absent/);
  for (const text of [first.stderr, first.stdout]) expect(text).toContain("1  unknown name: `absent` (1)");
  const { statements, setAside, setAsideCauses, proved, cumulativePassRate, iterations } =
    await status("whole");
  expect(setAsideCauses).toEqual([
    { cause: "unknown name", count: 1, commonest: [{ text: "absent", count: 1 }] },
  ]);
  expect([statements, setAside, cumulativePassRate]).toEqual([18, 1, proved / 18]);
  const [{ saved }] = query(
    "whole",
    `SELECT total(planned - samples) AS saved FROM early_stops JOIN attempts ON id = attempt_id WHERE iteration = 0`,
  ) as [{ saved: number }];
  expect(iterations[0]).toMatchObject({ iteration: 0, samples: 18 * 8 - saved, conjectures: 0 });
  expect(iterations[1].conjectures).toBeGreaterThan(0);
  expect(iterations[2].proved).toBe(proved);
  expect(first.stdout).toMatch(new RegExp(`seeds .* rewarded[^]*Proved ${proved} of 18 statements`));
  expect(readJsonLines(folder, "whole", "metrics.jsonl")).toEqual(iterations);
  expect(JSON.parse(manifests("whole")[2]!)).toMatchObject({
    leanVersion: "4.33.0",
    settings: { prove: { samples: 8 } },
  });
  expect(readdirSync(join(folder, "whole", "checkpoints"))).toHaveLength(4);
});

it("resumes after SIGINT and SIGKILL to the same shards, with another number of workers", async () => {
  const command = `${RUN} --run broken --iterations 2 --workers 1`;
  const verified = `SELECT rowid, * FROM proofs WHERE ${IS_SETTLED} ORDER BY rowid`;
  const kept = [];
  for (const [signal, iteration] of [
    ["SIGINT", 0],
    ["SIGKILL", 1],
  ] as const) {
    const harness = stp(folder, command);
    const isUnderWay = `SELECT 1 FROM attempts WHERE iteration = ${iteration} AND correct IS NOT NULL`;
    await vi.waitFor(() => expect(query("broken", isUnderWay).length).toBeGreaterThan(1), {
      timeout: 120_000,
      interval: 20,
    });
    harness.kill(signal);
    const { stderr } = await harness;
    if (signal === "SIGINT") expect(stderr).toContain("stopped by SIGINT. The same command resumes it.");
    kept.push(...query("broken", verified));
  }
  expect((await stp(folder, command)).exitCode).toBe(0);
  expect(manifests("broken")).toEqual(manifests("whole").slice(0, 2));
  // A proof that had been checked again would have another time.
  expect(query("broken", verified)).toEqual(expect.arrayContaining(kept));
}, 400_000);

it("does nothing more for a finished run, and refuses to make it another one", async () => {
  const before = await status("whole");
  expect((await stp(folder, "run --run whole")).stdout).toBe(first.stdout);
  writeFileSync(join(folder, "other.jsonl"), jsonLines(STARTER.slice(0, 2)));
  for (const [flags, reason] of [
    ["--samples 9", "prove.samples was 8 and is now 9"],
    ["--dataset other.jsonl", "the dataset's statements or their header differ"],
  ]) {
    expect(await stp(folder, `run --run whole ${flags}`)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(reason!),
    });
  }
  expect(await status("whole")).toEqual(before);
});

it("refuses a second process on a run", async () => {
  const harness = stp(folder, "run --run busy");
  await vi.waitFor(() => expect(existsSync(join(folder, "busy", "config.toml"))).toBe(true), 60_000);
  const second = await stp(folder, "run --run busy");
  harness.kill();
  await harness;
  expect(second).toMatchObject({ exitCode: 2, stderr: "stp: busy: another stp is running there" });
});

it("exports proofs that stp verify and plain lean accept", async () => {
  await stp(folder, "export --run whole --proofs --out proofs");
  const rows = readJsonLines(folder, "proofs", "part-00000.jsonl");
  expect(rows).toHaveLength((await status("whole")).proved);
  const verdicts = parseLines((await stp(folder, "verify proofs/part-00000.jsonl --timeout 120")).stdout);
  expect(verdicts.map(({ id, ok }) => [id, ok])).toEqual(rows.map(({ id }) => [id, true]));
  const { environment } = await openWorkspace(undefined, quiet);
  const input = [rows[0].header, ...rows.map(({ statement, proof }) => statement + proof)].join("\n\n");
  expect((await execa("lean", ["--stdin"], { input, env: environment })).stdout).not.toMatch(/error|sorry/);
});

it("exports an iteration as the run wrote it", async () => {
  await stp(folder, "export --run whole --iteration 1 --format parquet --out again");
  const bytes = (...path: string[]) => readFileSync(join(folder, ...path, "part-00000.parquet"));
  expect(bytes("again").equals(bytes("whole", "shards", "iteration-0001"))).toBe(true);
  expect((await stp(folder, "export --run whole --iteration 3 --out none")).stderr).toContain(
    "has iterations 0 to 2",
  );
});

it("exports the final data, and trains a checkpoint on it that a new run can start from", async () => {
  await stp(folder, "export --run whole --final --out final");
  const rows = readJsonLines(folder, "final", "part-00000.jsonl");
  expect(
    new Set(rows.map(({ role, iteration }) => `${role} ${iteration < 0 ? "initial" : "found"}`)),
  ).toEqual(new Set(["prover initial", "conjecturer initial", "prover found"]));
  expect((await stp(folder, "train --final --run whole --out model")).stdout).toContain(
    `Trained on ${rows.length} rows`,
  );
  expect(
    (await stp(folder, `${RUN} --run next --iterations 1 --samples 1 --set policy.checkpoint=model`))
      .exitCode,
  ).toBe(0);
  expect(readFileSync(join(folder, "next/checkpoints/initial/model.json"), "utf8")).toBe(
    readFileSync(join(folder, "model/model.json"), "utf8"),
  );
});

it("sets aside a statement whose answer is still sorry, even where a macro hides that from Lean", async () => {
  const header = 'macro "answer(" term ")" : term => `(True)\nabbrev solution : Nat := sorry\n';
  const claims = { hidden: "answer(sorry) ↔ 1 = 1", open_answer: "solution = solution", plain: "1 = 1" };
  const rows = Object.entries(claims).map(([id, claim]) => ({
    header,
    statement: `theorem ${id} : ${claim}`,
  }));
  writeFileSync(join(folder, "answers.jsonl"), jsonLines(rows));
  const { stderr } = await stp(folder, "run --run answers --dataset answers.jsonl --iterations 1");
  expect(stderr).toMatch(/set aside hidden: .*fill in its answer\nset aside open_answer: .*`solution`/);
  expect(await status("answers")).toMatchObject({ statements: 1, setAside: 2, proved: 1 });
});

it("keeps a setting for the run until it is unset", async () => {
  await stp(folder, "run --run whole --set keep.checkpoints=9");
  expect((await stp(folder, "run --run whole")).stderr).toBe("");
  expect((await stp(folder, "run --run whole --unset keep.checkpoints")).stderr).toBe(
    "Resuming; keep.checkpoints was 9 and is now unset.",
  );
});
