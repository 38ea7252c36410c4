/** Where servers differ. Routes are relative to `/v1/`. */
import type { SERVER_KINDS } from "../../config/model-settings.js";

export type Call = [route: string, body?: object];

export interface Quirks {
  /** What `/v1/models` gives as `owned_by`. */
  owner?: string;
  /** Neutral values for sampler fields that would otherwise take a default of the server's or the model's. */
  sampler: object;
  takesN: boolean;
  chatLimitField: string;
  admin?: {
    loadWeights: (path: string) => Call[];
    loraRoute: (verb: "load" | "unload") => string;
    loraModel: (base: string, adapter: string) => string;
    sleep: Call;
    wake: Call;
    /** Whether its weights outlast sleep. Only then is waking safe whatever its state. */
    keepsWeights: boolean;
  };
}

export const SERVERS: Record<(typeof SERVER_KINDS)[number], Quirks> = {
  vllm: {
    owner: "vllm",
    sampler: { top_k: -1, min_p: 0, repetition_penalty: 1 },
    takesN: true,
    chatLimitField: "max_tokens",
    admin: {
      // Without the path it would read the old weights again, and cached prefixes come from those too.
      loadWeights: (path) => [
        ["../collective_rpc", { method: "reload_weights", kwargs: { weights_path: path } }],
        ["../reset_prefix_cache"],
      ],
      loraRoute: (verb) => `${verb}_lora_adapter`,
      loraModel: (_, adapter) => adapter,
      sleep: ["../sleep?level=1"],
      wake: ["../wake_up"],
      keepsWeights: true,
    },
  },
  sglang: {
    owner: "sglang",
    sampler: { top_k: -1, min_p: 0, repetition_penalty: 1 },
    // In deterministic mode its n choices are all the same. Its prefix cache makes separate requests cheap.
    takesN: false,
    chatLimitField: "max_tokens",
    admin: {
      loadWeights: (path) => [
        ["../update_weights_from_disk", { model_path: path, abort_all_requests: true }],
      ],
      loraRoute: (verb) => `../${verb}_lora_adapter`,
      loraModel: (base, adapter) => `${base}:${adapter}`,
      sleep: ["../release_memory_occupation"],
      wake: ["../resume_memory_occupation"],
      keepsWeights: false,
    },
  },
  "llama.cpp": {
    owner: "llamacpp",
    sampler: { top_k: 0, min_p: 0, typical_p: 1, repeat_penalty: 1 },
    // It refuses more choices than it has slots.
    takesN: false,
    chatLimitField: "max_tokens",
  },
  // These refuse a field that they do not know.
  hosted: { sampler: {}, takesN: true, chatLimitField: "max_completion_tokens" },
};
