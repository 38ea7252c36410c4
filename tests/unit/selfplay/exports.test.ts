/** What `stp export` writes for other trainers. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { describe, expect, it } from "vitest";
import type { Settings } from "../../../src/config/schema.js";
import { refusal, type Verifier } from "../../../src/core/verifier.js";
import { writeLeanFolder } from "../../../src/data/lean-folder.js";
import { readDataset } from "../../../src/data/statements.js";
import { withRun } from "../../../src/store/run-folder.js";
import { configWith } from "../../support/config.js";
import { exported } from "../../support/export.js";
import { jsonLines, temporaryFile, temporaryFolder } from "../../support/files.js";
import { claim, scriptedRun, scriptedVerifier } from "../../support/scripted.js";
import { block, servedRun } from "../../support/served.js";
import { startOpenAi } from "../../support/stand-in-openai.js";

const [GROUPS, PAIRS] = ["--iteration 0 --groups", "--iteration 0 --pairs"];
const fileOf = (rows: object[]) => temporaryFile("set.jsonl", jsonLines(rows));
const claims = (...numbers: number[]) => [fileOf(numbers.map((n) => ({ statement: claim(`s${n}`, n) })))];
const change = (run: string, sql: string) => withRun(run, ({ store }) => store.sql.run(sql), "write");

/** Equal proofs after other reasoning, the very same reply twice, and two that are cut off. */
const repliesTo = (statement: string) => [
  `One.\n${block(`import Std\n\n${statement} right`)}`,
  `Two.\n${block(`${statement} wrong`)}`,
  `Three.\n${block(`${statement} right`)}`,
  `Two.\n${block(`${statement} wrong`)}`,
  "<think>On and o",
  "<think>And again an",
  "I cannot.",
  `One.\n${block(`import Std\n\n${statement} right`)}`,
];

async function chatRun(settings: Settings = {}, parts = {}, replies = repliesTo) {
  const prompts: string[] = [];
  const run = await servedRun((statement, index, prompt) => {
    prompts.push(prompt);
    const content = replies(statement)[index]!;
    return { content, isCutOff: content.startsWith("<think>") };
  });
  await run.launch({ dataset: { files: claims(0, 1) }, run: { method: "sampling" }, ...settings }, parts);
  return { ...run, prompts };
}

