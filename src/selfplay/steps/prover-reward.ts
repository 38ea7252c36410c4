/** Step 6: the latest iterations' correct proofs of the statements that are still hard. */
import { mean, sum, weightText } from "../../core/format.js";
import { holdsUncheckedText } from "../../llm/targets.js";
import { proverReward } from "../../reward/prover-reward.js";
import { inSlices } from "../context.js";
import type { StepContext } from "../hooks.js";

/** Under this, proofs count for nothing beside conjectures, whose weights are near 1. */
const NEGLIGIBLE_WEIGHT = 0.01;

export async function rewardProver(context: StepContext, iteration: number): Promise<void> {
  const {
    config: { reward },
    renderer,
  } = context;
  const { attempts, rewards, statements } = context.run.store;
  const first = iteration - reward.window + 1;
  const exempt = new Set(context.hooks.flatMap((hooks) => hooks.alwaysRewarded?.(context, iteration) ?? []));
  rewards.clear("prover", iteration);
  const totals = await inSlices(context, attempts.provedBetween(first, iteration), (statementId) => {
    const settings = exempt.has(statementId) ? { ...reward, proverMaxPassRate: Infinity } : reward;
    const window = attempts.outcomes(statementId, first, iteration).map((outcome) => ({
      ...outcome,
      proofs: outcome.proofs.filter(
        (proof) => !proof.reply || !holdsUncheckedText(proof.reply, statements.get(statementId), proof),
      ),
    }));
    const rewarded = proverReward(window, settings, (proof) => renderer.targetLength(proof));
    for (const { item, weight } of rewarded)
      rewards.addProver(iteration, { attemptId: item.attemptId, position: item.position, weight });
    return rewarded.length > 0 ? sum(rewarded.map(({ weight }) => weight)) : [];
  });
  const typical = mean(totals.flat());
  if (typical < NEGLIGIBLE_WEIGHT) {
    const message = `a statement's proofs weigh ${weightText(typical)} on average, where a conjecture weighs about 1; replies this long need a lower reward.lengthPenalty`;
    context.emit({ type: "warning", message });
  }
}
