/** The `openai` policy, against a local server that makes faults. */
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { PromptTooLong } from "../../../src/core/policy.js";
import { openEmbedder, openPolicy } from "../../../src/policy/open-policy.js";
import { draw, signal } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { type Fault, startOpenAi, status } from "../../support/stand-in-openai.js";

const THEOREM = { header: "open Nat", statement: "theorem t : 1 = 1 := by" };

async function connect(url: string | string[], settings = {}, rest = {}) {
  const policy = await openPolicy(
    configWith({ policy: { kind: "openai", model: "prover", url, ...settings }, ...rest }),
  );
  onTestFinished(() => policy.close!());
  await policy.load(undefined);
  const prove = async (samples: number, seed = 1) =>
    (await policy.prove(THEOREM, draw(samples, seed))).map(({ proof }) => proof);
  return { policy, prove };
}

it("sends every sampler field, and counts tokens", async () => {
  const server = await startOpenAi();
  const { policy, prove } = await connect(server.url, { topP: 0.9, maxTokens: 77 });
  expect(new Set(await prove(4)).size).toBe(4);
  expect(server.calls.map(({ path, body }) => [path, body])).toEqual([
    [
      "/v1/completions",
      {
        ...{ model: "prover", n: 4, seed: expect.any(Number), max_tokens: 77, stop: ["\n```"] },
        ...{
          temperature: 1,
          top_p: 0.9,
          top_k: -1,
          min_p: 0,
          repetition_penalty: 1,
          presence_penalty: 0,
          frequency_penalty: 0,
        },
        prompt: "Complete the following Lean 4 code:\n\n```lean4\nopen Nat\n\ntheorem t : 1 = 1 := by",
      },
    ],
  ]);
  expect(policy.tokens).toEqual({ prompt: 10, generated: 12 });
});

it("sends a hosted API only what it knows, and puts split-off reasoning back", async () => {
  const server = await startOpenAi("somebody");
  const message = { content: "```lean4\ntheorem t : 1 = 1 := by rfl\n```", reasoning_content: "Easy." };
  server.fault = () => status(200, { choices: [{ message, finish_reason: "stop" }] });
  const { policy } = await connect(`${server.url}/v1/`, { template: "kimina" });
  expect(await policy.prove(THEOREM, draw(1))).toMatchObject([
    { proof: " rfl", reply: `<think>\nEasy.\n</think>\n\n${message.content}` },
  ]);
  expect(server.calls[0]).toMatchObject({
    path: "/v1/chat/completions",
    body: { max_completion_tokens: 32_768, messages: [{ role: "system" }, { role: "user" }] },
  });
  expect(Object.keys(server.calls[0]!.body)).not.toEqual(expect.arrayContaining(["top_k"]));
});

it("draws no sample twice for neighbouring seeds", async () => {
  const { prove } = await connect((await startOpenAi()).url);
  expect(new Set([...(await prove(32, 1)), ...(await prove(32, 2))]).size).toBe(64);
});

it.each([
  ["llama.cpp", "llamacpp", undefined],
  ["a server that refuses n", "somebody", status(400, "n must be 1")],
  ["a server that ignores n", "somebody", status(200, { choices: [{ text: " only" }] })],
])("fans out for %s", async (_, owner, fault) => {
  const server = await startOpenAi(owner);
  server.fault = ({ body }) => (body.n > 1 ? fault : undefined);
  expect(new Set(await (await connect(server.url)).prove(6)).size).toBe(6);
  expect(server.calls.filter(({ body }) => body.n > 1)).toHaveLength(fault ? 1 : 0);
});

it.each<[string, Fault]>([
  ["a 429", status(429, "", { "retry-after": "1" })],
  ["a 500", status(500)],
  ["a dropped connection", (response) => response.destroy()],
  [
    "a reply cut short",
    (response) => response.writeHead(200, { "content-length": 99 }).write('{"choi', () => response.destroy()),
  ],
  ["bad JSON", status(200, "<html>")],
  [
    "an aborted sample",
    status(200, {
      choices: [
        { text: " a", finish_reason: "stop" },
        { text: " cut", finish_reason: "abort" },
      ],
    }),
  ],
  ["silence past policy.timeout", () => undefined],
])("gets the very same samples after %s", async (_, fault) => {
  const server = await startOpenAi();
  const { prove } = await connect(server.url, { timeout: 2 });
  const undisturbed = await prove(2);
  const faults = [fault];
  server.fault = () => faults.pop();
  expect(await prove(2)).toEqual(undisturbed);
  expect(server.calls).toHaveLength(3);
});

