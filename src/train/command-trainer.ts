/** The user's own trainer. */
import which from "which";
import { InputError } from "../core/errors.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import { runTrainer } from "./program.js";

export class CommandTrainer implements Trainer {
  constructor(
    private readonly command: readonly string[],
    private readonly base: string | undefined,
  ) {
    const [program] = command;
    if (program === undefined) throw new InputError('trainer.kind = "command" needs trainer.command');
    if (!which.sync(program, { nothrow: true }))
      throw new InputError(
        `trainer.command: there is no program "${program}"; give it and its arguments as a list`,
      );
  }

  train(job: TrainingJob): Promise<void> {
    const model = job.checkpoint ?? this.base;
    const start = model === undefined ? [] : ["--model", model];
    const rest = ["--out", job.out, "--scratch", job.scratch, "--seed", String(job.randomSeed)];
    return runTrainer([...this.command, ...start, ...rest, "--shards", ...job.shards], job);
  }
}
