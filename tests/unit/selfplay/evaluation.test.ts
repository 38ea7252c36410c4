/** An evaluation that is kept in a folder. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { PromptTooLong } from "../../../src/core/policy.js";
import { refusal } from "../../../src/core/verifier.js";
import { readStatements } from "../../../src/data/statements.js";
import { evaluate as evaluateInMemory } from "../../../src/eval/evaluate.js";
import { evaluate, type Policy, selfPlay, type Verifier } from "../../../src/index.js";
import { statusOf, statusText } from "../../../src/report/status.js";
import { withRun } from "../../../src/store/run-folder.js";
import { configWith } from "../../support/config.js";
import { jsonLines, readJsonLines, temporaryFolder } from "../../support/files.js";
import { claim, scriptedVerifier } from "../../support/scripted.js";

const ROWS = Array.from({ length: 20 }, (_, number) => ({
  statement: claim(`s${number}`, number),
  split: number < 12 ? "test" : "valid",
  ...(number >= 14 && { class: "wordings" }),
}));

/** Right, cut off or wrong, by the seed. */
const policy: Policy = {
  load: async () => {},
  conjecture: async () => [],
  prove: async (_, { samples, randomSeed }) =>
    Array.from({ length: samples }, (_, index) => {
      const roll = (randomSeed + index) % 7;
      return roll === 1 ? { proof: "", unread: "cut-off" } : { proof: roll === 0 ? " right" : ` no ${roll}` };
    }),
};

function evaluation() {
  const folder = temporaryFolder({ "set.jsonl": jsonLines(ROWS), "checkpoint/weights": "1" });
  const [run, set] = [join(folder, "eval"), join(folder, "set.jsonl")];
  const settings = {
    dataset: { files: [set] },
    prove: { samples: 4 },
    run: { errorBudget: 0.1 },
    policy: { checkpoint: join(folder, "checkpoint") },
  };
  const launch = (options = {}, more = {}) =>
    evaluate({ run, policy, verifier: scriptedVerifier, settings: { ...settings, ...more }, ...options });
  const inMemory = async (parts = {}) => {
    const shared = { config: configWith(settings), signal: new AbortController().signal, emit: () => {} };
    const context = { ...shared, policy, verifier: scriptedVerifier, ...parts };
    return evaluateInMemory(context, await readStatements([set], ""), 4);
  };
  return { folder, run, set, launch, inMemory };
}

it("gives the figures of one that is not kept, with splits, classes and cut-off replies", async () => {
  const { run, launch, inMemory } = evaluation();
  const results = await launch();
  expect(results).toEqual(await inMemory());
  expect(results!.map(({ split }) => split)).toEqual(["all", "test", "valid"]);
  expect(results![0]!.verdicts!["cut-off"]).toBeGreaterThan(0);

  const rows = readJsonLines(run, "results.jsonl");
  expect(rows.map(({ samples }) => samples)).toEqual([...Array(14).fill(4), 1, 1, 1, 1, 0, 0]);
  expect(rows.filter(({ solved }) => solved).length / 20).toBe(results![0]!.passAtK.at(-1)!.passRate);
  expect(rows.map(({ proofs }) => proofs)).toEqual(
    rows.map((row) => (row.correct ? [{ proof: " right" }] : [])),
  );
  expect(await withRun(run, ({ store }) => statusText(statusOf(store)))).toContain("pass@k");
});

it("needs neither its files nor its model once it is finished", async () => {
  const { set, launch } = evaluation();
  const results = await launch();
  writeFileSync(set, "");
  const gone = () => Promise.reject(new Error("the server is gone"));
  expect(await launch({ settings: {}, policy: { ...policy, load: gone, prove: gone } })).toEqual(results);
});

it("leaves out what met a fault or did not fit, and takes it up on resuming", async () => {
  const { run, launch, inMemory } = evaluation();
  const verifier: Verifier = {
    ...scriptedVerifier,
    verify: async (theorem, proofs) =>
      theorem.statement.includes("s3 ")
        ? proofs.map(() => refusal("error", "down"))
        : scriptedVerifier.verify(theorem, proofs),
  };
  const prove: Policy["prove"] = (theorem, draw) =>
    draw.name === "s5" ? Promise.reject(new PromptTooLong("long")) : policy.prove(theorem, draw);
  const troubled = { verifier, policy: { ...policy, prove } };
  const first = await launch(troubled);
  expect(first).toEqual(await inMemory(troubled));
  expect(first![0]!.statements).toBe(18);

  const asked: unknown[] = [];
  const watched: Policy["prove"] = (theorem, draw) => (asked.push(draw.name), policy.prove(theorem, draw));
  const results = await launch({ policy: { ...policy, prove: watched } });
  expect(results).toEqual(await inMemory());
  expect(asked).toEqual(["s5"]);
  expect(readJsonLines(run, "metrics.jsonl")).toMatchObject([{ proofs: 60, evaluation: results }]);
});

it("refuses to resume with another model, checkpoint, limit or set, by name", async () => {
  const { folder, set, launch } = evaluation();
  await launch();
  await expect(launch({}, { policy: { model: "other" } })).rejects.toThrow(
    'policy.model was unset and is now "other"',
  );
  await expect(launch({}, { prove: { samples: 8 } })).rejects.toThrow("prove.samples was 4 and is now 8");
  await expect(launch({}, { verify: { timeout: 5 } })).rejects.toThrow("verify.timeout was 60 and is now 5");
  await expect(launch({}, { policy: { informal: false } })).rejects.toThrow("policy.informal was true");
  await launch({}, { conjecture: { oversample: 9 }, trainer: { kind: "none" } });

  writeFileSync(set, jsonLines([...ROWS, { statement: claim("more", 20) }]));
  await expect(launch()).rejects.toThrow("added: more");
  writeFileSync(join(folder, "checkpoint", "weights"), "2");
  await expect(launch()).rejects.toThrow(/policy.checkpoint, .* has other content/);
});

it("is not resumed as a run, nor a run as an evaluation", async () => {
  const { folder, run, set, launch } = evaluation();
  const parts = { policy, verifier: scriptedVerifier };
  await launch();
  await expect(selfPlay({ run, ...parts })).rejects.toThrow("holds an evaluation");
  const other = join(folder, "run");
  await selfPlay({
    run: other,
    ...parts,
    settings: { dataset: { files: [set] }, run: { iterations: 1, preset: "paper" } },
  });
  await expect(launch({ run: other })).rejects.toThrow("holds a run of `stp run`");
});

it("warns of replies that are all cut off, and measures them all the same", async () => {
  const { launch } = evaluation();
  const warnings: string[] = [];
  const prove: Policy["prove"] = async (_, { samples }) =>
    Array(samples).fill({ proof: "", unread: "cut-off" });
  const onEvent = (event) => event.type === "warning" && warnings.push(event.message);
  const results = await launch({ policy: { ...policy, prove }, onEvent }, { prove: { samples: 16 } });
  expect(results![0]).toMatchObject({ statements: 20, verdicts: { "cut-off": 240 } });
  expect(warnings).toEqual([expect.stringContaining("Raise policy.maxTokens")]);
});