it("warns once of a run of faults, without the key, and needs no token counts", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-hush");
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = await startOpenAi();
  const notify = vi.fn();
  const policy = await openPolicy(
    configWith({ policy: { kind: "openai", model: "m", url: server.url } }),
    notify,
  );
  onTestFinished(() => policy.close!());
  await policy.load(undefined);
  const answers = [
    status(200, "bad key sk-hush"),
    status(500),
    status(200, { choices: [{ text: " rfl" }], usage: {} }),
  ];
  server.fault = () => answers.shift();
  expect(await policy.prove(THEOREM, draw(1))).toMatchObject([{ proof: " rfl" }]);
  expect(notify.mock.calls).toEqual([
    [expect.stringMatching(/cannot use the reply bad key …; trying again$/)],
  ]);
});

it("has no proof from a sample that ran out of tokens", async () => {
  const server = await startOpenAi();
  server.fault = () => status(200, { choices: [{ text: " rfl -- and", finish_reason: "length" }] });
  expect(await (await connect(server.url)).prove(1)).toEqual([""]);
});

it("waits out a restart", async () => {
  const server = await startOpenAi();
  const { prove } = await connect(server.url);
  const undisturbed = await prove(3);
  server.stop();
  const [again] = await Promise.all([prove(3), setTimeout(800).then(() => server.start())]);
  expect(again).toEqual(undisturbed);
});

it("keeps each server busy, up to its limit, and does without one that is down", async () => {
  const servers = [await startOpenAi(), await startOpenAi()];
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  for (const server of servers) server.sample = (_, seed) => held.then(() => ` ${seed}`);
  const { prove } = await connect(
    servers.map(({ url }) => url),
    { concurrency: 3 },
  );
  const all = Promise.all(Array.from({ length: 10 }, (_, seed) => prove(2, seed)));
  await vi.waitFor(() => expect(servers.map(({ calls }) => calls.length)).toEqual([3, 3]));
  servers[0]!.stop();
  release();
  expect(new Set((await all).flat()).size).toBe(20);
});

it("takes the key from the environment, and keeps it out of messages", async () => {
  vi.stubEnv("MY_KEY", "sk-hush");
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = await startOpenAi();
  const { prove } = await connect(server.url, { keyVariable: "MY_KEY" });
  server.fault = ({ key }) => status(403, `${key} may not`);
  await expect(prove(1)).rejects.toThrow("HTTP 403 Bearer … may not");
  expect(server.calls[0]!.key).toBe("Bearer sk-hush");
  server.fault = () => status(401);
  await expect(prove(1)).rejects.toThrow("set MY_KEY");
  expect(() => configWith({ policy: { url: "http://me:sk-hush@127.0.0.1" } })).toThrow(
    /^test: policy.url: a key belongs in the environment$/,
  );
  expect(() => configWith({ policy: { url: "http://127.0.0.1/v1?key=sk-hush" } })).toThrow(
    "expected no query",
  );
});

it("reports a prompt that is too long, and asks no more", async () => {
  const server = await startOpenAi();
  server.fault = () =>
    status(400, { error: { message: "This model's maximum context length is 4096 tokens." } });
  await expect((await connect(server.url)).prove(4)).rejects.toThrow(PromptTooLong);
  expect(server.calls).toHaveLength(1);
});

it("asks a separate conjecturer in chat, with an instruction", async () => {
  const [prover, conjecturer] = [await startOpenAi(), await startOpenAi()];
  conjecturer.sample = () => "Sure:\n```lean\ntheorem u : 2 = 2 := by rfl\n```";
  const { policy } = await connect(prover.url, {}, { conjecturer: { url: conjecturer.url, model: "other" } });
  const seed = { ...THEOREM, proof: " rfl", lemma: { name: "l", statement: "theorem l : True" } };
  expect(await policy.conjecture(seed, draw(1))).toEqual([{ statement: "theorem u : 2 = 2 := by" }]);
  expect(prover.calls).toEqual([]);
  expect(conjecturer.calls[0]!.body).toMatchObject({
    model: "other",
    messages: [{ content: expect.stringContaining("State one new theorem") }],
  });
});

it("embeds in the order of the statements", async () => {
  const embedder = await openEmbedder(
    configWith({ embedder: { kind: "openai", model: "e", url: (await startOpenAi()).url } }),
  );
  onTestFinished(() => embedder.close!());
  expect(await embedder.embed(["a", "bbb"], signal)).toEqual([
    Float32Array.of(1, 0.5),
    Float32Array.of(3, 0.5),
  ]);
});
