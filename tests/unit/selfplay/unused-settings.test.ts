/** Settings that the chosen method or parts ignore. */
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { parseArms } from "../../../src/compare/arms.js";
import { preflight } from "../../../src/compare/preflight.js";
import { assignmentsOf, parseAssignment, readConfigFile } from "../../../src/config/load.js";
import { packagePath } from "../../../src/core/paths.js";
import { resolveConfig } from "../../../src/selfplay/settings.js";
import { unusedSettings } from "../../../src/selfplay/unused-settings.js";
import { signal } from "../../support/builtin.js";
import { quiet } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { scriptedRun } from "../../support/scripted.js";

const parse = (text: string) => text.split(" ").map(parseAssignment);

it.each([
  ["run.preset=paper additions.refute=true additions.screen=false", "additions.refute"],
  [
    "run.method=expert-iteration additions.guide=true conjecture.oversample=2",
    "additions.guide conjecture.oversample",
  ],
  [
    "run.method=sampling trainer.kind=torch trainer.epochs=2 trainer.initialData=a",
    "trainer.kind trainer.epochs",
  ],
  ["run.method=expert-iteration additions.stopEarly=true additions.refute=true", "additions.refute"],
  ["run.method=no-conjectures additions.restate=true conjecture.oversample=2", "conjecture.oversample"],
  ["run.method=sampling trainer.kind=none conjecture.oversample=3", ""],
  ["trainer.kind=command trainer.command=x trainer.learningRate=0.1", "trainer.learningRate"],
  ["policy.maxTokens=99 policy.reload=lora policy.temperature=0.5", "policy.maxTokens policy.reload"],
  ["policy.kind=onnx policy.maxTokens=99 policy.url=http://127.0.0.1:1", "policy.url"],
  ["stuck.after=2 stuck.budget=9", "stuck.after stuck.budget"],
  ["stuck.after=2 stuck.budget=9 additions.restate=true", "stuck.budget"],
  ["queue.name=mine verify.repl=repl", "queue.name verify.repl"],
  ["verify.kind=queue queue.name=mine", ""],
])("of %s, finds %j unused", (text, keys) => {
  expect([...unusedSettings(resolveConfig(parse(text)), parse(text)).keys()].join(" ")).toBe(keys);
});

it("finds none among the defaults, or in the examples", async () => {
  const examples = readdirSync(packagePath("examples")).filter((name) => name.endsWith(".toml"));
  const files = await Promise.all(examples.map((name) => readConfigFile(packagePath("examples", name))));
  for (const given of [assignmentsOf(resolveConfig([]), "test"), ...files])
    expect([...unusedSettings(resolveConfig(given), given)]).toEqual([]);
});

it("tells a program, and only when it gives them", async () => {
  const { launch, warnings } = scriptedRun();
  await launch({ settings: { additions: { guide: true, easier: true }, policy: { temperature: 0.5 } } });
  await launch();
  expect(warnings).toEqual([
    'additions.guide, additions.easier are not used, since run.preset is "paper"',
    "policy.temperature is not used, since the program has its own policy",
  ]);
});

it("reports in a comparison only what no arm uses, and an arm's own", async () => {
  const lines: string[] = [];
  const arms = parseArms([
    "default",
    "sampling",
    "mine:paper,additions.frontier=true,additions.restate=true",
  ]);
  const plan = {
    folder: temporaryFolder(),
    arms,
    seeds: [0, 1],
    shared: parse("conjecture.oversample=2 queue.name=q"),
  };
  await preflight(plan, { signal, emit: quiet, notify: (line) => lines.push(line) });
  expect(lines).toEqual([
    'queue.name is not used, since verify.kind is "native"',
    '--arm mine: additions.restate is not used, since run.preset is "paper"',
  ]);
});
