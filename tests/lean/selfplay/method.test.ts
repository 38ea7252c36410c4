/** The whole loop on real Lean, with a scripted policy, so that every row can be worked out by hand. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import type { Settings } from "../../../src/config/schema.js";
import type { Policy } from "../../../src/core/policy.js";
import type { TrainingJob } from "../../../src/core/trainer.js";
import type { Verdict, Verifier } from "../../../src/core/verifier.js";
import { selfPlay } from "../../../src/index.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { finalRows } from "../../../src/selfplay/rows.js";
import { RunFolder } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";
import { openTestVerifier } from "../../support/lean.js";

const HEADER = "def two := 2";
const COMMUTE = " exact Nat.add_comm _ _";
const theorem = (name: string, claim: string) => `theorem ${name} (a : Nat) : ${claim} := by`;

const DATASET = Object.entries({
  easy: "a = a",
  hard: "a + 1 = 1 + a",
  broken: "a = absent",
  ...Object.fromEntries([1, 2, 3, 4].map((index) => [`false${index}`, `a < ${index}`])),
}).map(([id, claim]) => ({ id, header: HEADER, statement: theorem(id, claim), weight: 1 }));

/** With the correct ones among 8 samples. */
const CONJECTURES: [string, string[]][] = [
  [theorem("barely", "a + two = two + a"), [COMMUTE, COMMUTE]],
  [theorem("otherwise", "a + 3 = 3 + a"), [" omega"]],
  [theorem("often", "a + 4 = 4 + a"), [COMMUTE, " omega", " omega"]],
  [theorem("wrong", "a + 5 = a"), []],
  [theorem("barely_again", "a + two  =  two + a"), []],
  [theorem("from_dataset", "a < 1"), []],
  [theorem("ill_formed", "a = absent a"), []],
  ["nonsense", []],
];

const CORRECT = new Map([
  ...CONJECTURES,
  [DATASET[0]!.statement, Array(8).fill(" rfl")],
  [DATASET[1]!.statement, [COMMUTE, COMMUTE]],
]);

async function launch(
  sections: Settings,
  wrap = (verifier: Verifier) => verifier,
  path = join(temporaryFolder(), "run"),
) {
  const settings = {
    dataset: { files: [temporaryFile("set.jsonl", jsonLines(DATASET))] },
    prove: { samples: 8, revisitRate: 0 },
    conjecture: { trivialLemmaRate: 0, oversample: 4 },
    reward: { timePenalty: 0 },
    ...sections,
    run: { preset: "paper" as const, ...sections.run },
  };
  const calls = {
    loaded: [] as string[],
    proved: [] as string[],
    jobs: [] as TrainingJob[],
    events: [] as object[],
  };
  const policy: Policy = {
    load: async (checkpoint) => void calls.loaded.push(checkpoint),
    prove: async ({ statement }, { samples }) => {
      calls.proved.push(statement);
      return Array.from({ length: samples }, (_, index) => ({
        proof: CORRECT.get(statement)?.[index] ?? " fail",
      }));
    },
    conjecture: async ({ proof }, { samples }) =>
      Array.from({ length: samples }, (_, index) =>
        proof === COMMUTE ? CONJECTURES[index]![0] : DATASET[0]!.statement,
      ),
  };
  // Three of the false statements are nearest `barely`, and one `otherwise`.
  const embed = async (statements: readonly string[]) =>
    statements.map((text) => Float32Array.from(/otherwise|false4/.test(text) ? [0, 1] : [1, 0]));
  const verifier = wrap(await openTestVerifier());
  const failure = await selfPlay({
    ...{ run: path, settings, policy, verifier, embedder: { embed } },
    trainer: { train: async (job) => void calls.jobs.push(job) },
    onEvent: (event) => calls.events.push(event),
  }).catch((error) => error);
  const run = new RunFolder(path);
  onTestFinished(() => run.close());
  const config = run.store.fact("config");
  const rows = (iteration: number) => readJsonLines(run.shards(iteration), "part-00000.jsonl");
  return { ...calls, run, config, rows, failure, summaries: run.store.finishedIterations() };
}

const digest = ({ role, statement, target, weight }: Record<string, string>) => [
  role,
  /theorem (\w+)/.exec(statement!)![1],
  target,
  weight,
];

