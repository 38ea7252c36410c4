/** `stp doctor`'s trial of the hand-over and of the tokens, against stand-ins for the server and the trainer. */
import { chmodSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { checkHandOver, checkTokens } from "../../../src/cli/doctor/policy-checks.js";
import { configWith } from "../../support/config.js";
import { temporaryFile } from "../../support/files.js";
import { type Call, type Fault, startOpenAi, status } from "../../support/stand-in-openai.js";

const WRITES_CHECKPOINT = 'touch "$4/weights"';

/** A server that keeps the state which its admin routes change. `fault` comes after the change, as a lost reply does. */
async function handOver(owner: string, reload: string, script = WRITES_CHECKPOINT) {
  const server = await startOpenAi(owner);
  const state = { isAsleep: false, weights: "/first", adapters: [] as string[] };
  const found = structuredClone(state);
  const sampled: (typeof state)[] = [];
  const hooks: { fault?: (call: Call) => Fault | undefined } = {};
  server.modelList = (response) =>
    status(200, { data: [{ owned_by: owner, root: "/first" }], model_path: state.weights })(response);
  server.fault = (call) => {
    const { path, body } = call;
    if (/sleep|release/.test(path)) state.isAsleep = true;
    if (/wake|resume/.test(path)) state.isAsleep = false;
    state.weights = body.model_path ?? body.kwargs?.weights_path ?? state.weights;
    if (body.lora_name) state.adapters = path.includes("unload") ? [] : [body.lora_name];
    if (path.endsWith("completions")) sampled.push(structuredClone(state));
    return hooks.fault?.(call);
  };
  const config = configWith({
    policy: { kind: "openai", model: "base", url: server.url, reload, sleep: true },
    trainer: { kind: "command", command: ["sh", "-c", script, "trainer"] },
  });
  return { server, state, found, sampled, hooks, check: () => checkHandOver(config) };
}

const WAYS = ["vllm", "sglang"].flatMap((owner) => ["lora", "weights"].map((reload) => [owner, reload]));

it.each(WAYS)(
  "samples the new checkpoint from %s by %s, and leaves nothing behind",
  async (owner, reload) => {
    const { server, state, found, sampled, check } = await handOver(owner, reload);
    expect(await check()).toMatch(
      /^slept, trained on a row, woke, loaded the checkpoint and sampled.*\n.*as before/,
    );
    const checkpoint = JSON.stringify(server.calls).match(/[^"]*\.stp-doctor-[^"]*/)![0];
    expect(sampled.at(-1)).toMatchObject(
      reload === "lora"
        ? { isAsleep: false, adapters: [expect.any(String)] }
        : { isAsleep: false, weights: checkpoint },
    );
    expect(state).toEqual(found);
    expect(existsSync(dirname(checkpoint))).toBe(false);
  },
);

it.each(WAYS)("leaves %s with %s as it was when the trainer fails", async (owner, reload) => {
  const { state, found, check } = await handOver(owner, reload, "exit 3");
  await expect(check()).rejects.toThrow("ended with status 3");
  expect(state).toEqual(found);
});

it.each(WAYS)("leaves %s with %s as it was when a load fails halfway", async (owner, reload) => {
  const { state, found, hooks, check } = await handOver(owner, reload);
  hooks.fault = ({ body }) =>
    JSON.stringify(body).includes(".stp-doctor-") ? status(400, "bad shape") : undefined;
  await expect(check()).rejects.toThrow("bad shape");
  expect(state).toEqual(found);
});

it("names the flag that SGLang lacks, and does not claim to have changed it", async () => {
  const { server, check } = await handOver("sglang", "weights");
  server.fault = () => status(403, { error: "This endpoint requires admin API key" });
  await expect(check()).rejects.toThrow(/needs --admin-api-key with the key of policy.keyVariable.$/);
});

it("shows both replies where the new checkpoint changes it", async () => {
  const { server, state, check } = await handOver("vllm", "lora");
  server.sample = () => (state.adapters.length > 0 ? "!!!!" : " rfl");
  expect(await check()).toContain('began " rfl"\nand now begins "!!!!"');
});

it.each([
  ["SIGINT", "/sleep", "sleep 60"],
  ["SIGTERM", "/load_lora_adapter", WRITES_CHECKPOINT],
  ["SIGHUP", "/wake_up", WRITES_CHECKPOINT],
])("puts the server back before it exits on %s during %s", async (signal, route, script) => {
  const { state, found, hooks, check } = await handOver("vllm", "lora", script);
  const atExit: unknown[] = [];
  vi.spyOn(process, "exit").mockImplementation(
    (code) => void atExit.push(code, structuredClone(state)) as never,
  );
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  // Twice, as under npx.
  hooks.fault = ({ path }) =>
    void (path.includes(route) && [1, 2].map(() => process.emit(signal as "SIGINT", signal as "SIGINT")));
  await expect(check()).rejects.toThrow();
  expect(atExit).toEqual([1, found]);
});

const BOS = 1;

/** A character is a token. The trainer begins a prompt with BOS, and writes a chat as its last message. */
const TRAINER = `#!${process.execPath}
const tokens = (text) => [...text].map((character) => character.codePointAt(0));
const rows = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(rows.map((row) => ({ prompt: [${BOS}, ...tokens(row.prompt)], target: [...tokens(row.target), 2] }))));`;

async function tokens(
  owner: string,
  template: string,
  { bos = [BOS], spoil = (text: string) => text, chat = "" } = {},
) {
  const server = await startOpenAi(owner);
  const [input, special, output] =
    owner === "llamacpp"
      ? ["content", "add_special", "content"]
      : ["prompt", "add_special_tokens", owner === "vllm" ? "prompt" : "text"];
  server.fault = ({ path, body }) => {
    const text: string = body.messages ? chat + body.messages.at(-1).content : body[input];
    if (path === "/apply-template") return status(200, { prompt: text });
    if (path === "/detokenize") return status(200, { [output]: spoil(String.fromCodePoint(...body.tokens)) });
    const start = body[special] || body.messages ? bos : [];
    return status(200, { tokens: [...start, ...[...text].map((character) => character.codePointAt(0))] });
  };
  const python = temporaryFile("python.cjs", TRAINER);
  chmodSync(python, 0o755);
  const config = configWith({
    policy: { kind: "openai", model: "base", url: server.url, template },
    trainer: { kind: "torch", python },
  });
  return { server, check: () => checkTokens(config) };
}

it.each(
  ["vllm", "sglang", "llamacpp"].flatMap((owner) =>
    ["stp", "goedel-v2"].map((template) => [owner, template]),
  ),
)("finds that %s and the trainer agree on a prompt of %s", async (owner, template) => {
  expect(await (await tokens(owner, template)).check()).toMatch(/unchanged; a prompt is the same \d+ tokens/);
});

it.each([
  [{ bos: [] }, "Only the trainer begins with the extra token 1"],
  [{ bos: [BOS, BOS] }, "Only the server begins with the extra token 1"],
  [{ chat: "You are helpful." }, /from token 1 on.*\n.*chat template/],
  [{ spoil: (text: string) => text.replaceAll(" ", "Ġ") }, '" t (f : " comes back as "ĠtĠ(fĠ:Ġ"'],
  [{ spoil: (text: string) => text.normalize("NFKC") }, /"ℕ.*comes back as "N/],
  [{ spoil: (text: string) => text.replaceAll(" .", ".") }, '" .refl _" comes back as ".refl _\\n"'],
])("names where tokens go wrong (%#)", async (fault, message) => {
  await expect((await tokens("vllm", "goedel-v2", fault)).check()).rejects.toThrow(message);
});

it("says so where a server does not offer its tokenizer", async () => {
  const { server, check } = await tokens("vllm", "stp");
  server.fault = () => status(404, "Not Found");
  expect(await check()).toMatch(/^not tried: .*tokenize: HTTP 404/);
  expect(await (await tokens("openai", "stp")).check()).toContain("not tried");
});
