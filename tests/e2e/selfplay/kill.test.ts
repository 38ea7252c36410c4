/** `kill -9` at every kind of write, with a scripted policy, verifier and trainer. */
import { execa } from "execa";
import { it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { jsonLines, temporaryFolder } from "../../support/files.js";
import { expectToSurvive, type KillPoint, SETTINGS } from "../../support/killed-run.js";
import { claim } from "../../support/scripted.js";

const KILL_POINTS: KillPoint[] = [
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

const rows = (first: number, count: number) =>
  jsonLines(
    Array.from({ length: count }, (_, index) => ({ statement: claim(`s${first + index}`, first + index) })),
  );

function survives(settings: string, statements: number, points: KillPoint[]) {
  const folder = temporaryFolder({
    "stp.toml": settings,
    "header.lean": "",
    "set.jsonl": rows(0, statements),
    "held.jsonl": rows(100, 3),
  });
  const script = packagePath("tests", "support", "scripted-run.js");
  return expectToSurvive(folder, points, (run, workers, env) =>
    execa(process.execPath, [script, run, String(workers)], { cwd: folder, env, reject: false }),
  );
}

it("loses nothing, repeats nothing, and ends with an undisturbed run's bytes", () =>
  survives(SETTINGS, 40, KILL_POINTS));

it("does so with repairs too", () =>
  survives(`repair.rounds = 2\npolicy.template = "goedel-v2"\n${SETTINGS}`, 12, [
    ["INSERT INTO repairs", 10],
    ["UPDATE proofs SET verdict", 30],
    ["INSERT INTO repairs", 20],
    ["INSERT INTO rescues", 1],
    ["INTO evaluations", 2],
    ["UPDATE repairs", 10],
  ]));
