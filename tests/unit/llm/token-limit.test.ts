/** The tokens that a sample gets: by its template, and within a server's context. */
import { expect, it, onTestFinished } from "vitest";
import { PromptTooLong } from "../../../src/core/policy.js";
import { openPolicy } from "../../../src/policy/open-policy.js";
import { draw } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { temporaryFile } from "../../support/files.js";
import { type Call, startOpenAi, status } from "../../support/stand-in-openai.js";

const tokensOf = ({ body }: Call) => Math.ceil(JSON.stringify(body.messages ?? body.prompt).length / 2);

async function setUp(settings: object, context?: number) {
  const server = await startOpenAi();
  server.modelList = status(200, { data: [{ id: "m", owned_by: "vllm", max_model_len: context }] });
  const notices: string[] = [];
  const config = configWith({ policy: { kind: "openai", model: "m", url: server.url, ...settings } });
  const policy = await openPolicy(config, (line) => notices.push(line));
  onTestFinished(() => policy.close!());
  await policy.load(undefined);
  /** The limit of the request that was answered, and the tokens of its prompt. */
  const ask = async (header = "") => {
    await policy.prove({ header, statement: "theorem t : 1 = 1 := by" }, draw(2));
    const last = server.calls.at(-1)!;
    return { limit: last.body.max_tokens, prompt: tokensOf(last) };
  };
  return { server, notices, ask, policy };
}

it.each([
  [{ template: "stp" }, 2048],
  [{ template: "deepseek-v2" }, 8192],
  [{ template: "goedel-v2" }, 32_768],
  [{ template: "kimina", maxTokens: 500 }, 500],
])("gives %o %i tokens, and says nothing where they fit", async (settings, tokens) => {
  const { ask, notices } = await setUp(settings, 131_072);
  expect((await ask()).limit).toBe(tokens);
  expect(notices).toEqual([]);
});

it.each([
  ["", 8192],
  ["maxTokens = 12000", 12_000],
])("reads %j in a template's file", async (line, tokens) => {
  const template = temporaryFile(
    "t.toml",
    `api = "chat"\nprompt = "{statement}"\nanswer = "code-block"\n${line}`,
  );
  expect((await (await setUp({ template })).ask()).limit).toBe(tokens);
});

const REFUSALS: Record<string, (prompt: number, limit: number) => string> = {
  SGLang: (prompt, limit) =>
    limit > 8000
      ? `max_completion_tokens is too large: ${limit}.This model supports at most 8000 completion tokens.`
      : `Requested token count exceeds the model's maximum context length of 8000 tokens. You requested a total of ${prompt + limit} tokens: ${prompt} tokens from the input messages and ${limit} tokens for the completion.`,
  "an older vLLM": (prompt, limit) =>
    `This model's maximum context length is 8000 tokens. However, you requested ${prompt + limit} tokens (${prompt} in the messages, ${limit} in the completion).`,
  "a vLLM that stops counting": (_, limit) =>
    `This model's maximum context length is 8000 tokens. However, you requested ${limit} output tokens and your prompt contains at least ${Math.max(1, 8001 - limit)} input tokens.`,
  "a server that gives no numbers": () => "The context window is exceeded.",
};

it.each(Object.keys(REFUSALS).flatMap((kind) => [8000, undefined].map((listed) => [kind, listed] as const)))(
  "fits short and long prompts to %s, which lists the context %s",
  async (kind, listed) => {
    const { server, notices, ask, policy } = await setUp({ template: "kimina" }, listed);
    server.fault = (call) =>
      tokensOf(call) + call.body.max_tokens >= 8000
        ? status(400, { message: REFUSALS[kind]!(tokensOf(call), call.body.max_tokens) })
        : undefined;
    for (const length of [0, 3000, 12_000]) {
      const { limit, prompt } = await ask("x".repeat(length));
      expect(limit + prompt).toBeLessThan(8000);
      expect(limit).toBeGreaterThan((8000 - prompt) * (kind.includes("no numbers") ? 0.49 : 0.75));
      if (length === 0 && listed) expect(server.calls).toHaveLength(1);
    }
    const failure = { proof: " no", reply: "x".repeat(12_000), errors: [{ text: "no" }] };
    expect(
      await policy.repair!({ header: "", statement: "theorem t : 1 = 1 := by" }, [failure], draw(2)),
    ).toHaveLength(2);
    await expect(ask("x".repeat(17_000))).rejects.toThrow(PromptTooLong);
    expect(notices).toEqual([expect.stringMatching(/^policy.maxTokens is lowered from 32768 /)]);
    expect(server.calls.map(({ body }) => body.n)).not.toContain(1);
  },
);

it("takes vLLM's refusal of its own limit of 0 for a prompt that fills the context, and asks no more", async () => {
  const { server, ask } = await setUp({ template: "kimina" }, 8000);
  server.fault = () =>
    status(400, { error: { message: "max_tokens must be at least 1, got 0. (parameter=max_tokens)" } });
  await expect(ask()).rejects.toThrow(PromptTooLong);
  expect(server.calls).toHaveLength(1);
});

it("takes the context from vLLM's refusal of a limit that is larger, where a proxy lists none", async () => {
  const { server, ask } = await setUp({ template: "kimina" });
  const message =
    "max_tokens=32768 cannot be greater than max_model_len=8000. Please request fewer output tokens.";
  server.fault = ({ body }) => (body.max_tokens > 8000 ? status(400, { error: { message } }) : undefined);
  expect((await ask()).limit).toBe(8000);
});
