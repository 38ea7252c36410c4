/** Where servers differ. Routes are relative to `/v1/`. */
import { z } from "zod";
import type { SERVER_KINDS } from "../../config/model-settings.js";

/** `busy` is how the server says that running requests are in the way. */
export type Call = [route: string, body?: object, busy?: RegExp];

export interface Quirks {
  /** What `/v1/models` gives as `owned_by`. */
  owner?: string;
  /** Neutral values for sampler fields that would otherwise take a default of the server's or the model's. */
  sampler: object;
  takesN: boolean;
  chatLimitField: string;
  /** The fields of `/tokenize` and `/detokenize`, and the route that applies the chat template where the first does not. */
  tokenizer?: { input: string; addsSpecial: string; output: string; templateRoute?: string };
  admin?: {
    loadWeights: (path: string) => Call[];
    /** Where it names the path of its weights: the latest if `isCurrent`, else those that it was started with. */
    weights: { route: string; path: z.ZodType<string>; isCurrent: boolean };
    loraRoute: (verb: "load" | "unload") => string;
    loraModel: (base: string, adapter: string) => string;
    sleep: Call;
    wake: Call;
    /** Whether its weights outlast sleep. Only then is waking safe whatever its state. */
    keepsWeights: boolean;
    /** How to start it so that it can do each. */
    needs: Record<"lora" | "weights" | "sleep", string>;
  };
}

const ADMIN_KEY = "--admin-api-key with the key of policy.keyVariable";

export const SERVERS: Record<(typeof SERVER_KINDS)[number], Quirks> = {
  vllm: {
    owner: "vllm",
    sampler: { top_k: -1, min_p: 0, repetition_penalty: 1 },
    takesN: true,
    chatLimitField: "max_tokens",
    tokenizer: { input: "prompt", addsSpecial: "add_special_tokens", output: "prompt" },
    admin: {
      // Without the path it would read the old weights again, and cached prefixes come from those too.
      loadWeights: (path) => [
        ["../collective_rpc", { method: "reload_weights", kwargs: { weights_path: path } }],
        // Requests that still run hold their blocks; with the flag they give them up and are computed again.
        ["../reset_prefix_cache?reset_running_requests=true", {}, /"success":\s*false/],
      ],
      weights: {
        route: "models",
        path: z
          .object({ data: z.tuple([z.object({ root: z.string() })], z.unknown()) })
          .transform(({ data }) => data[0].root),
        isCurrent: false,
      },
      loraRoute: (verb) => `${verb}_lora_adapter`,
      loraModel: (_, adapter) => adapter,
      sleep: ["../sleep?level=1"],
      wake: ["../wake_up"],
      keepsWeights: true,
      needs: {
        lora: "--enable-lora, a --max-lora-rank of at least trainer.loraRank, and VLLM_ALLOW_RUNTIME_LORA_UPDATING=True",
        weights: "VLLM_SERVER_DEV_MODE=1, and the room that --gpu-memory-utilization 0.9 leaves",
        sleep: "--enable-sleep-mode and VLLM_SERVER_DEV_MODE=1",
      },
    },
  },
  sglang: {
    owner: "sglang",
    sampler: { top_k: -1, min_p: 0, repetition_penalty: 1 },
    // In deterministic mode its n choices are all the same. Its prefix cache makes separate requests cheap.
    takesN: false,
    chatLimitField: "max_tokens",
    tokenizer: { input: "prompt", addsSpecial: "add_special_tokens", output: "text" },
    admin: {
      loadWeights: (path) => [
        ["../update_weights_from_disk", { model_path: path, abort_all_requests: true }],
      ],
      weights: {
        route: "../model_info",
        path: z.object({ model_path: z.string() }).transform(({ model_path }) => model_path),
        isCurrent: true,
      },
      loraRoute: (verb) => `../${verb}_lora_adapter`,
      loraModel: (base, adapter) => `${base}:${adapter}`,
      sleep: ["../release_memory_occupation", {}, /requests are still running/],
      wake: ["../resume_memory_occupation"],
      keepsWeights: false,
      needs: {
        lora: `--enable-lora, --lora-target-modules, a --max-lora-rank of at least trainer.loraRank, and ${ADMIN_KEY}`,
        weights: ADMIN_KEY,
        sleep: `--enable-memory-saver and ${ADMIN_KEY}`,
      },
    },
  },
  "llama.cpp": {
    owner: "llamacpp",
    sampler: { top_k: 0, min_p: 0, typical_p: 1, repeat_penalty: 1 },
    // It refuses more choices than it has slots.
    takesN: false,
    chatLimitField: "max_tokens",
    tokenizer: {
      input: "content",
      addsSpecial: "add_special",
      output: "content",
      templateRoute: "../apply-template",
    },
  },
  // These refuse a field that they do not know.
  hosted: { sampler: {}, takesN: true, chatLimitField: "max_completion_tokens" },
};
