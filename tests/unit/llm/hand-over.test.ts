/** Getting a new checkpoint into a server. The servers are stand-ins: they check our calls, not vLLM's answers. */
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { openPolicy } from "../../../src/policy/open-policy.js";
import { draw } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { startOpenAi, status } from "../../support/stand-in-openai.js";

async function connect(url: string, settings: object) {
  const policy = await openPolicy(
    configWith({ policy: { kind: "openai", model: "base", url, ...settings } }),
  );
  onTestFinished(() => policy.close!());
  const prove = async () =>
    (await policy.prove({ header: "", statement: "theorem t : True := by" }, draw(1)))[0]!.proof;
  return { policy, prove };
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
  expect(paths.slice(-3)).toEqual(["/collective_rpc", "/reset_prefix_cache", "/v1/completions"]);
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
