/** Repair in a run, with a stand-in server and the scripted verifier. */
import { expect, it, vi } from "vitest";
import { join } from "node:path";
import { refusal } from "../../../src/core/verifier.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { finalRows } from "../../../src/selfplay/rows.js";
import { storedConfig } from "../../../src/selfplay/settings.js";
import { withRun } from "../../../src/store/run-folder.js";
import { initialRows } from "../../../src/train/initial-data.js";
import { checkTrainer, openTrainer } from "../../../src/train/open-trainer.js";
import { TorchTrainer } from "../../../src/train/torch-trainer.js";
import { configWith } from "../../support/config.js";
import { jsonLines, readJsonLines, temporaryFile } from "../../support/files.js";
import { claim, scriptedVerifier } from "../../support/scripted.js";
import { block, type Choice, servedRun } from "../../support/served.js";
import { status } from "../../support/stand-in-openai.js";

const reply = (words: string, statement: string, proof: string) => `${words}\n${block(statement + proof)}`;

/** `answer` gets the statement's number, the repairs so far, and the choice's index. */
async function repairingRun(answer: (number: number, round: number, index: number) => string | Choice) {
  const run = await servedRun((_, index, __, [first, ...turns]) => {
    const number = Number(/theorem s(\d+)/.exec(first!)?.[1]);
    const round = turns.length / 2;
    const proof = answer(number, round, index);
    return typeof proof === "string" ? reply(`Round ${round}.`, claim(`s${number}`, number), proof) : proof;
  });
  const dataset = { files: [temporaryFile("set.jsonl", jsonLines(run.rows.slice(0, 4)))] };
  const launch = (settings = {}, parts = {}) =>
    run.launch({ dataset, repair: { rounds: 2 }, prove: { samples: 2 }, ...settings }, parts);
  return { ...run, launch, metrics: () => readJsonLines(run.path, "metrics.jsonl") };
}

/** Statement 0 needs one repair, 1 needs two, and 2 is right half the time. 3 is never right. */
const script = (number: number, round: number, index: number) =>
  index === 0 && round === [1, 2, 0][number] ? " right" : ` wrong ${round}`;

it("counts repairs as samples and a repaired proof as proved, and keeps the pass rate of first tries", async () => {
  const run = await repairingRun(script);
  await run.launch();
  expect(
    run.query(
      "SELECT samples, correct FROM attempts JOIN statements ON statements.id = statement_id ORDER BY name",
    ),
  ).toEqual([0, 0, 1, 0].map((correct) => ({ samples: 2, correct })));
  const repairs = 3 + 4 + 2 + 4;
  expect(run.metrics()).toMatchObject([
    { proved: 3, samples: 8 + repairs, repairs: { samples: repairs, correct: 3 }, verdicts: { proved: 4 } },
  ]);
});

