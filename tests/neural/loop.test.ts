/** The neural loop with nothing stood in: PyTorch trains, ONNX Runtime samples, and Lean checks. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { stringify } from "smol-toml";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { PromptTooLong } from "../../src/core/policy.js";
import { Random } from "../../src/core/random.js";
import { TRIVIAL_LEMMA } from "../../src/core/theorem.js";
import { Renderer } from "../../src/llm/renderer.js";
import { TEMPLATES } from "../../src/llm/templates.js";
import { OnnxModel } from "../../src/policy/onnx/onnx-model.js";
import { openEmbedder } from "../../src/policy/open-policy.js";
import { trainerPython } from "../../src/train/python.js";
import { draw, signal } from "../support/builtin.js";
import { configWith } from "../support/config.js";
import { jsonLines, readJsonLines, stp } from "../support/files.js";

const folder = mkdtempSync(join(tmpdir(), "stp-test-"));
const python = (...words: string[]) => execa(trainerPython(), words, { cwd: folder });
const pairs = new Random("pairs").shuffled(
  Array.from({ length: 81 }, (_, index) => [1 + (index % 9), 1 + Math.floor(index / 9)]),
);
const row = (claim: string, proof?: string) => ({
  id: claim,
  statement: `theorem t (n : Nat) : ${claim} := by`,
  proof,
});

/** The initial data shows each tactic where all of them work. Only one proves the run's statements. */
const TACTICS = ["rfl", "simp", "trivial", "exact rfl", "simp only", "apply Eq.refl", "constructor", "omega"];
const INITIAL = pairs
  .slice(0, 64)
  .map(([a, b], index) => row(`n * ${a} + ${b} = n * ${a} + ${b}`, `\n  ${TACTICS[index % 8]}`));
const STATEMENTS = pairs.map(([a, b]) => row(`n * ${a} + ${b} = ${b} + ${a} * n`));

const SEED = { ...INITIAL[0]!, header: "", proof: INITIAL[0]!.proof!, lemma: TRIVIAL_LEMMA };
/** Conjectures begin so, and are the only targets that teach the model to write a statement. */
const OPENING = `${new Renderer(TEMPLATES["deepseek-v1.5"]).conjecturerPrompt(SEED).prompt}\`\`\`lean4\ntheorem`;

const CONFIG = {
  dataset: { files: "set.jsonl" },
  prove: { samples: 8 },
  policy: { kind: "onnx", template: "plain.toml", maxTokens: 40 },
  trainer: { kind: "torch", model: "random", learningRate: 0.003, epochs: 6, microBatchSize: 16 },
  eval: { files: "unseen.jsonl" },
};

