/** Step 6: the latest iterations' correct proofs of the statements that are still hard. */
import { proverReward } from "../../reward/prover-reward.js";
import { inSlices } from "../context.js";
import type { StepContext } from "../hooks.js";

export async function rewardProver(context: StepContext, iteration: number): Promise<void> {
  const { reward } = context.config;
  const { attempts, rewards } = context.run.store;
  const first = iteration - reward.window + 1;
  const exempt = new Set(context.hooks.flatMap((hooks) => hooks.alwaysRewarded?.(context, iteration) ?? []));
  rewards.clear("prover", iteration);
  await inSlices(context, attempts.provedBetween(first, iteration), (statementId) => {
    const settings = exempt.has(statementId) ? { ...reward, proverMaxPassRate: Infinity } : reward;
    for (const { item, weight } of proverReward(attempts.outcomes(statementId, first, iteration), settings))
      rewards.addProver(iteration, { attemptId: item.attemptId, position: item.position, weight });
  });
}
