/** An easy statement earns no reward, so its attempt ends once more samples could change no decision. */
import type { Config } from "../../config/schema.js";
import { pooledPassRate, type Tally } from "../../reward/pass-rate.js";
import type { Addition } from "../hooks.js";

export const stopEarly: Addition = {
  order: 70,
  isDefault: true,
  summary: "Draw K in rounds, and stop once no reward decision can change.",
  isScheduling: true,

  stopAt({ config, run }, { statementId, iteration }, samples) {
    const window = run.store.attempts.tallies(
      statementId,
      iteration - config.reward.window + 1,
      iteration - 1,
    );
    // One that has just failed throughout will hardly stop, and in one round its samples share more of Lean's work.
    return window.at(-1)?.correct === 0 ? undefined : stoppingPoint(samples, window, config);
  },
};

/**
 * The successes at which to stop: one more than settles every decision, since the estimate leaves the last one out.
 * `earlier` holds the statement's other tallies in the reward's window. Nothing where all K are needed.
 */
export function stoppingPoint(
  samples: number,
  earlier: readonly Tally[],
  { prove, reward }: Pick<Config, "prove" | "reward">,
): number | undefined {
  const isSettled = (correct: number): boolean =>
    correct / samples > Math.max(reward.conjectureMaxPassRate, reward.finalMaxPassRate) &&
    correct / samples >= prove.revisitBelow &&
    pooledPassRate([...earlier, { samples, correct }]) >= reward.proverMaxPassRate;
  for (let correct = 1; correct + 1 < samples; correct++) if (isSettled(correct)) return correct + 1;
  return undefined;
}