describe("groups", () => {
  it("hold every reply as it was written, in order, under the prompt that was sent", async () => {
    const { path, prompts } = await chatRun();
    const header = temporaryFile("other.lean", "import Other");
    const rows = (await exported(path, `${GROUPS} --set policy.header=${header}`)).rows();
    expect(rows.map(({ id }) => id)).toEqual(["s0", "s1"]);
    expect(rows[0]).toMatchObject({
      prompt: prompts.find((prompt) => prompt.includes(" s0 ")),
      system: "You are an expert in mathematics and Lean 4.",
      completions: repliesTo(claim("s0", 0)),
      rewards: [1, 0, 1, 0, 0, 0, 0, 1],
      verdicts: ["proved", "failed", "proved", "failed", "cut-off", "cut-off", "no-proof", "proved"],
    });
    await expect(exported(path, `${PAIRS} --set policy.template=stp`)).rejects.toThrow("prompts of kimina");
  });

  it("hold a continuation with what ran on after it", async () => {
    const server = await startOpenAi();
    const texts = [" right\n\nThat is all.", " wrong", " right"];
    server.sample = ({ body }, seed) => texts[seed - body.seed]!;
    const { path, launch } = scriptedRun();
    const policy = { kind: "openai" as const, url: [server.url], model: "m", template: "stp" };
    const settings = {
      dataset: { files: claims(0) },
      prove: { samples: 3 },
      trainer: { kind: "none" as const },
    };
    await launch({ policy: undefined, settings: { ...settings, policy, run: { method: "sampling" } } });
    const { prompt } = server.calls.at(-1)!.body;
    expect((await exported(path, GROUPS)).rows()).toMatchObject([
      { prompt, completions: texts, rewards: [1, 0, 1] },
    ]);
    expect((await exported(path, PAIRS)).rows()).toMatchObject([
      { prompt, chosen: " right", rejected: " wrong" },
    ]);
  });

  it("repeat a bare proof as often as it was drawn, with nothing more stored, and lack what no policy drew", async () => {
    const { path, launch, query } = scriptedRun();
    const proofs = [" right", " wrong", " right", " wrong", " wrong"];
    const policy = {
      load: async () => {},
      prove: async () => proofs.map((proof) => ({ proof })),
      conjecture: async () => [],
    };
    await launch({
      policy,
      settings: { dataset: { files: claims(0) }, prove: { samples: 5 }, run: { method: "sampling" } },
    });
    expect(query("SELECT * FROM replies")).toEqual([]);
    await change(
      path,
      "INSERT INTO proofs (attempt_id, position, draws, verdict, text) VALUES (1, 2, 0, 'proved', ' rescued')",
    );
    await withRun(
      path,
      ({ store }) =>
        store.samples.recordSamples(store.attempts.of(0)[0]!, [{ proof: " right", isGiven: true }]),
      "write",
    );
    expect((await exported(path, GROUPS)).rows()).toMatchObject([
      { completions: proofs.toSorted(), rewards: [1, 1, 0, 0, 0] },
    ]);
  });

  it("hold no repair", async () => {
    const run = await servedRun((_, index, prompt) =>
      block(`${claim("s0", 0)} ${prompt.includes("Error") ? "right" : `wrong ${index}`}`),
    );
    await run.launch({ dataset: { files: claims(0) }, repair: { rounds: 1 }, run: { method: "sampling" } });
    expect(run.query("SELECT draws FROM proofs WHERE verdict = 'proved'")).toEqual([{ draws: 0 }]);
    expect((await exported(run.path, GROUPS)).rows()).toMatchObject([{ rewards: Array(8).fill(0) }]);
    expect((await exported(run.path, PAIRS)).rows()).toEqual([]);
  });

  it("give no reward for a fault of the verifier", async () => {
    const verifier: Verifier = {
      ...scriptedVerifier,
      verify: async (theorem, proofs) =>
        (await scriptedVerifier.verify(theorem, proofs)).map((verdict) =>
          theorem.statement.includes(" s1 ") && verdict.verdict === "failed"
            ? refusal("error", "crash")
            : verdict,
        ),
    };
    const { path } = await chatRun({ run: { method: "sampling", errorBudget: 1 } }, { verifier });
    const { rows, said } = await exported(path, GROUPS);
    expect(rows()[1].verdicts).toEqual(["proved", "proved", "cut-off", "cut-off", "no-proof", "proved"]);
    expect(said).toContain("Left out 2 samples that a fault");
  });

  it("are refused where the replies are gone, and never made up", async () => {
    const { path, launch } = await chatRun();
    await change(
      path,
      "DELETE FROM replies WHERE attempt_id IN (SELECT id FROM attempts WHERE statement_id = 1)",
    );
    const { rows, said } = await exported(path, GROUPS);
    expect(rows().map(({ id }) => id)).toEqual(["s1"]);
    expect(said).toContain("1 statement without the samples' own replies (s0)");
    await change(path, "DELETE FROM replies");
    await expect(exported(path, PAIRS)).rejects.toThrow("lacks its samples' own replies");
    await launch({
      dataset: { files: claims(0, 1) },
      run: { method: "sampling", iterations: 2 },
      keep: { failedSamples: 1 },
    });
    await expect(exported(path, GROUPS)).rejects.toThrow("keep.failedSamples");
  });

  it("give no held-out statement away, in a right sample or a wrong one", async () => {
    const helped = (statement: string, proof: string) =>
      block(`${claim("step", 200)} right\n\n${statement} ${proof}`);
    const replies = (statement: string) => [
      helped(statement, "right"),
      helped(statement, "wrong"),
      ...repliesTo(statement),
    ];
    const { path } = await chatRun({ eval: { files: claims(200), samples: 1 } }, {}, replies);
    await change(path, "INSERT INTO withheld_statements SELECT id FROM statements WHERE name = 's1'");
    const { rows, said } = await exported(path, GROUPS);
    expect(rows()).toMatchObject([{ id: "s0", completions: repliesTo(claim("s0", 0)).slice(0, 6) }]);
    expect(said).toContain("Left out 10 samples that would give");
    expect(JSON.stringify((await exported(path, PAIRS)).rows())).not.toMatch(/P 200|P 1 /);
  });
});

it("pairs the checked text with a reply that failed, each once, and never with one that was cut off", async () => {
  const { path, shard } = await chatRun({ reward: { proverMaxPassRate: 1 } });
  const statement = claim("s0", 0);
  const pairs = (await exported(path, PAIRS)).rows().filter(({ id }) => id === "s0");
  const { prompt, target } = shard().find(({ id }) => id === "s0");
  expect(pairs).toMatchObject([
    { prompt, chosen: target, rejected: repliesTo(statement)[1] },
    { chosen: `Three.\n${block(`${statement} right`)}`, rejected: "I cannot." },
  ]);
  expect(pairs[0].chosen).toBe(`One.\n${block(`${statement} right`)}`);
});

