/** `kill -9` in each stage of `stp run`, with real Lean and the built-in policy. kill.test.ts covers every write. */
import { it } from "vitest";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { jsonLines, stp, temporaryFolder } from "../../support/files.js";
import { expectToSurvive, type KillPoint, SETTINGS } from "../../support/killed-run.js";

/** Its attempt stops early, after several rounds. */
const EASY = { id: "easy", statement: "theorem easy (a b : Nat) (h : a < b) : a + 1 ≤ b + 2 := by" };

const KILL_POINTS: KillPoint[] = [
  ["UPDATE proofs SET verdict", 20],
  ["INSERT INTO early_stops", 1],
  ["writeFile .*checkpoints", 1],
  ["INTO negations", 2],
  ["UPDATE conjectures", 10],
  ["UPDATE attempts SET \\(samples, correct", 5],
];

it("loses nothing, repeats nothing, and ends with an undisturbed run's bytes", async () => {
  const folder = temporaryFolder({
    "stp.toml": SETTINGS,
    "header.lean": `${STARTER_HEADER}\nset_option maxHeartbeats 5000\n`,
    "set.jsonl": jsonLines([...STARTER.filter((_, index) => index % 20 === 0), EASY]),
    "held.jsonl": jsonLines(STARTER.slice(1, 4)),
  });
  await expectToSurvive(folder, KILL_POINTS, (run, workers, env) =>
    stp(folder, `run --config stp.toml --run ${run} --workers ${workers}`, env),
  );
}, 900_000);
