/** `stp run --from`, and a run that grows, with real Lean and the built-in policy. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, parseLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";
import { expectToSurvive, type KillPoint } from "../../support/killed-run.js";

const KILL_POINTS: KillPoint[] = [
  ["INSERT INTO copied_proofs", 2],
  ["INSERT INTO rescues", 1],
  ["INSERT INTO waiting_statements", 2],
  ["INSERT INTO added_statements", 2],
  ["INSERT INTO inheritance_checks", 2],
];

const SETTINGS = `
dataset.header = "one.lean"
run = { iterations = 1, preset = "paper" }
prove.samples = 8
reward = { timePenalty = 0, proverMaxPassRate = 1 }
conjecture.oversample = 1
`;

const rows = (claims: Record<string, string>) =>
  jsonLines(Object.entries(claims).map(([name, claim]) => ({ statement: `theorem ${name} ${claim} := by` })));

const ORDER = "(a b : Nat) (h : a < b) : a + 1 ≤ b";
const REST = "(n : Nat) (h : n % 12 = 7) : n % 4 = 3";

it("inherits what Lean accepts under the new header, grows, and survives kill -9 in both", async () => {
  const folder = temporaryFolder({
    "stp.toml": SETTINGS,
    "one.lean": "set_option maxHeartbeats 5000\nabbrev size : Nat := 1",
    "two.lean": "set_option maxHeartbeats 5000\nabbrev size : Nat := 2",
    "a.jsonl": rows({ order: ORDER, rest: REST, sized: ": size = 1" }),
    "first.jsonl": rows({ renamed: ORDER, sized: ": size = 1" }),
    "more.jsonl": rows({ rest: REST, order: "(a : Nat) : a ≤ a + 3" }),
  });
  await stp(folder, "run --config stp.toml --run a --dataset a.jsonl --workers 1");
  expect(readJsonLines(folder, "a", "metrics.jsonl")).toMatchObject([{ proved: 3, trained: true }]);

  const begun = new Set<string>();
  await expectToSurvive(folder, KILL_POINTS, async (run, _, env) => {
    const command = `run --from a --run ${run} --seed 0 --workers 1 --header two.lean --dataset first.jsonl`;
    const first = begun.has(run) ? undefined : await stp(folder, `${command} --iterations 1`, env);
    if (first && first.exitCode !== 0) return first;
    begun.add(run);
    return stp(folder, `${command} --dataset more.jsonl --iterations 3`, env);
  });
  expect(readJsonLines(folder, "run", "metrics.jsonl")).toMatchObject([
    { statements: 2, proved: 1, inherited: 1 },
    { statements: 4, proved: 3, inherited: 2, added: 2 },
    { statements: 4, proved: 3, inherited: 2 },
  ]);
  const tried = `SELECT DISTINCT name FROM attempts JOIN statements ON statements.id = statement_id
    WHERE kind = 'dataset' AND iteration >= 0 ORDER BY name`;
  expect(await withRun(join(folder, "run"), ({ store }) => store.sql.column(tried))).toEqual([
    "order",
    "sized",
  ]);
  await stp(folder, "export --run run --proofs --out proofs");
  const verdicts = parseLines((await stp(folder, "verify proofs/part-00000.jsonl --workers 1")).stdout);
  expect(verdicts.filter(({ ok }) => ok).map(({ id }) => id)).toEqual(["renamed", "rest", "order"]);
}, 900_000);

it("takes what a Lean file gains, unless that changes what an earlier statement means", async () => {
  const open = "theorem last : size + 1 = 2 := by sorry\n";
  const folder = temporaryFolder({ "Set.lean": `abbrev size := 1\n${open}` });
  const run = (iterations: number) =>
    stp(
      folder,
      `run --run run --dataset Set.lean --method sampling --samples 2 --workers 1 --iterations ${iterations}`,
    );
  await run(1);
  const gained = `abbrev size := 1\ndef other := 3\ntheorem earlier : other = 3 := rfl\n`;
  writeFileSync(join(folder, "Set.lean"), `${gained}instance : Add Nat := ⟨Nat.mul⟩\n${open}`);
  expect((await run(2)).stderr).toContain("under another header: last");
  writeFileSync(join(folder, "Set.lean"), gained + open);
  expect((await run(2)).stdout).toContain("Statements were added: 1 in iteration 1.");
});
