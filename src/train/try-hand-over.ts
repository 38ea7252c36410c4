/** What ends an iteration, on one row: the policy sleeps, the trainer runs, and the policy wakes, loads and samples. */
import { join } from "node:path";
import type { Config } from "../config/schema.js";
import { duration } from "../core/format.js";
import type { Policy } from "../core/policy.js";
import type { Trainer } from "../core/trainer.js";
import { Renderer } from "../llm/renderer.js";
import { trainOnRows } from "./checkpoint.js";

const THEOREM = { header: "", statement: "theorem t (n : Nat) : n + 0 = n := by" };

/** For the policy, so that its replies before and after are short and can be compared. */
export const SHORT_AND_GREEDY = { maxTokens: 16, temperature: 0 };

interface Parts {
  config: Config;
  /** It has loaded the first checkpoint. */
  policy: Policy;
  trainer: Trainer;
  signal: AbortSignal;
}

/** The checkpoint goes into `folder`. */
export async function tryHandOver(
  { config, policy, trainer, signal }: Parts,
  folder: string,
): Promise<string> {
  const reply = async (): Promise<string> => {
    const [sample] = await policy.prove(THEOREM, { samples: 1, randomSeed: 0, signal });
    return JSON.stringify(sample!.asSampled?.text ?? sample!.proof);
  };
  const trace = { id: "t", iteration: 0, weight: 1 };
  const row = (await Renderer.open(config)).proverRow(THEOREM, { proof: "\n  rfl" }, trace);
  const job = {
    checkpoint: config.policy.checkpoint,
    out: join(folder, "checkpoint"),
    randomSeed: 0,
    signal,
  };
  const train = async (): Promise<void> => void (await trainOnRows(trainer, [row], config, job));

  const before = await reply();
  const start = performance.now();
  await (policy.lendDevice?.(train) ?? train());
  signal.throwIfAborted();
  await policy.load(job.out, signal);
  const after = await reply();

  const steps = config.policy.sleep ? "slept, trained on a row, woke," : "trained on a row,";
  const done = `${steps} loaded the checkpoint and sampled, in ${duration((performance.now() - start) / 1000)}`;
  if (after === before) return `${done}\nIts likeliest reply begins as before: ${after}`;
  return `${done}\nIts likeliest reply began ${before}\nand now begins ${after}\nOne row changes little, so nonsense here means that the weights were loaded wrongly.`;
}