async function run(command: string) {
  const { exitCode, stdout, stderr } = await stp(folder, `${command} --config stp.toml`);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

async function open(settings: object, checkpoint = "first") {
  const model = new OnnxModel({ maxTokens: 12, ...configWith({ policy: settings }).policy });
  onTestFinished(() => model.close());
  await model.load(join(folder, checkpoint));
  return model;
}

const ask = (prompt: string, api: "chat" | "completion" = "completion", stop: string[] = []) => ({
  api,
  system: "",
  prompt,
  stop,
});

beforeAll(async () => {
  const files = {
    "stp.toml": stringify(CONFIG),
    "plain.toml": stringify({ api: "completion", answer: "continuation", prompt: "{statement}" }),
    "initial.jsonl": jsonLines(INITIAL),
    "set.jsonl": jsonLines(STATEMENTS.slice(0, 56)),
    "unseen.jsonl": jsonLines(STATEMENTS.slice(56)),
    "text.txt": INITIAL.map(({ statement, proof }) => statement + proof).join("\n"),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  await python(packagePath("trainer", "tests", "tiny_model.py"), "text.txt", "random");
  await run(
    "train --initial initial.jsonl --out untaught --set trainer.learningRate=1e-9 --set trainer.epochs=1",
  );
  await run("train --initial initial.jsonl --out first");
});
afterAll(() => rmSync(folder, { recursive: true }));

it("raises a transformer's pass rate on unseen statements from zero", async () => {
  const passRate = async (checkpoint: string) =>
    JSON.parse(await run(`eval --dataset unseen.jsonl --checkpoint ${checkpoint} --json`))[0].passAtK[0]
      .passRate;
  const [untaught, first] = [await passRate("untaught"), await passRate("first")];
  await run("run --run r --iterations 2 --set policy.checkpoint=first");
  const iterations = readJsonLines(folder, "r", "metrics.jsonl");
  const curve = [untaught, first, ...iterations.map(({ heldOut }) => heldOut[0].passAtK[0].passRate)];
  console.log(`pass@1 on unseen statements: ${curve.join(", ")}`);
  expect(untaught).toBeLessThan(0.02);
  expect(first).toBeLessThan(0.3);
  expect(curve.at(-1)).toBeGreaterThan(0.8);
  expect(iterations[1].funnel.sampled).toBeGreaterThan(0);
}, 600_000);

it("refuses a run whose training would not fit, before it samples", async () => {
  const { exitCode, stderr } = await stp(
    folder,
    "run --config stp.toml --run large --set trainer.memory=0.1",
  );
  expect(exitCode).not.toBe(0);
  expect(stderr).toMatch(/needs about .* GB of 0.1 on the .*rows of up to 512 tokens/);
  expect(existsSync(join(folder, "large"))).toBe(false);
});

it("decodes greedily as Transformers does", async () => {
  const prompts = [ask(STATEMENTS[0]!.statement), ask(OPENING), ask("ℕ → é", "chat")];
  const script = `
import json, sys, torch
from transformers import AutoModelForCausalLM, AutoTokenizer
model, tokenizer = AutoModelForCausalLM.from_pretrained("first"), AutoTokenizer.from_pretrained("first")
for ask in json.loads(sys.argv[1]):
    chat = tokenizer.apply_chat_template([{"role": "user", "content": ask["prompt"]}], tokenize=False)
    tokens = tokenizer.encode(chat if ask["api"] == "chat" else ask["prompt"])
    grown = model.generate(torch.tensor([tokens]), do_sample=False, max_new_tokens=12)[0, len(tokens):]
    print(json.dumps(tokenizer.decode(grown, skip_special_tokens=True)))`;
  const expected = (await python("-c", script, JSON.stringify(prompts))).stdout
    .split("\n")
    .map((line) => JSON.parse(line));
  const model = await open({ temperature: 0 });
  expect(
    (await Promise.all(prompts.map((prompt) => model.complete(prompt, draw(1)))))
      .flat()
      .map(({ text }) => text),
  ).toEqual(expected);
  expect(expected[1].length).toBeGreaterThan(12);
});

it("gives a sample the same text whatever else is in its batch", async () => {
  const model = await open({ temperature: 2, topP: 0.95 });
  const many = await model.complete(ask("theorem t"), draw(24));
  expect(new Set(many.map(({ text }) => text.length)).size).toBeGreaterThan(3);
  for (const count of [1, 2, 7])
    expect(await model.complete(ask("theorem t"), draw(count))).toEqual(many.slice(0, count));
});

it("samples alike from a graph with Optimum's inputs, where each row has a copy of the prompt", async () => {
  const script = `
import numpy, onnx, shutil
shutil.copytree("first", "optimum")
model = onnx.load("first/onnx/model.onnx")
for given in [given for given in model.graph.input if given.name.startswith("prompt_")]:
    shape = [size.dim_value for size in given.type.tensor_type.shape.dim]
    model.graph.initializer.append(onnx.numpy_helper.from_array(numpy.zeros(shape, "float32"), given.name))
    model.graph.input.remove(given)
onnx.save(model, "optimum/onnx/model.onnx")`;
  await python("-c", script);
  const models = [await open({ temperature: 2 }), await open({ temperature: 2 }, "optimum")];
  const [shared, copied] = await Promise.all(
    models.map((model) => model.complete(ask("theorem t"), draw(8))),
  );
  expect(copied).toEqual(shared);
});

it("stops at a stop string, and reports a prompt that is too long", async () => {
  const model = await open({ temperature: 0 });
  expect(await model.complete(ask(`${OPENING} t`, "completion", ["Nat)"]), draw(1))).toEqual([
    { text: " (n : ", isCutOff: false },
  ]);
  expect(model.tokens.generated).toBeLessThan(12);
  expect(await model.complete(ask(OPENING), draw(1))).toMatchObject([{ isCutOff: true }]);
  await expect(model.complete(ask("é".repeat(300)), draw(1))).rejects.toThrow(PromptTooLong);
});

it.skipIf(process.env.CUDA_VISIBLE_DEVICES)(
  "refuses CUDA where there is none, and does not fall back",
  async () => {
    await expect(open({ device: "cuda" })).rejects.toThrow(/does not load on cuda[^]*CUDA needs/);
  },
);

it("embeds like statements closer together, with an encoder from Hugging Face", async () => {
  const embedder = await openEmbedder(
    configWith({ embedder: { kind: "onnx", model: "Xenova/all-MiniLM-L6-v2" } }),
  );
  onTestFinished(() => embedder.close!());
  const texts = [
    "theorem a (n : Nat) : n ^ 2 % 4 ≠ 3",
    "theorem b (k : Nat) : k ^ 3 % 9 ≠ 5",
    "theorem c (l : List α) : l.reverse.length = l.length",
    "x ".repeat(900),
  ];
  const [square, cube, list, long] = await embedder.embed(texts, signal);
  const cosine = (a: Float32Array, b: Float32Array) =>
    a.reduce((sum, value, index) => sum + value * b[index]!, 0) / Math.hypot(...a) / Math.hypot(...b);
  expect(long).toHaveLength(384);
  expect(cosine(square!, cube!)).toBeGreaterThan(cosine(square!, list!) + 0.1);
});
