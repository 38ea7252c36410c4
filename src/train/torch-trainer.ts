/** Runs the Python program in trainer/. */
import which from "which";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { packagePath } from "../core/paths.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import { sampleTokens } from "../llm/templates.js";
import { runTrainer } from "./program.js";
import { trainerPython } from "./python.js";

const PROMPT_TOKENS = 2048;

export class TorchTrainer implements Trainer {
  private readonly python: string;

  constructor(private readonly config: Config) {
    this.python = config.trainer.python ?? trainerPython();
    if (!which.sync(this.python, { nothrow: true }))
      throw new InputError(`trainer.python: there is no program ${this.python}`);
  }

  async train(job: TrainingJob): Promise<void> {
    const { trainer, policy } = this.config;
    const model = job.checkpoint ?? trainer.model ?? policy.model;
    if (model === undefined)
      throw new InputError('trainer.kind = "torch" needs trainer.model or policy.model');
    // As in trainer/stp_trainer/job.py.
    const request = {
      shards: job.shards,
      model,
      out: job.out,
      scratch: job.scratch,
      seed: job.randomSeed,
      learning_rate: trainer.learningRate,
      batch_size: trainer.batchSize,
      micro_batch_size: trainer.microBatchSize,
      epochs: trainer.epochs,
      max_length: trainer.maxLength ?? (await sampleTokens(policy)) + PROMPT_TOKENS,
      keeps_samples: trainer.maxLength === undefined,
      lora_rank: trainer.loraRank,
      bf16: trainer.bf16,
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
    await runTrainer(command, job, { ...process.env, PYTHONPATH: packagePath("trainer") });
  }
}
