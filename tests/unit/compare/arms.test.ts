/** Arms as they are written, and the settings that their runs get. */
import { expect, it } from "vitest";
import { controlAmong, parseArms } from "../../../src/compare/arms.js";
import { plannedRun } from "../../../src/compare/plan.js";
import { parseAssignment } from "../../../src/config/load.js";
import { InputError } from "../../../src/core/errors.js";
import { readDataset, readEvalFiles } from "../../../src/data/statements.js";
import { jsonLines, temporaryFile } from "../../support/files.js";

function runsOf(specs?: string[], shared: string[] = [], budget?: number) {
  const plan = { folder: "/out", arms: parseArms(specs), seeds: [7], shared: shared.map(parseAssignment) };
  return plan.arms.map((arm) => plannedRun(plan, arm, 7, budget));
}

it("has five arms, whatever method the shared settings name", () => {
  const runs = runsOf(undefined, ["run.method=sampling"]);
  expect(runs.map(({ path, config: { run } }) => [path, run.method, run.preset, run.seed])).toEqual([
    ["/out/default-seed-7", "stp", "default", 7],
    ["/out/paper-seed-7", "stp", "paper", 7],
    ["/out/expert-iteration-seed-7", "expert-iteration", "paper", 7],
    ["/out/sampling-seed-7", "sampling", "paper", 7],
    ["/out/no-conjectures-seed-7", "no-conjectures", "default", 7],
  ]);
});

it("makes no-conjectures differ from default in its method alone, whatever is shared", () => {
  for (const shared of [[], ["additions.frontier=true", "additions.refute=false", "reward.window=1"]]) {
    const [full, control] = runsOf(["default", "no-conjectures"], shared).map(({ config }) => config);
    expect(control).toEqual({ ...full, run: { ...full!.run, method: "no-conjectures" } });
  }
});

it("gives a published method the scheduling that it or the command sets", () => {
  const runs = runsOf(["paper", "own:sampling,additions.stopEarly=true"], ["additions.spaceRevisits=true"]);
  const on = runs.map(({ config: { additions } }) =>
    Object.keys(additions).filter((name) => additions[name]),
  );
  expect(on).toEqual([["spaceRevisits"], ["stopEarly", "spaceRevisits"]]);
});

it.each([
  [["default", "expert-iteration", "no-conjectures"], "no-conjectures"],
  [["default", "expert-iteration"], "expert-iteration"],
  [["mine", "default"], "mine"],
])("takes among %j the control %s", (names, control) => {
  expect(controlAmong(names)).toBe(control);
});

it("measures no checkpoint along the way unless asked, and keeps the one that it will", () => {
  const configOf = (...shared: string[]) => runsOf(["paper"], ["eval.files=/held", ...shared])[0]!.config;
  expect(configOf("keep.checkpoints=1")).toMatchObject({
    eval: { eachIteration: false },
    keep: { checkpoints: 2 },
  });
  expect(configOf("eval.eachIteration=true").eval.eachIteration).toBe(true);
});

it("puts an arm's settings over its base and the shared ones, and splits at no comma of a value", () => {
  const spec = `k-0.5:sampling, prove.samples=4,trainer.command=["a,b=c]", 'd:e'],trainer.model="x,y"`;
  const [own, plain] = runsOf([spec, "plain:reward.window=1"], ["prove.samples=2"]);
  expect(own!.config).toMatchObject({
    run: { method: "sampling" },
    prove: { samples: 4 },
    trainer: { command: ["a,b=c]", "d:e"], model: "x,y" },
  });
  expect(plain!.config).toMatchObject({ run: { method: "stp", preset: "default" }, prove: { samples: 2 } });
});

it("reads its tables and held-out files when no column is named", async () => {
  const file = JSON.stringify(
    temporaryFile("set.jsonl", jsonLines([{ statement: "theorem t : True := by" }])),
  );
  const { config } = runsOf(["paper"], [`dataset.files=${file}`, `eval.files=${file}`])[0]!;
  expect(await readDataset(config.dataset)).toMatchObject([{ id: "t" }]);
  expect(await readEvalFiles(config)).toMatchObject([{ id: "t" }]);
});

it("shares one verdict cache, and lets no number of iterations cut a budget short", () => {
  expect(runsOf(["paper"], [], 900)[0]!.config).toMatchObject({
    run: { budget: 900, iterations: 900 },
    verify: { cache: "/out/verdicts.db" },
  });
  expect(runsOf(["paper"], ["verify.cache=/mine.db"])[0]!.config.verify.cache).toBe("/mine.db");
});

it.each([
  [["stp"], '"stp" is no built-in arm'],
  [["a:stp,reward.window=1"], '"stp" is no built-in arm'],
  [["a:"], "expected key=value"],
  [["a:reward.window=1,paper"], 'expected key=value, and not "paper"'],
  [["../a:reward.window=1"], "a name is"],
  [[":reward.window=1"], "a name is"],
  [["<b>:reward.window=1"], "a name is"],
  [["Paper:reward.window=1"], "that name is built in"],
  [["a:paper", "A:sampling"], "two arms have that name"],
  [["a:run.seed=1"], "run.seed is the same for all arms"],
  [["a:reward.windows=1"], "--arm a: there is no setting reward.windows"],
  [["a:reward.window=0"], "--arm a: reward.window = 0"],
])("refuses %j", (specs, message) => {
  expect(() => runsOf(specs)).toThrow(InputError);
  expect(() => runsOf(specs)).toThrow(message);
});
