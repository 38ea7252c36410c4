/** Runs the Python program in trainer/. */
import { execa } from "execa";
import which from "which";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { packagePath } from "../core/paths.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import type { ShardRow } from "../data/shard-row.js";
import { mergedFolder, takesAdapter } from "../llm/server/whole-model.js";
import { sampleTokens } from "../llm/templates.js";
import { runTrainer } from "./program.js";
import { trainerPython } from "./python.js";

const PROMPT_TOKENS = 2048;

export type RowText = Pick<ShardRow, "api" | "system" | "history" | "prompt" | "target">;

/** Token ids. `prompt` has any BOS and the chat template; `target` ends with EOS, and alone bears the loss. */
export interface RowTokens {
  prompt: number[];
  target: number[];
}

function environment(): NodeJS.ProcessEnv {
  return { ...process.env, PYTHONPATH: packagePath("trainer") };
}

export class TorchTrainer implements Trainer {
  private readonly python: string;

  constructor(private readonly config: Config) {
    this.python = config.trainer.python ?? trainerPython();
    if (!which.sync(this.python, { nothrow: true }))
      throw new InputError(`trainer.python: there is no program ${this.python}`);
  }

  async train(job: TrainingJob): Promise<void> {
    await runTrainer([this.python, "-m", "stp_trainer", await this.request(job)], job, environment());
  }

  /** What a run's longest rows will need, in words. If that is too much, it throws with the remedies. */
  async checkMemory(): Promise<string> {
    const { trainer, policy, repair } = this.config;
    const job = { shards: [], checkpoint: policy.checkpoint, out: "", scratch: "", randomSeed: 0 };
    // A correction's prompt holds every turn before it.
    const longest = Math.min(trainer.maxLength ?? Infinity, (repair.rounds + 1) * (await this.usualLength()));
    const isShared = policy.kind === "openai" && !policy.sleep;
    return this.ask("memory", [await this.request(job), String(longest), String(isShared)]);
  }

  /** What training from that checkpoint, or from the base model, would make of each row. It loads no weights. */
  async tokenize(rows: readonly RowText[], checkpoint?: string): Promise<RowTokens[]> {
    return JSON.parse(
      await this.ask("tokens", [this.model(checkpoint)], JSON.stringify(rows)),
    ) as RowTokens[];
  }

  private async usualLength(): Promise<number> {
    return (await sampleTokens(this.config.policy)) + PROMPT_TOKENS;
  }

  /** As in trainer/stp_trainer/job.py. */
  private async request(job: Omit<TrainingJob, "signal">): Promise<string> {
    const { trainer, policy } = this.config;
    const startsOnWholeModel =
      policy.kind === "openai" && policy.reload === "restart" && !takesAdapter(policy.command);
    return JSON.stringify({
      shards: job.shards,
      model: this.model(job.checkpoint),
      out: job.out,
      scratch: job.scratch,
      seed: job.randomSeed,
      learning_rate: trainer.learningRate,
      batch_size: trainer.batchSize,
      micro_batch_tokens: trainer.microBatchTokens,
      micro_batch_size: trainer.microBatchSize,
      epochs: trainer.epochs,
      max_length: trainer.maxLength ?? (await this.usualLength()),
      keeps_samples: trainer.maxLength === undefined,
      lora_rank: trainer.loraRank,
      bf16: trainer.bf16,
      gpus: trainer.gpus,
      memory: trainer.memory,
      onnx: policy.kind === "onnx",
      merged: trainer.loraRank > 0 && startsOnWholeModel ? mergedFolder(job.out) : undefined,
    });
  }

  private model(checkpoint: string | undefined): string {
    const model = checkpoint ?? this.config.trainer.model ?? this.config.policy.model;
    if (model === undefined)
      throw new InputError('trainer.kind = "torch" needs trainer.model or policy.model');
    return model;
  }

  /** What a module of the program prints. */
  private async ask(module: string, words: string[], input = ""): Promise<string> {
    const { failed, stdout, stderr, shortMessage } = await execa(
      this.python,
      ["-m", `stp_trainer.${module}`, ...words],
      {
        env: environment(),
        input,
        reject: false,
      },
    );
    if (failed) throw new InputError(stderr || shortMessage);
    return stdout;
  }
}