it("trains a repaired proof as a direct answer and as a correction, in the words that were sampled from", async () => {
  const run = await repairingRun(script);
  await run.launch();
  const statement = claim("s1", 1);
  const [direct, correction, ...others] = run.shard().filter(({ id }) => id === "s1");
  expect(others).toEqual([]);
  expect(direct).toMatchObject({ history: [], target: reply("Round 0.", statement, " right") });
  expect(correction).toMatchObject({
    proof: " right",
    weight: direct.weight,
    target: reply("Round 2.", statement, " right"),
  });
  expect(correction.history).toEqual([
    direct.prompt,
    reply("Round 0.", statement, " wrong 0"),
    expect.stringMatching(/^# System Error:\nError message: \ny+\n/),
    reply("Round 1.", statement, " wrong 1"),
  ]);
  expect(
    run.server.calls.map(({ body }) =>
      body.messages.slice(1).map(({ content }: { content: string }) => content),
    ),
  ).toContainEqual([...correction.history, correction.prompt]);
});

it("trains on no code for which a first try was refused, outside its answer either", async () => {
  const statement = claim("s0", 0);
  const cheat = `<think>Hm.</think>\n${block("axiom cheat : False")}\n${block(`${statement} cheat`)}`;
  const run = await repairingRun((_, round) => (round === 0 ? { content: cheat } : " right"));
  await run.launch();
  expect(run.shard().find(({ id }) => id === "s0").target).toBe(
    reply("<think>Hm.</think>", statement, " right"),
  );
});

it("trains on no repair of a sample that had a held-out statement as its helper", async () => {
  const held = claim("s200", 200);
  const run = await repairingRun((number, round) =>
    round > 0 ? " right" : number ? " wrong" : { content: block(`${held} no\n\n${claim("s0", 0)} wrong`) },
  );
  await run.launch({ eval: { files: [temporaryFile("held.jsonl", jsonLines([{ statement: held }]))] } });
  expect(run.metrics()).toMatchObject([{ proved: 4 }]);
  expect(run.shard()).toHaveLength(6);
  expect(JSON.stringify(run.shard())).not.toContain("P 200");
});

it("takes corrections as initial data only where rows have a history", async () => {
  const run = await repairingRun(script);
  await run.launch();
  const initial = async (rounds: number) => {
    const config = configWith({ policy: run.served.policy, repair: { rounds } });
    const maker = {
      verifier: scriptedVerifier,
      renderer: await Renderer.open(config),
      reward: config.reward,
    };
    const said: string[] = [];
    const rows = await initialRows(join(run.path, "shards/iteration-0000"), "", maker, (line) =>
      said.push(line),
    );
    return { said, corrections: rows.filter(({ history }) => history?.length).length };
  };
  expect(await initial(0)).toEqual({
    corrections: 0,
    said: [expect.stringMatching(/^Left out 2 corrections/)],
  });
  expect(await initial(1)).toEqual({ corrections: 2, said: [] });
});

it("shows a repairing model the lemmas that its first try was offered", async () => {
  const conversations: string[][] = [];
  const run = await servedRun((statement, _, prompt, turns) => {
    conversations.push(turns);
    if (prompt.includes("State one new")) return block(claim("guess", 1000));
    return block(`${statement || claim("s1", 1)} ${/P (0|1000) /.test(statement) ? "right" : "wrong"}`);
  });
  await run.launch({
    dataset: { files: [temporaryFile("set.jsonl", jsonLines(run.rows.slice(0, 2)))] },
    repair: { rounds: 1 },
    prove: { samples: 1 },
    run: { iterations: 3, preset: "default" },
    additions: { reuseLemmas: true },
  });
  const offered = conversations.filter(([first]) => /lemma_\d[^]*theorem s1/.test(first!));
  expect(offered.map(({ length }) => length)).toEqual([1, 3]);
});

it.each(["server", "verifier"])(
  "counts each sample once after a fault of the %s in a repair",
  async (part) => {
    const run = await repairingRun(script);
    const answer = run.server.fault;
    let faults = 0;
    run.server.fault = (call) =>
      part === "server" && call.body.messages?.length > 4 && faults++ === 0
        ? status(404, { error: { message: "gone" } })
        : answer(call);
    const verify: typeof scriptedVerifier.verify = async (theorem, proofs) =>
      part === "verifier" &&
      proofs[0]!.proof === " wrong 1" &&
      theorem.statement.includes("s1") &&
      faults++ === 0
        ? proofs.map(() => refusal("error", "crash"))
        : scriptedVerifier.verify(theorem, proofs);
    await run.launch({}, { verifier: { ...scriptedVerifier, verify } });
    expect(faults).toBeGreaterThan(1);
    expect(run.metrics()).toMatchObject([{ proved: 3, samples: 21, repairs: { samples: 13, correct: 3 } }]);
  },
);

it("passes over a conversation that the server refuses for what is in its earlier turns", async () => {
  const run = await repairingRun(script);
  const answer = run.server.fault;
  run.server.fault = (call) =>
    call.body.messages?.length > 4 ? status(400, { error: { message: "Invalid prompt." } }) : answer(call);
  await run.launch();
  expect(run.metrics()).toMatchObject([{ proved: 2, repairs: { samples: 7 } }]);
});

it("keeps what led to a proof when failed samples are pruned", async () => {
  const run = await repairingRun(script);
  await run.launch({ keep: { failedSamples: 0 } });
  const rows = await withRun(run.path, async (folder) => {
    const config = storedConfig(folder);
    return [...finalRows(folder.store, await Renderer.open(config), config, [])];
  });
  const corrections = (all: typeof rows) =>
    all.flatMap(({ history, target }) => (history!.length ? [[history, target]] : []));
  expect(corrections(rows)).toHaveLength(2);
  expect(corrections(rows)).toEqual(expect.arrayContaining(corrections(run.shard())));
  expect(run.query("SELECT count(reply) AS kept FROM repairs")).toEqual([{ kept: 5 }]);
});

it("rewards a statement that only repairs prove in each iteration that they do", async () => {
  const run = await repairingRun(script);
  await run.launch({ run: { iterations: 2, method: "expert-iteration" }, reward: { window: 1 } });
  expect(run.shard(1).filter(({ id }) => id === "s0")).toMatchObject([{ iteration: 1 }, { iteration: 1 }]);
  expect(run.metrics().map(({ proved }) => proved)).toEqual([3, 3]);
});

it("repairs no reply that was cut off or held no proof, and no attempt that stopped early", async () => {
  const unread = [{ content: "<think>Let", isCutOff: true }, { content: "I give up." }];
  const run = await repairingRun((number, _, index) =>
    number % 2 ? unread[index % 2]! : index === 1 ? " wrong" : " right",
  );
  await run.launch({ prove: { samples: 8 }, run: { preset: "default" }, additions: { refute: false } });
  expect(run.metrics()).toMatchObject([{ proved: 2 }]);
  expect(run.query("SELECT * FROM repairs")).toEqual([]);
});

it("gives Lean's errors where the verifier lists them, but for a namespace that is forgiven", async () => {
  const run = await servedRun((statement) => block(`open Nat Gone\n\n${statement || claim("s0", 0)} wrong`));
  const errors = [
    { start: { line: 1, column: 9 }, text: "unknown namespace `Gone`" },
    { start: { line: 3, column: 0 }, text: "unsolved goals" },
  ];
  const verifier = { ...scriptedVerifier, listErrors: async () => errors };
  await run.launch(
    {
      repair: { rounds: 1 },
      prove: { samples: 1 },
      dataset: { files: [`${run.folder}/set.jsonl`], perIteration: 1 },
    },
    { verifier },
  );
  expect(run.query("SELECT errors FROM repairs")).toEqual([{ errors: JSON.stringify(errors.slice(1)) }]);
});

it("goes on, and says so, where the conversation does not fit the model", async () => {
  const run = await repairingRun(script);
  const answer = run.server.fault;
  const tooLong = status(400, { error: { message: "This model's maximum context length is 10 tokens." } });
  run.server.fault = (call) => (call.body.messages?.length > 4 ? tooLong : answer(call));
  await run.launch();
  expect(run.metrics()).toMatchObject([{ proved: 2, repairs: { samples: 7 } }]);
  expect(run.warnings).toContainEqual(
    expect.stringMatching(/^s1: 2 of 2 failed samples get no repair in round 2/),
  );
});

it("refuses a template that holds no conversation, and a change of rounds on resuming", async () => {
  const run = await repairingRun(script);
  await expect(run.launch({ policy: { ...run.served.policy, template: "stp" } })).rejects.toThrow(
    /repair.rounds needs a chat model/,
  );
  await run.launch();
  await expect(run.launch({ repair: { rounds: 0 } })).rejects.toThrow("repair.rounds was 2 and is now 0");
});

it("warns before sampling where trainer.maxLength has room for a sample, but not for its corrections", async () => {
  vi.spyOn(TorchTrainer.prototype, "checkMemory").mockResolvedValue("");
  const said = async (rounds: number) => {
    const policy = { kind: "openai", model: "prover", maxTokens: 1000 };
    const config = configWith({ policy, trainer: { kind: "torch", maxLength: 2000 }, repair: { rounds } });
    const lines: string[] = [];
    await checkTrainer(openTrainer(config), config, (line) => lines.push(line));
    return lines.join("");
  };
  expect(await said(0)).toBe("");
  expect(await said(2)).toContain("a sample with its repairs may have 3000 tokens");
});