it("rewards what the method says, and trains on it", async () => {
  const { summaries, rows, jobs, loaded, events, run, config } = await launch({ run: { iterations: 2 } });
  expect(events).toContainEqual({
    type: "set-aside",
    id: "broken",
    reason: expect.stringContaining("absent"),
  });
  expect(summaries[0]).toMatchObject({ samples: 48, conjectures: 0, proved: 2, cumulativePassRate: 1 / 3 });
  expect(rows(0).map(digest)).toEqual([["prover", "hard", COMMUTE, Math.exp(-0.023)]]);

  // 16 conjectures; then 8 proofs each of 4 false statements, the hard one and 4 conjectures.
  expect(summaries[1]).toMatchObject({ samples: 88, proofs: 72, conjectures: 4, proved: 2 });
  expect(summaries[1]!.funnel).toEqual({
    seeds: 2,
    sampled: 16,
    distinct: 6,
    wellFormed: 4,
    kept: 4,
    provable: 3,
    barelyProvable: 2,
    elegant: 2,
    rewarded: 2,
  });
  const target = (index: number) => `\n${CONJECTURES[index]![0]}\n</hard theorem>`;
  expect(rows(1).map(digest).sort()).toEqual([
    ["conjecturer", "barely", target(0), 1.5],
    ["conjecturer", "otherwise", target(1), 0.5],
    ["prover", "barely", COMMUTE, Math.exp(-0.023)],
    ["prover", "hard", COMMUTE, Math.exp(-0.023)],
    ["prover", "often", COMMUTE, Math.exp(-0.023) / 2],
    ["prover", "often", " omega", Math.exp(-0.006) / 2],
    ["prover", "otherwise", " omega", Math.exp(-0.006)],
  ]);

  const [withLemma, without] = rows(1).filter(({ role }) => role === "conjecturer");
  expect(withLemma.prompt).toContain(
    `${HEADER}\n\n<lemma>\ntheorem Nat.add_comm (n m : Nat) : n + m = m + n\n<easy theorem>\n${DATASET[1]!.statement}${COMMUTE}\n<hard theorem>`,
  );
  expect([withLemma.seed_id, withLemma.seed_lemma, without.seed_lemma]).toEqual([
    "hard",
    "Nat.add_comm",
    "trivial",
  ]);

  expect(loaded.slice(-2)).toEqual([undefined, run.checkpoint(0)]);
  expect(jobs.map(({ checkpoint }) => checkpoint)).toEqual(loaded.slice(-2));
  expect(readFileSync(jobs[1]!.shards[0]!, "utf8")).toContain("barely");
  expect(
    [...finalRows(run.store, new Renderer(), config, [])].map((row) => digest(row as never)[1]).sort(),
  ).toEqual(["barely", "easy", "hard", "otherwise"]);
});

it("forgets a proof after three iterations, and keeps the checkpoint when a shard is empty", async () => {
  const { summaries, events } = await launch({
    run: { iterations: 4, method: "expert-iteration" },
    prove: { samples: 8, revisitRate: 0, revisitBelow: 0 },
  });
  expect(summaries.map(({ rows, trained, conjectures }) => [rows, trained, conjectures])).toEqual([
    ...Array(3).fill([1, true, 0]),
    [0, false, 0],
  ]);
  expect(events).toContainEqual({
    type: "warning",
    message: expect.stringContaining("iteration 3 rewarded nothing"),
  });
});

it("neither conjectures nor trains when sampling", async () => {
  const { summaries, jobs, loaded } = await launch({ run: { iterations: 2, method: "sampling" } });
  expect(summaries.map(({ samples }) => samples)).toEqual([48, 40]);
  expect(jobs).toEqual([]);
  expect(loaded.at(-1)).toBe(loaded.at(-2));
});

function changeVerdicts(changeFor: (statement: string) => Partial<Verdict>) {
  return (verifier: Verifier): Verifier =>
    Object.assign(Object.create(verifier), {
      verify: async (...[theorem, proofs]: Parameters<Verifier["verify"]>) => {
        const verdicts = await verifier.verify(theorem, proofs);
        return verdicts.map((verdict) => ({ ...verdict, ...changeFor(theorem.statement) }));
      },
    });
}

it("stops on a fault of the verifier, scores nothing by it, and draws nothing twice on resuming", async () => {
  const failing = changeVerdicts((statement) => (statement.includes("hard") ? { verdict: "error" } : {}));
  const broken = await launch({ run: { iterations: 1 } }, failing);
  expect(broken.failure.message).toContain("the verifier keeps failing on hard");
  const resumed = await launch({ run: { iterations: 1 } }, undefined, broken.run.path);
  expect(resumed.summaries[0]).toMatchObject({ samples: 48, proved: 2 });
  expect([...broken.proved, ...resumed.proved]).toHaveLength(6);
});

it("starts with the statements that were slowest last time, and counts new ones as average", async () => {
  const slowOnOne = changeVerdicts((statement) => ({ ms: statement.includes("false3") ? 5000 : 1 }));
  const { proved } = await launch({ run: { iterations: 2 } }, slowOnOne);
  const kinds = proved
    .slice(6)
    .map((text) => DATASET.find(({ statement }) => statement === text)?.id ?? "new");
  expect(kinds.slice(0, 5)).toEqual(["false3", "new", "new", "new", "new"]);
  expect(kinds.slice(5).toSorted()).toEqual(["false1", "false2", "false4", "hard"]);
});
