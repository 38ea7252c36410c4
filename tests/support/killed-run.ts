/** Kills one run again and again with SIGKILL, and holds it to a run that was left alone. */
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { deriveSeed, Random } from "../../src/core/random.js";
import type { Sql } from "../../src/core/sqlite.js";
import { RunFolder, withRun } from "../../src/store/run-folder.js";
import { readJsonLines } from "./files.js";

/** The tests of stuck statements interrupt the other two additions, `restate` and `search`. */
export const SETTINGS = `
dataset = { files = ["set.jsonl"], header = "header.lean" }
run.iterations = 3
prove.samples = 8
reward = { timePenalty = 0, conjectureMaxPassRate = 0.5 }
eval = { files = ["held.jsonl"], samples = 2 }
keep = { checkpoints = 1, failedSamples = 2 }
verify.timeout = 600

[additions]
refute = true
screen = true
easier = true
harvest = true
guide = true
reuseLemmas = true
stopEarly = true
spaceRevisits = true
frontier = true
`;

/** A condition on `proofs`. An accepted one may yet be shortened, until its attempt is finished. */
export const IS_SETTLED = `verdict <> 'proved' OR attempt_id IN (SELECT id FROM attempts WHERE correct IS NOT NULL)`;

/** A pattern for the SQL or the file operation, and the latest of its repeats at which to kill. */
export type KillPoint = [write: string, latest: number];

type Launch = (
  run: string,
  workers: number,
  env?: Record<string, string | undefined>,
) => Promise<{ signal?: string; exitCode?: number; stderr: unknown }>;

function contents(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return paths.map((path) => [
    path,
    statSync(join(folder, path)).isFile() && readFileSync(join(folder, path), "latin1"),
  ]);
}

function evaluationDraws(sql: Sql) {
  const query = "SELECT name FROM attempts JOIN statements ON statements.id = statement_id WHERE samples > 0";
  return sql.column<string>(query).map((name) => String(deriveSeed(0, "eval", name)));
}

/** The random seeds of the draws that are stored, and the verdicts, whose times would differ if checked again. */
async function finishedWork(path: string) {
  if (!RunFolder.exists(path)) return { draws: [], verdicts: [] };
  return withRun(path, ({ store, store: { sql } }) => ({
    draws: store.fact("isEvaluation")
      ? evaluationDraws(sql)
      : sql
          .all<{ kind: string; iteration: number; id: number }>(
            `SELECT 'prove' AS kind, iteration, statement_id AS id FROM attempts WHERE samples > 1 AND iteration >= 0
         UNION SELECT 'conjecture', iteration, id FROM seeds JOIN conjectures ON seed_id = id
           WHERE id NOT IN (SELECT seed_id FROM aims WHERE aim = 'harvested')`,
          )
          .map(({ kind, iteration, id }) => String(deriveSeed(0, kind, iteration, id)))
          .concat(
            sql
              .tuples<[number, number, number, number]>(
                "SELECT iteration, statement_id, round, parent FROM repairs JOIN attempts ON id = attempt_id",
              )
              .map(([iteration, id, round, parent]) =>
                String(deriveSeed(deriveSeed(0, "prove", iteration, id), "repair", round, parent)),
              ),
          ),
    verdicts: sql.all(`SELECT attempt_id, position, verdict, ms FROM proofs WHERE ${IS_SETTLED}`),
  }));
}

/** `points` are in the order in which the run meets them. One that is never reached fails the test. */
export async function expectToSurvive(folder: string, points: KillPoint[], launch: Launch) {
  const [whole, broken, log] = [join(folder, "whole"), join(folder, "run"), join(folder, "draws.log")];
  const undisturbed = await launch("whole", 2);
  expect(undisturbed.exitCode, String(undisturbed.stderr)).toBe(0);
  rmSync(log, { force: true });

  const NODE_OPTIONS = `--import ${pathToFileURL(packagePath("tests", "support", "kill-switch.js"))}`;
  const random = new Random("kill points");
  const drawn = new Set<string>();
  for (const [KILL_AT, latest] of [...points, [undefined, 1] as const]) {
    const before = await finishedWork(broken);
    const env = { NODE_OPTIONS, KILL_AT, KILL_COUNT: String(1 + random.below(latest)) };
    const { signal, exitCode, stderr } = await launch("run", 1 + random.below(3), env);
    expect(signal ?? exitCode, `${KILL_AT}: ${stderr}`).toBe(KILL_AT ? "SIGKILL" : 0);
    const draws = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
    rmSync(log, { force: true });
    for (const seed of draws) drawn.add(seed);
    expect(
      draws.filter((seed) => before.draws.includes(seed)),
      KILL_AT,
    ).toEqual([]);
    expect((await finishedWork(broken)).verdicts, KILL_AT).toEqual(expect.arrayContaining(before.verdicts));
  }

  expect([...drawn]).toEqual(expect.arrayContaining((await finishedWork(broken)).draws));
  const isEvaluation = existsSync(join(whole, "results.jsonl"));
  if (isEvaluation)
    expect(readJsonLines(broken, "results.jsonl")).toEqual(readJsonLines(whole, "results.jsonl"));
  for (const part of isEvaluation ? [] : ["shards", "checkpoints"])
    expect(contents(join(broken, part))).toEqual(contents(join(whole, part)));
  const counts = (run: string) =>
    readJsonLines(run, "metrics.jsonl").map((summary) => ({ ...summary, seconds: 0, stages: {}, waits: {} }));
  expect(counts(broken)).toEqual(counts(whole));
  expect(counts(whole).map(({ verdicts }) => verdicts.timeout ?? verdicts.memory)).toEqual(
    Array(isEvaluation ? 1 : 3).fill(undefined),
  );
}
