/** `stp run` with a served model and the user's own trainer, on real Lean. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, it } from "vitest";
import { jsonLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";
import { startOpenAi, status } from "../../support/stand-in-openai.js";

const theorem = (id: string, claim: string, split?: string) => ({
  id,
  split,
  statement: `theorem ${id} (a : Nat) : ${claim} := by`,
});
const HELD_OUT = [theorem("secret", "a ≤ a + 7", "test"), theorem("unreachable", "a < 0", "valid")];

const TRAINER = `const { existsSync, writeFileSync } = require("fs");
if (existsSync("broken")) console.error("no disk"), process.exit(9);
const words = process.argv.slice(2);
writeFileSync(words[words.indexOf("--out") + 1] + "/words.json", JSON.stringify(words));`;

async function setUp({ learns = true } = {}) {
  const server = await startOpenAi();
  let turn = 0;
  // The base model is right one time in four, and a trained one always if it learns.
  server.sample = ({ body }, seed) => {
    const asked: string = body.messages[0].content;
    if (asked.includes("State one new"))
      return `\`\`\`lean4\n${turn++ % 2 ? HELD_OUT[0]!.statement : theorem("fresh", `a ≤ a + ${turn}`).statement}\n\`\`\``;
    const tactic = (learns && body.model !== "base") || seed % 4 === 0 ? "omega" : "fail";
    return `<think>Hm.</think>\n\`\`\`lean4\n${/theorem .* := by/.exec(asked)?.[0]}\n  ${tactic}\n\`\`\``;
  };
  server.fault = ({ body }) =>
    body.messages?.[0].content.includes("endless") ? status(400, "maximum context length is 9") : undefined;
  const config = {
    dataset: { files: "set.jsonl" },
    run: { preset: "paper" },
    prove: { samples: 4 },
    policy: { kind: "openai", url: server.url, model: "base", template: "deepseek-v2", reload: "lora" },
    embedder: { kind: "openai", url: server.url, model: "embedder" },
    trainer: { kind: "command", command: [process.execPath, "train.cjs", "a b; $c"] },
    reward: { conjectureMaxPassRate: 1 },
    eval: { files: "held-out.jsonl", samples: 4 },
  };
  const folder = temporaryFolder({
    "stp.toml": stringify(config),
    "train.cjs": TRAINER,
    "set.jsonl": jsonLines([
      theorem("easy", "a ≤ a"),
      theorem("wrong", "a < a"),
      theorem("endless", "a = a"),
      { ...HELD_OUT[0], id: "leak", split: undefined },
    ]),
    "held-out.jsonl": jsonLines(HELD_OUT),
    "ill-formed.jsonl": jsonLines([theorem("typo", "b ≤ a")]),
  });
  return {
    server,
    folder,
    run: (command: string) => stp(folder, `${command} --config stp.toml`, { OPENAI_API_KEY: "sk-hush" }),
  };
}

it("samples, trains, hands over and measures, and a failed training stops it ready to resume", async () => {
  const { server, folder, run } = await setUp();
  writeFileSync(join(folder, "broken"), "");
  const stopped = await run("run --run r --iterations 3");
  expect(stopped.exitCode).toBe(1);
  expect(stopped.stderr).toMatch(
    /Left out 1 statement that eval.files also has[^]*endless is passed over[^]*\nno disk\n[^]*status 9, after it printed: no disk\nThe same command resumes it/,
  );
  const asked = (name: string) =>
    server.calls.filter(({ body }) => body.messages?.[0].content.match(`theorem ${name} [^]*proof plan`));
  writeFileSync(join(folder, "train.cjs"), TRAINER.replace('"broken"', '"mended"'));
  const resumed = await run("run --run r --iterations 3");
  expect(resumed.exitCode, resumed.stderr).toBe(0);
  expect(resumed.stderr).toMatch(/all 4 samples were identical for \d+ of \d+ statements/);

  // Once an iteration, and each time from another checkpoint.
  const models = asked("wrong").map(({ body }) => body.model);
  expect([models.length, new Set(models).size, models[0]]).toEqual([3, 3, "base"]);
  const words = JSON.parse(readFileSync(join(folder, "r/checkpoints/iteration-0001/words.json"), "utf8"));
  expect(words.join("|")).toMatch(
    /^a b; \$c\|--model\|\/.*iteration-0000\|--out\|.*\|--scratch\|.*\|--seed\|\d+\|--shards\|\/.*iteration-0001\/part-00000.jsonl$/,
  );

  const [first, second] = readJsonLines(folder, "r", "metrics.jsonl");
  expect(first.heldOut.map(({ split, passAtK }) => [split, passAtK[0].passRate])).toEqual([
    ["all", 0.5],
    ["test", 1],
    ["valid", 0],
  ]);
  expect(second.tokens.generated).toBe(3 * (second.samples + 8));
  const rows = readJsonLines(folder, "r/shards/iteration-0000/part-00000.jsonl");
  expect(rows[0]).toMatchObject({
    api: "chat",
    target: expect.stringMatching(/^<think>Hm/),
    proof: "\n  omega",
  });
  expect(second.funnel.rewarded).toBeGreaterThan(0);
  const embedded = server.calls
    .flatMap(({ body }) => body.input ?? [])
    .filter((text) => text.includes("wrong"));
  expect(embedded).toHaveLength(1);
  const files = readdirSync(join(folder, "r"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => ({ name, content: readFileSync(join(parentPath, name), "latin1") }));
  for (const { content } of files) expect(content).not.toContain("sk-hush");
  const shards = files.filter(({ name }) => name.startsWith("part-"));
  expect(shards.filter(({ name }) => name === "part-00000.jsonl")).toHaveLength(3);
  for (const { content } of shards) expect(content).not.toContain("a + 7");

  await run("export --run r --iteration 0 --rows ms-swift --datasets --out swift");
  const [exported] = readJsonLines(folder, "swift/data/train-00000-of-00001.jsonl");
  expect(exported.messages).toEqual([
    { role: "user", content: rows[0].prompt },
    { role: "assistant", content: rows[0].target, loss_scale: exported.weight },
  ]);
  await run("export --run r --iteration 0 --datasets --out plain");
  expect(readFileSync(join(folder, "plain/README.md"), "utf8")).toContain("{ name: lemmas, list: string }");
  await run("export --run r --iteration 0 --resample 5 --out drawn");
  expect(readJsonLines(folder, "drawn/part-00000.jsonl").map(({ weight }) => weight)).toEqual([
    1, 1, 1, 1, 1,
  ]);
  await run("train --run r --iteration 1 --out again");
  expect(JSON.parse(readFileSync(join(folder, "again/words.json"), "utf8")).slice(0, 3)).toEqual(
    words.slice(0, 3),
  );
});

it("stops, with nothing lost, where most prompts do not fit", async () => {
  const { server, folder, run } = await setUp();
  server.fault = ({ body }) => (body.n ? status(400, "maximum context length is 9") : undefined);
  for (const command of ["run --run r --iterations 1", "eval"])
    expect(await run(command)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("give the model a longer context"),
    });
  server.fault = () => undefined;
  await run("run --run r");
  expect(readJsonLines(folder, "r", "metrics.jsonl")[0].samples).toBe(12);
});

it("trains on no held-out statement, and on no prompt of a separate conjecturer", async () => {
  // A model that is always right earns no reward, and would leave the shard empty.
  const { server, folder, run } = await setUp({ learns: false });
  const proofs = [theorem("a", "a ≤ a"), theorem("b", "0 ≤ a"), HELD_OUT[0]];
  writeFileSync(join(folder, "known.jsonl"), jsonLines(proofs.map((row) => ({ ...row, proof: " omega" }))));
  const conjecturer = `--set conjecturer.model=other --set conjecturer.url=${server.url}`;
  await run(`run --run r --iterations 2 --set trainer.initialData=known.jsonl ${conjecturer}`);
  await run("export --run r --final --out final");
  const [final, second] = ["final", "r/shards/iteration-0001"].map((shards) =>
    readJsonLines(folder, shards, "part-00000.jsonl"),
  );
  expect(final.filter(({ iteration }) => iteration < 0).map(({ id }) => id)).toEqual(["a", "b"]);
  expect(readJsonLines(folder, "r", "metrics.jsonl")[1].funnel.rewarded).toBeGreaterThan(0);
  expect(new Set(second.map(({ role }) => role))).toEqual(new Set(["prover"]));
});

it("evaluates any checkpoint, by split", async () => {
  const { run } = await setUp();
  const rates = async (flags: string) =>
    JSON.parse((await run(`eval --dataset held-out.jsonl --json${flags}`)).stdout)[1].passAtK.map(
      ({ k, passRate }) => [k, passRate],
    );
  expect(await rates("")).toEqual([
    [1, 0.25],
    [2, 0.5],
    [4, 1],
  ]);
  expect(await rates(" --checkpoint .")).toEqual([
    [1, 1],
    [2, 1],
    [4, 1],
  ]);
});

it.each([
  ["policy.reload=none", "the server would keep its old weights"],
  ["trainer.kind=builtin", 'needs trainer.kind = "torch", "command" or "none"'],
  ["trainer.kind=torch", 'policy.reload = "lora" cannot load what trainer.loraRank = 0 makes'],
  [
    "trainer.kind=torch --set trainer.loraRank=4 --set trainer.python=absent",
    "trainer.python: there is no program",
  ],
  ["eval.files=ill-formed.jsonl", "no statement of eval.files elaborates"],
  ["trainer.command=absent", 'there is no program "absent"'],
])("refuses %s at the start", async (setting, message) => {
  const { run } = await setUp();
  expect(await run(`run --run r --set ${setting}`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
