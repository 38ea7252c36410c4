/** Getting a new checkpoint into a server. The servers are stand-ins: they check our calls, not vLLM's answers. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { openPolicy } from "../../../src/policy/open-policy.js";
import { draw } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { type Fault, startOpenAi, status } from "../../support/stand-in-openai.js";

async function connect(url: string | string[], settings: object) {
  const notices: string[] = [];
  const policy = await openPolicy(
    configWith({ policy: { kind: "openai", model: "base", url, ...settings } }),
    (line) => notices.push(line),
  );
  onTestFinished(() => policy.close!());
  const prove = async () =>
    (await policy.prove({ header: "", statement: "theorem t : True := by" }, draw(1)))[0]!.proof;
  return { policy, prove, notices };
}

async function oneIteration(owner: string, reload: string) {
  const server = await startOpenAi(owner);
  const checkpoint = temporaryFolder();
  const { policy, prove } = await connect(server.url, { reload, sleep: true });
  await policy.load(undefined);
  server.calls.length = 0;
  await policy.lendDevice!(async () => void server.calls.push({ path: "training", body: {} }));
  await policy.load(checkpoint);
  await prove();
  return { checkpoint, paths: server.paths(), bodies: server.calls.map(({ body }) => body) };
}

it("puts vLLM to sleep for training, and then samples the new adapter by its own name", async () => {
  const { checkpoint, paths, bodies } = await oneIteration("vllm", "lora");
  expect(paths).toEqual([
    "/sleep?level=1",
    "training",
    "/wake_up",
    "/wake_up",
    "/v1/unload_lora_adapter",
    "/v1/load_lora_adapter",
    "/v1/completions",
  ]);
  expect(bodies.at(-2)).toEqual({ lora_name: bodies.at(-1).model, lora_path: checkpoint });
  expect(bodies.at(-1).model).toMatch(/^stp-/);
});

it("gives vLLM the path of new weights, and clears its prefix cache", async () => {
  const { checkpoint, paths, bodies } = await oneIteration("vllm", "weights");
  expect(paths.slice(-3)).toEqual([
    "/collective_rpc",
    "/reset_prefix_cache?reset_running_requests=true",
    "/v1/completions",
  ]);
  expect(bodies.at(-3)).toEqual({ method: "reload_weights", kwargs: { weights_path: checkpoint } });
});

it("refills SGLang's weights after sleep, and names base and adapter", async () => {
  const { paths, bodies } = await oneIteration("sglang", "lora");
  expect(paths).toEqual([
    ...["/release_memory_occupation", "training", "/resume_memory_occupation", "/update_weights_from_disk"],
    ...["/unload_lora_adapter", "/load_lora_adapter", "/v1/completions"],
  ]);
  expect([bodies[3].model_path, bodies.at(-1).model]).toEqual(["base", `base:${bodies.at(-2).lora_name}`]);
});

it.each([status(200, { success: false, message: "no such folder" }), status(400, "no such folder")])(
  "stops on a failed reload (%#)",
  async (fault) => {
    const server = await startOpenAi("sglang");
    server.fault = () => fault;
    await expect((await connect(server.url, { reload: "weights" })).policy.load("/new")).rejects.toThrow(
      "no such folder",
    );
  },
);

it("loads the weights again into a server that restarted while no request was in flight", async () => {
  const server = await startOpenAi("sglang");
  const { policy, prove } = await connect(server.url, { reload: "weights" });
  await policy.load("/new");
  await prove();
  server.stop();
  await setTimeout(4000);
  await server.start();
  await prove();
  expect(server.paths()).toEqual(Array(2).fill(["/update_weights_from_disk", "/v1/completions"]).flat());
});

it("refuses a checkpoint that the server cannot be given", async () => {
  const { url } = await startOpenAi("llamacpp");
  await expect((await connect(url, {})).policy.load("/new")).rejects.toThrow('policy.reload is "none"');
  await expect((await connect(url, { reload: "lora" })).policy.load("/new")).rejects.toThrow(
    "needs vLLM or SGLang",
  );
});

it("restarts a server command on each checkpoint, and takes no other server for its own", async () => {
  const squatter = await startOpenAi();
  const program = `const [, , port, checkpoint] = process.argv;
if (checkpoint === "broken") process.exit(3);
require("http").createServer((_, reply) => reply.end(JSON.stringify({ choices: [{ text: checkpoint }] }))).listen(port, "127.0.0.1");`;
  const script = join(temporaryFolder({ "server.cjs": program }), "server.cjs");
  const command = [process.execPath, script, new URL(squatter.url).port, "{checkpoint}"];
  const { policy, prove } = await connect(squatter.url, { reload: "restart", command });
  await expect(policy.load(undefined)).rejects.toThrow("another server answers");
  squatter.stop();
  await policy.load(undefined);
  expect(await prove()).toBe("base");
  await policy.load(" a folder; $HOME");
  expect(await prove()).toBe(" a folder; $HOME");
  await expect(policy.load("broken")).rejects.toThrow("ended with status 3");
});

it("lets one stp at a time choose a server's weights", async () => {
  const server = await startOpenAi();
  const [run, other] = [
    await connect(server.url, { reload: "weights" }),
    await connect(server.url, { reload: "weights" }),
  ];
  await run.policy.load(temporaryFolder());
  const calls = server.calls.length;
  await expect(other.policy.load(undefined)).rejects.toThrow("another stp is loading its checkpoints");
  expect(server.calls).toHaveLength(calls);
  await run.policy.close!();
  await other.policy.load(undefined);
});

it("waits for a server that is still starting, and says so", async () => {
  const server = await startOpenAi();
  const ready = server.modelList;
  server.stop();
  const { policy, prove, notices } = await connect(server.url, { reload: "lora" });
  const loading = policy.load(undefined);
  await expect
    .poll(() => notices, { timeout: 20_000 })
    .toEqual([expect.stringMatching(/ECONNREFUSED.*waiting up to 10 min/)]);
  server.modelList = (response) => {
    server.modelList = ready;
    status(503, "Loading model")(response);
  };
  await server.start();
  await loading;
  expect(await prove()).toContain("seed");
});

it("gives up on a server that never starts", async () => {
  const server = await startOpenAi();
  server.stop();
  const { policy } = await connect(server.url, { startTimeout: 0 });
  await expect(policy.load(undefined)).rejects.toThrow(/ECONNREFUSED.*\n.*policy.startTimeout/);
});

const drop: Fault = (response) => void response.destroy();

/** Each fault answers the first call that is left for its route. */
function inTurn(server: Awaited<ReturnType<typeof startOpenAi>>, faults: Record<string, Fault[]>) {
  server.calls.length = 0;
  server.fault = ({ path }) => faults[path.split("?")[0]!]?.shift();
}

