/** The trainer that the settings ask for. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Trainer } from "../core/trainer.js";
import { sampleTokens } from "../llm/templates.js";
import { BuiltinTrainer } from "./builtin-trainer.js";
import { CommandTrainer } from "./command-trainer.js";
import { TorchTrainer } from "./torch-trainer.js";

export function openTrainer(config: Config): Trainer | undefined {
  const { trainer, policy } = config;
  switch (trainer.kind) {
    case "builtin":
      if (policy.kind === "builtin") return new BuiltinTrainer();
      throw new InputError(
        `policy.kind = "${policy.kind}" needs trainer.kind = "torch", "command" or "none"`,
      );
    case "torch":
      return new TorchTrainer(config);
    case "command":
      return new CommandTrainer(trainer.command, trainer.model ?? policy.model);
    case "none":
      return undefined;
  }
}

/** Why the policy could not load what the trainer makes, if it could not. */
function handOverProblem({ trainer, policy }: Config): string | undefined {
  if (trainer.kind === "none") return undefined;
  if (policy.kind === "openai" && policy.reload === "none")
    return 'the server would keep its old weights: set policy.reload, or trainer.kind = "none"';
  if (trainer.kind !== "torch") return undefined;
  if (policy.kind === "builtin") return 'trainer.kind = "torch" needs policy.kind = "onnx" or "openai"';
  if (policy.kind === "openai" && policy.reload === (trainer.loraRank > 0 ? "weights" : "lora"))
    return `policy.reload = "${policy.reload}" cannot load what trainer.loraRank = ${trainer.loraRank} makes`;
  return undefined;
}

/** For a run, where a mismatch should show at the start and not after hours. */
export function openLoopTrainer(config: Config): Trainer | undefined {
  if (config.run.method === "sampling") return undefined;
  const problem = handOverProblem(config);
  if (problem !== undefined) throw new InputError(problem);
  return openTrainer(config);
}

/** Before any sample is paid for. */
export async function checkTrainer(
  opened: Trainer | undefined,
  { trainer, policy, repair }: Config,
  notify: Notify,
): Promise<void> {
  if (!(opened instanceof TorchTrainer)) return;
  const tokens = (repair.rounds + 1) * (await sampleTokens(policy));
  const what = repair.rounds > 0 ? "a sample with its repairs" : "a sample";
  if (trainer.maxLength !== undefined && trainer.maxLength <= tokens)
    notify(
      `Warning: ${what} may have ${tokens} tokens, and trainer.maxLength leaves out rows over ${trainer.maxLength}; --unset trainer.maxLength keeps them`,
    );
  notify(await opened.checkMemory());
}
