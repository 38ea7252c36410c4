/** Runs the Python program in trainer/. */
import { execa } from "execa";
import which from "which";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { packagePath } from "../core/paths.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import type { ShardRow } from "../data/shard-row.js";
import { sampleTokens } from "../llm/templates.js";
import { runTrainer } from "./program.js";
import { trainerPython } from "./python.js";

const PROMPT_TOKENS = 2048;

export type RowText = Pick<ShardRow, "api" | "system" | "prompt" | "target">;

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
    const { trainer, policy } = this.config;
    const model = this.model(job.checkpoint);
    // As in trainer/stp_trainer/job.py.
    const request = {
      shards: job.shards,
      model,
      out: job.out,
      scratch: job.scratch,
      seed: job.randomSeed,
      learning_rate: trainer.learningRate,
      batch_size: trainer.batchSize,
      micro_batch_size: trainer.microBatchSize ?? 4,
      epochs: trainer.epochs,
      max_length: trainer.maxLength ?? (await sampleTokens(policy)) + PROMPT_TOKENS,
      keeps_samples: trainer.maxLength === undefined,
      lora_rank: trainer.loraRank,
      bf16: trainer.bf16 ?? false,
      onnx: policy.kind === "onnx",
    };
    const launcher = ["-m", "accelerate.commands.launch", "--multi_gpu", `--num_processes=${trainer.gpus}`];
    const command = [
      this.python,
      ...(trainer.gpus > 1 ? launcher : []),
      "-m",
      "stp_trainer",
      JSON.stringify(request),
    ];
    await runTrainer(command, job, environment());
  }

  /** What training from that checkpoint, or from the base model, would make of each row. It loads no weights. */
  async tokenize(rows: readonly RowText[], checkpoint?: string): Promise<RowTokens[]> {
    return JSON.parse(await this.ask("tokens", this.model(checkpoint), JSON.stringify(rows))) as RowTokens[];
  }

  private model(checkpoint: string | undefined): string {
    const model = checkpoint ?? this.config.trainer.model ?? this.config.policy.model;
    if (model === undefined)
      throw new InputError('trainer.kind = "torch" needs trainer.model or policy.model');
    return model;
  }

  /** What a module of the program prints. */
  private async ask(module: string, argument: string, input = ""): Promise<string> {
    const words = ["-m", `stp_trainer.${module}`, argument];
    const { failed, stdout, stderr } = await execa(this.python, words, {
      env: environment(),
      input,
      reject: false,
    });
    if (failed) throw new InputError(stderr);
    return stdout;
  }
}