it("outlasts a dropped connection while vLLM's other requests hold its prefix cache", async () => {
  const server = await startOpenAi();
  const { policy, prove } = await connect(server.url, { reload: "weights" });
  await policy.load("/new");
  inTurn(server, { "/v1/completions": [drop], "/reset_prefix_cache": [status(200, { success: false })] });
  expect(await prove()).toContain("seed");
  const reset = "/reset_prefix_cache?reset_running_requests=true";
  expect(server.paths()).toEqual(["/v1/completions", "/collective_rpc", reset, reset, "/v1/completions"]);
});

it.each([
  ["vllm", "lora"],
  ["sglang", "lora"],
  ["sglang", "weights"],
])(
  "leaves %s's other requests alone after a dropped connection, if it still has the %s",
  async (owner, reload) => {
    const server = await startOpenAi(owner);
    const { policy, prove } = await connect(server.url, { reload });
    await policy.load(temporaryFolder());
    const { lora_name: id, model_path } = server.calls.at(-1)!.body;
    server.modelList = status(200, { data: [{ id: "base" }, { id }], model_path });
    inTurn(server, { "/v1/completions": [drop] });
    await prove();
    expect(server.paths()).toEqual(["/v1/completions", "/v1/completions"]);
  },
);

it("waits for SGLang's last requests to end before it sleeps", async () => {
  const server = await startOpenAi("sglang");
  const { policy } = await connect(server.url, { reload: "lora", sleep: true });
  await policy.load(undefined);
  const busy = status(400, "Memory was not released because requests are still running or queued.");
  inTurn(server, { "/release_memory_occupation": [busy] });
  await policy.lendDevice!(async () =>
    expect(server.paths()).toEqual(Array(2).fill("/release_memory_occupation")),
  );
});

it("wakes the other servers when one cannot sleep, and says what that one needs", async () => {
  const [able, unable] = [await startOpenAi(), await startOpenAi()];
  const { policy } = await connect([able.url, unable.url], { reload: "lora", sleep: true });
  await policy.load(undefined);
  inTurn(able, {});
  inTurn(unable, { "/sleep": [status(404, "Not Found")] });
  await expect(policy.lendDevice!(() => expect.unreachable())).rejects.toThrow("needs --enable-sleep-mode");
  expect([able.paths(), unable.paths()]).toEqual([["/sleep?level=1", "/wake_up"], ["/sleep?level=1"]]);
});

/** Like vLLM, it answers only under a name that it lists. A reply is the path of the weights that were asked for. */
const NAMING_SERVER = `const [, , port, path, flag] = process.argv;
const data = { "--served-model-name": [{ id: "base", root: path }], "--lora-modules": [{ id: "base", root: "base" }, { id: "tuned", root: path }] }[flag] ?? [{ id: path, root: path }];
if (flag !== "--lora-modules" && require("fs").existsSync(path + "/adapter_config.json")) process.exit(1);
require("http").createServer(async (request, reply) => {
  if (request.method === "GET") return reply.end(JSON.stringify({ data }));
  const { model } = await require("stream/consumers").json(request);
  const listed = data.find(({ id }) => id === model);
  reply.writeHead(listed ? 200 : 404).end(JSON.stringify({ choices: [{ text: listed?.root }] }));
}).listen(port, "127.0.0.1");`;

async function restarting(...flags: string[]) {
  const { url, stop } = await startOpenAi();
  stop();
  const script = join(temporaryFolder({ "server.cjs": NAMING_SERVER }), "server.cjs");
  const command = [process.execPath, script, new URL(url).port, "{checkpoint}", ...flags];
  return connect(url, { reload: "restart", command });
}

it.each(["", "--served-model-name", "--lora-modules"].map((flag) => [flag || "no name", flag]))(
  "asks a restarted server for the checkpoint by the name that it lists, given %s",
  async (_, flag) => {
    const { policy, prove } = await restarting(...(flag ? [flag] : []));
    for (const checkpoint of ["/first", "/second"]) {
      await policy.load(checkpoint);
      expect(await prove()).toBe(checkpoint);
    }
  },
);

it("restarts a server on an adapter's merged model, unless its command takes an adapter", async () => {
  const adapter = temporaryFolder({ "adapter_config.json": "{}" });
  const [whole, withLora] = [await restarting(), await restarting("--lora-modules")];
  await expect(whole.policy.load(adapter)).rejects.toThrow("is a LoRA adapter, with no whole model");
  mkdirSync(join(adapter, "merged"));
  for (const { policy } of [whole, withLora]) await policy.load(adapter);
  expect([await whole.prove(), await withLora.prove()]).toEqual([join(adapter, "merged"), adapter]);
});