it("writes the same rows in Parquet, as text and as messages", async () => {
  const { path } = await chatRun({ reward: { proverMaxPassRate: 1 } });
  for (const flags of [
    GROUPS,
    `${GROUPS} --rows messages`,
    `${PAIRS} --rows messages`,
    "--iteration 0 --rows messages",
  ]) {
    const { out } = await exported(path, `${flags} --format parquet`);
    const rows = await parquetReadObjects({
      file: await asyncBufferFromFile(join(out, "part-00000.parquet")),
    });
    expect(rows.length).toBeGreaterThan(0);
    expect(rows).toEqual((await exported(path, flags)).rows());
  }
});

it.each([
  ["--groups", "needs --iteration N"],
  ["--iteration 1 --pairs", "iterations 0 to 0"],
  [`${GROUPS} --pairs`, "cannot be used with"],
  [`${GROUPS} --resample 3`, "cannot be used with"],
  [`${PAIRS} --rows ms-swift`, "take --rows messages"],
  ["--unproved --format lean", "needs --proofs"],
  ["--unproved --iteration 0", "cannot be used with"],
  ["--proofs --format lean --datasets", "jsonl or parquet"],
])("refuses %s", async (flags, message) => {
  const { path, launch } = scriptedRun();
  await launch({ settings: { dataset: { files: claims(0) }, run: { method: "sampling" } } });
  await expect(exported(path, flags)).rejects.toThrow(message);
});

it.each(["jsonl", "parquet"])(
  "writes the open statements as a dataset that reads back, in %s",
  async (format) => {
    const open = [
      {
        id: "a/b #2",
        header: "open Nat",
        statement: claim("s1", 1),
        weight: 3,
        split: "valid",
        informal: "Is $1$ P?\nSay.",
      },
      {
        id: "007",
        header: "",
        statement: `open Nat in\n${claim("s3", 3)}`,
        weight: 1,
        class: "c",
        label: "model-labelled",
      },
    ];
    const others = [
      { statement: claim("proved", 2) },
      { statement: claim("bad", 5) },
      { statement: claim("held", 7) },
    ];
    const verifier: Verifier = {
      ...scriptedVerifier,
      checkStatement: async ({ statement }) => ({
        verdict: statement.includes("bad") ? "bad-statement" : "ok",
        message: "",
      }),
    };
    const { path, launch } = scriptedRun();
    const dataset = { files: [fileOf([...others, ...open])] };
    await launch({
      verifier,
      settings: { dataset, eval: { files: claims(7) }, run: { method: "sampling" } },
    });
    const { out, said } = await exported(path, `--unproved --format ${format}`);
    const warnings: string[] = [];
    expect(
      await readDataset(configWith({ dataset: { files: [out] } }).dataset, (line) => warnings.push(line)),
    ).toEqual(open);
    expect(warnings).toEqual([]);
    expect(said).toContain("Left out 1 statement that the run has set aside");
  },
);

it("gives any id a Lean file of its own inside the folder, which is no part of a dataset around it", async () => {
  const long = "x".repeat(300);
  const ids = [
    "Nat.add_comm",
    "goal",
    "GOAL",
    "a/b",
    "a:b",
    "a_b",
    "../up",
    "..",
    "-o",
    "h₀",
    "h₁",
    "con",
    "lakefile",
    long,
    `${long}y`,
  ];
  const folder = temporaryFolder({ "set.jsonl": jsonLines([{ statement: claim("s", 0) }]) });
  const out = join(folder, "out");
  const rows = ids.map((id, number) => ({ id, header: "", statement: claim("t", number), proof: " right" }));
  await writeLeanFolder(out, rows, { content: "proofs", leanVersion: "none", settings: {} });
  const files: { name: string; id: string }[] = JSON.parse(
    readFileSync(join(out, "manifest.json"), "utf8"),
  ).files;
  expect(files.map(({ id }) => id)).toEqual(ids);
  expect(files.slice(0, 2).map(({ name }) => name)).toEqual(["Nat.add_comm.lean", "goal.lean"]);
  expect(new Set(readdirSync(out).map((name) => name.toLowerCase())).size).toBe(ids.length + 1);
  for (const [number, { name }] of files.entries()) {
    expect(name).toMatch(/^(?!con\.|lakefile\.)\w[\w.-]{0,120}\.lean$/);
    expect(readFileSync(join(out, name), "utf8")).toBe(`${claim("t", number)} right\n`);
  }
  expect(await readDataset(configWith({ dataset: { files: [folder] } }).dataset)).toHaveLength(1);
});
