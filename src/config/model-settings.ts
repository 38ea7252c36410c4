/** The settings of what samples, embeds and trains. */
import { z } from "zod";
import { address, count, gigabytes, path } from "./value-types.js";

export const TEMPLATE_NAMES = [
  "stp",
  "deepseek-v1.5",
  "deepseek-v1.5-cot",
  "deepseek-v2",
  "deepseek-v2-non-cot",
  "goedel-v2",
  "kimina",
  "kimina-rl",
] as const;
export const SERVER_KINDS = ["vllm", "sglang", "llama.cpp", "hosted"] as const;

const name = z.string().min(1);
export const keyVariable = z
  .string()
  .regex(/^[A-Z_][A-Z\d_]*$/, "expected the name of an environment variable, in capitals")
  .default("OPENAI_API_KEY")
  .describe("The environment variable that holds the server's key.");

export const policy = z.strictObject({
  kind: z
    .enum(["builtin", "onnx", "openai"])
    .default("builtin")
    .describe("What samples proofs and conjectures."),
  model: name
    .optional()
    .describe("The base model: its name on the server; for `onnx`, a Hugging Face name or a folder."),
  checkpoint: path
    .optional()
    .describe("The folder of the first checkpoint. Unset: the base model, or the built-in policy's own."),
  template: name
    .meta({ path: true, names: TEMPLATE_NAMES })
    .default("stp")
    .describe(`How prompts and shards are worded: \`${TEMPLATE_NAMES.join("`, `")}\`, or a file.`),
  header: path.optional().describe("A Lean file that prompts show in place of the header that is checked."),
  informal: z
    .boolean()
    .default(true)
    .describe("Whether prompts show a statement's problem in words, where the template has a place for it."),
  temperature: z.number().min(0).default(1).describe("The sampling temperature. 0 is greedy."),
  topP: z
    .number()
    .positive()
    .max(1)
    .default(1)
    .describe("A token is drawn from the likeliest that together reach this."),
  maxTokens: count
    .optional()
    .describe(
      "The most tokens in one sample, as far as the model's context has room. Unset: the template's, from 2048 for `stp` to 32768 for `goedel-v2` and `kimina`.",
    ),
  device: z.enum(["cpu", "cuda"]).default("cpu").describe("Where `onnx` runs."),
  url: z
    .array(address)
    .default([])
    .describe("The servers of `openai`: one address, or several with the same model."),
  keyVariable,
  server: z.enum(SERVER_KINDS).optional().describe("The kind of server. Unset: what it says it is."),
  concurrency: count.default(128).describe("Requests in flight for each server."),
  timeout: z
    .number()
    .positive()
    .max(1e6)
    .default(14_400)
    .describe(
      "The most seconds to wait for a reply, queueing included. A request that takes far longer than the others is asked again sooner.",
    ),
  startTimeout: z
    .number()
    .min(0)
    .default(600)
    .describe("The most seconds to wait at first for a server that is still starting."),
  reload: z
    .enum(["none", "lora", "weights", "restart"])
    .default("none")
    .describe("How a server gets a new checkpoint."),
  command: z
    .array(name)
    .default([])
    .describe("For `restart`: the server's command and arguments, with `{checkpoint}` in one."),
  sleep: z.boolean().default(false).describe("Whether the server gives up its GPU while the trainer runs."),
});

export const conjecturer = z.strictObject({
  template: z
    .enum(["stp", "instruction"])
    .optional()
    .describe("How conjectures are asked for. Unset: `stp` for that `policy.template`, else `instruction`."),
  model: name
    .optional()
    .describe("A model of its own for conjectures, which is never trained. Unset: the policy's."),
  url: address.optional().describe("That model's OpenAI-compatible server."),
  keyVariable,
});

export const embedder = z.strictObject({
  kind: z
    .enum(["builtin", "onnx", "openai"])
    .default("builtin")
    .describe("What embeds statements for the Wasserstein step."),
  model: name
    .optional()
    .describe("Its name on the server; for `onnx`, an encoder's Hugging Face name or folder."),
  url: address.optional().describe("The server of `openai`. A sampling server does not usually embed."),
  keyVariable,
});

export const trainer = z.strictObject({
  kind: z
    .enum(["builtin", "torch", "command", "none"])
    .default("builtin")
    .describe("What trains on the shards. `none` only writes them."),
  initialData: z
    .array(path)
    .default([])
    .describe(
      "Proof files or shard folders that the first checkpoint learnt from; they join the final data. Unset: the starter proofs, if the first checkpoint is stp's own.",
    ),
  model: name
    .optional()
    .describe("The base model's weights, as a Hugging Face name or a folder. Unset: `policy.model`."),
  command: z.array(name).default([]).describe("For `command`: the program and its first arguments."),
  python: path
    .optional()
    .describe("The Python that runs `torch`. Unset: the one from `stp setup --trainer`."),
  learningRate: z.number().positive().default(5e-5).describe("AdamW's, after five steps of warm-up."),
  batchSize: count.default(2048).describe("Rows in a step, or fewer so that an epoch has 16 steps."),
  microBatchTokens: count
    .default(16_384)
    .describe(
      "The most tokens in one pass of one GPU, padding included; a longer row goes alone. It changes memory, not the result.",
    ),
  microBatchSize: count.optional().describe("The most rows in such a pass. Unset: as many as fit."),
  epochs: count.default(1).describe("Passes over the shards."),
  maxLength: count
    .optional()
    .describe(
      "A row of more tokens, or more than the model's context, is left out, with a warning. Unset: every row that a run sampled is kept, and any other up to 2048 tokens more than a sample may have.",
    ),
  loraRank: z
    .int()
    .min(0)
    .default(0)
    .describe("The rank of a LoRA adapter on every linear layer. 0 trains all weights."),
  bf16: z.boolean().optional().describe("Whether to compute in bfloat16. Unset: on a GPU that has it."),
  gpus: count
    .default(1)
    .describe("The GPUs to train on, each with its share of the model. With no GPU, CPU processes."),
  memory: gigabytes
    .optional()
    .describe(
      "The gigabytes that training may take on each GPU. A run that is estimated to need more is refused. Unset: what the GPU has.",
    ),
});
