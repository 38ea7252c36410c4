/** Step 5: the conjectures that are barely provable and elegant, weighted to resemble the unproved statements. */
import { Random } from "../../core/random.js";
import {
  dropInelegant,
  isBarelyProvable,
  type TriedConjecture,
  usesLemma,
} from "../../reward/conjecture-filters.js";
import { matchToTargets } from "../../reward/wasserstein.js";
import type { Aim, ConjectureId } from "../../store/conjecture-table.js";
import type { Funnel } from "../../store/iteration-summary.js";
import type { ConjecturerReward } from "../../store/reward-table.js";
import { inSlices, type Context, embed } from "../context.js";
import type { StepContext } from "../hooks.js";
import { isFromPolicy } from "./conjecture.js";

/** The end of the funnel. */
export type Selection = Pick<Funnel, "provable" | "barelyProvable" | "elegant" | "rewarded">;

type Tried = TriedConjecture & ConjectureId & { aim: Aim };

async function provableConjectures(context: Context, iteration: number): Promise<Tried[]> {
  const { conjectures, attempts, withheld } = context.run.store;
  const tried = await inSlices(
    context,
    conjectures.of(iteration),
    ({ seedId, position, statement, statementId, aim }) => {
      const [outcome] = statementId === null ? [] : attempts.outcomes(statementId, iteration, iteration);
      if (!outcome?.proofs.length || withheld.hasProof(conjectures.seed(seedId))) return [];
      // Without the model's whole replies, which for all conjectures together could fill the memory.
      const proofs = outcome.proofs.map(({ proof, lemmas, premises }) => ({ proof, lemmas, premises }));
      return { seedId, position, statement, aim, ...outcome, proofs };
    },
  );
  return tried.flat();
}

async function weigh(
  context: Context,
  iteration: number,
  conjectures: readonly Tried[],
): Promise<ConjecturerReward[]> {
  if (conjectures.length === 0) return [];
  const { config, run, signal } = context;
  const unproved = new Random(config.run.seed, "match", iteration).shuffled(
    run.store.statements.unprovedAfter(iteration),
  );
  const targets = (await embed(context, unproved)).map((vector, index) => ({
    vector,
    weight: unproved[index]!.weight,
  }));
  const vectors = await embed(context, conjectures);
  const weights = await matchToTargets(vectors, targets, config.reward.conjectureWeightCap, { signal });
  return conjectures
    .map((conjecture, index) => ({
      seedId: conjecture.seedId,
      position: conjecture.position,
      usesLemma: usesLemma(conjecture, run.store.conjectures.seed(conjecture.seedId).lemma.name),
      weight: weights[index]!,
    }))
    .filter(({ weight }) => weight > 0);
}

export async function rewardConjecturer(context: StepContext, iteration: number): Promise<Selection> {
  const { conjectureMaxPassRate, inelegantShare } = context.config.reward;
  const provable = await provableConjectures(context, iteration);
  const barelyProvable = provable.filter((conjecture) => isBarelyProvable(conjecture, conjectureMaxPassRate));
  const elegant = dropInelegant(
    barelyProvable.filter((conjecture) => isFromPolicy(context, conjecture)),
    inelegantShare,
  );
  let rewarded = await weigh(context, iteration, elegant);
  for (const hooks of context.hooks)
    rewarded = (await hooks.reweighConjectures?.(context, iteration, rewarded)) ?? rewarded;
  const { rewards } = context.run.store;
  rewards.clear("conjecturer", iteration);
  await inSlices(context, rewarded, (conjecture) => rewards.addConjecturer(iteration, conjecture));
  return {
    provable: provable.length,
    barelyProvable: barelyProvable.length,
    elegant: elegant.length,
    rewarded: rewarded.length,
  };
}
