/** `kill -9` at seeded points in every stage, with real Lean, the built-in policy and the additions that tests/classes leaves. */
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { deriveSeed, Random } from "../../../src/core/random.js";
import { NO_ADDITIONS } from "../../../src/selfplay/settings.js";
import { RunFolder, withRun } from "../../../src/store/run-folder.js";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { jsonLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";

const SETTINGS = `
dataset = { files = ["set.jsonl"], header = "header.lean" }
run.iterations = 3
prove.samples = 8
reward = { timePenalty = 0, conjectureMaxPassRate = 0.5 }
eval = { files = ["held.jsonl"], samples = 2 }
keep = { checkpoints = 1, failedSamples = 2 }
verify.timeout = 600
${Object.keys(NO_ADDITIONS)
  .filter((name) => !["restate", "search"].includes(name))
  .map((name) => `additions.${name} = true`)
  .join("\n")}`;

/** Its attempt stops early, after several rounds. */
const EASY = { id: "easy", statement: "theorem easy (a b : Nat) (h : a < b) : a + 1 ≤ b + 2 := by" };

/** In the order in which a run meets them: a write, and the latest of its repeats at which to kill. */
const KILL_POINTS: [write: string, latest: number][] = [
  ["INSERT INTO statements", 10],
  ["rename .*run.partial", 1],
  ["UPDATE statements SET status = \\?", 10],
  ["INSERT INTO attempts", 10],
  ["INSERT INTO proofs", 30],
  ["INTO requests", 5],
  ["UPDATE proofs SET verdict", 20],
  ["INSERT INTO early_stops", 1],
  ["INSERT INTO prover_rewards", 2],
  ["writeFile .*part-00000", 3],
  ["rename .*shards", 1],
  ["writeFile .*checkpoints", 1],
  ["rename .*checkpoints", 1],
  ["INTO evaluations", 3],
  ["INSERT INTO iterations", 1],
  ["INTO negations", 2],
  ["INSERT INTO seeds", 4],
  ["INSERT INTO conjectures", 10],
  ["INSERT INTO conjecture_notes", 10],
  ["UPDATE conjectures", 10],
  ["INSERT INTO statements", 3],
  ["INSERT INTO attempts", 10],
  ["UPDATE attempts SET samples", 5],
  ["UPDATE attempts SET \\(samples, correct", 5],
  ["INSERT INTO conjecturer_rewards", 1],
  ["INSERT INTO iterations", 1],
  ["rename .*checkpoints/iteration-0000", 1],
  ["rm .*checkpoints/.iteration-0000.partial", 1],
  ["UPDATE proofs SET verdict", 20],
  ["UPDATE proofs SET rowid", 10],
];

function contents(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return paths.map((path) => [
    path,
    statSync(join(folder, path)).isFile() && readFileSync(join(folder, path), "latin1"),
  ]);
}

/** The random seeds of the draws that are stored, and the verdicts, whose times would differ if checked again. */
function finishedWork(path: string) {
  if (!RunFolder.exists(path)) return { draws: [], verdicts: [] };
  return withRun(path, ({ store: { sql } }) => ({
    draws: sql
      .all<{ kind: string; iteration: number; id: number }>(
        `SELECT 'prove' AS kind, iteration, statement_id AS id FROM attempts WHERE samples > 1
         UNION SELECT 'conjecture', iteration, id FROM seeds JOIN conjectures ON seed_id = id
           WHERE id NOT IN (SELECT seed_id FROM aims WHERE aim = 'harvested')`,
      )
      .map(({ kind, iteration, id }) => String(deriveSeed(0, kind, iteration, id))),
    verdicts: sql.all("SELECT attempt_id, position, verdict, ms FROM proofs WHERE verdict IS NOT NULL"),
  }));
}

it("loses nothing, repeats nothing, and ends with an undisturbed run's bytes", async () => {
  const folder = temporaryFolder({
    "stp.toml": SETTINGS,
    "header.lean": `${STARTER_HEADER}\nset_option maxHeartbeats 5000\n`,
    "set.jsonl": jsonLines([...STARTER.filter((_, index) => index % 20 === 0), EASY]),
    "held.jsonl": jsonLines(STARTER.slice(1, 4)),
  });
  const [whole, broken, log] = ["whole", "run", "draws.log"].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  expect((await stp(folder, "run --config stp.toml --run whole --workers 2")).exitCode).toBe(0);

  const NODE_OPTIONS = `--import ${pathToFileURL(packagePath("tests", "support", "kill-switch.js"))}`;
  const random = new Random("kill points");
  const drawn = new Set<string>();
  for (const [KILL_AT, latest] of [...KILL_POINTS, [undefined, 1] as const]) {
    const before = await finishedWork(broken);
    const env = { NODE_OPTIONS, KILL_AT, KILL_COUNT: String(1 + random.below(latest)) };
    const { signal, exitCode, stderr } = await stp(
      folder,
      `run --config stp.toml --run run --workers ${1 + random.below(3)}`,
      env,
    );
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
  for (const part of ["shards", "checkpoints"])
    expect(contents(join(broken, part))).toEqual(contents(join(whole, part)));
  const counts = (run: string) =>
    readJsonLines(run, "metrics.jsonl").map((summary) => ({ ...summary, seconds: 0, stages: {} }));
  expect(counts(broken)).toEqual(counts(whole));
  expect(counts(whole).map(({ verdicts }) => verdicts.timeout ?? verdicts.memory)).toEqual(
    Array(3).fill(undefined),
  );
}, 900_000);
