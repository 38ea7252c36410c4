/** The policy and the embedder that the settings ask for. Each kind's libraries are loaded on use. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Embedder, Policy } from "../core/policy.js";
import type { LanguageModel } from "../llm/language-model.js";
import { Renderer } from "../llm/renderer.js";
import { sampleTokens, USUAL_TOKENS } from "../llm/templates.js";
import { BuiltinEmbedder } from "./builtin/builtin-embedder.js";
import { BuiltinPolicy } from "./builtin/builtin-policy.js";
import { ModelPolicy } from "./model-policy.js";

function required<T>(value: T | undefined, key: string, user: string): T {
  if (value === undefined) throw new InputError(`${user} needs ${key}`);
  return value;
}

async function openModel(
  { policy, trainer }: Config,
  notify?: Notify,
  restores?: boolean,
): Promise<LanguageModel> {
  const settings = { ...policy, maxTokens: await sampleTokens(policy), notify };
  if (policy.kind === "onnx") return new (await import("./onnx/onnx-model.js")).OnnxModel(settings);
  const user = 'policy.kind = "openai"';
  required(policy.url[0], "policy.url", user);
  if (policy.reload === "restart") {
    const placeholder = policy.command.find((word) => word.includes("{checkpoint}"));
    required(placeholder, "a policy.command with {checkpoint} in it", 'policy.reload = "restart"');
  }
  const { OpenAiModel } = await import("../llm/server/openai-model.js");
  return new OpenAiModel({
    ...settings,
    model: required(policy.model, "policy.model", user),
    base: trainer.model,
    restores,
  });
}

/** A model on a server of its own, which is never given a checkpoint. Its other settings are the policy's. */
export async function openFixedModel(
  policy: Config["policy"],
  { url, ...own }: { model: string; url: string; keyVariable: string; temperature?: number },
  notify?: Notify,
): Promise<LanguageModel> {
  const { OpenAiModel } = await import("../llm/server/openai-model.js");
  // It is asked in chat, whatever the policy's template.
  const maxTokens = policy.maxTokens ?? Math.max(await sampleTokens(policy), USUAL_TOKENS["code-block"]);
  return new OpenAiModel({
    ...policy,
    ...own,
    maxTokens,
    url: [url],
    server: undefined,
    reload: "none",
    notify,
  });
}

async function openConjecturer(
  { policy, conjecturer }: Config,
  notify?: Notify,
): Promise<LanguageModel | undefined> {
  if (conjecturer.model === undefined && conjecturer.url === undefined) return undefined;
  const model = required(conjecturer.model, "conjecturer.model", "conjecturer.url");
  const url = required(conjecturer.url, "conjecturer.url", "conjecturer.model");
  return openFixedModel(policy, { model, url, keyVariable: conjecturer.keyVariable }, notify);
}

/** With `restores`, closing it gives a server back the weights that it had. */
export async function openPolicy(
  config: Config,
  notify?: Notify,
  { restores = false } = {},
): Promise<Policy> {
  const { kind, temperature, model, url } = config.policy;
  if (kind !== "builtin")
    return new ModelPolicy(
      await Renderer.open(config),
      await openModel(config, notify, restores),
      await openConjecturer(config, notify),
    );
  if ((model ?? url[0] ?? config.conjecturer.model) !== undefined)
    throw new InputError('a model is set, but policy.kind is "builtin"; set it to "openai" or "onnx"');
  return new BuiltinPolicy(temperature);
}

export async function openEmbedder({ embedder, policy }: Config, notify?: Notify): Promise<Embedder> {
  if (embedder.kind === "builtin") return new BuiltinEmbedder();
  const user = `embedder.kind = "${embedder.kind}"`;
  const model = required(embedder.model, "embedder.model", user);
  if (embedder.kind === "onnx") {
    const [{ OnnxEmbedder }, { openGraph }] = await Promise.all([
      import("./onnx/onnx-embedder.js"),
      import("./onnx/onnx-graph.js"),
    ]);
    return new OnnxEmbedder(await openGraph(model, "cpu"));
  }
  const { openAiEmbedder } = await import("./openai-embedder.js");
  return openAiEmbedder(
    required(embedder.url, "embedder.url", user),
    model,
    { ...policy, ...embedder },
    notify,
  );
}
