/** Steps 5 and 6: feeds an iteration's results to the functions of ../reward, and stores the weights. */
import { Random } from "../core/random.js";
import {
  dropInelegant,
  isBarelyProvable,
  type TriedConjecture,
  usesLemma,
} from "../reward/conjecture-filters.js";
import { proverReward } from "../reward/prover-reward.js";
import { matchToTargets } from "../reward/wasserstein.js";
import type { Aim, ConjectureId } from "../store/conjecture-table.js";
import type { Funnel } from "../store/iteration-summary.js";
import type { ConjecturerReward } from "../store/reward-table.js";
import { inSlices, type Context, embed } from "./context.js";
import { guided } from "./guide.js";

/** The end of the funnel. */
export type Selection = Pick<Funnel, "provable" | "barelyProvable" | "elegant" | "rewarded">;

type Tried = TriedConjecture & ConjectureId & { aim: Aim };

async function provableConjectures(context: Context, iteration: number): Promise<Tried[]> {
  const { conjectures, attempts } = context.run.store;
  const tried = await inSlices(
    context,
    conjectures.of(iteration),
    ({ seedId, position, statement, statementId, aim }) => {
      const [outcome] = statementId === null ? [] : attempts.outcomes(statementId, iteration, iteration);
      if (!outcome?.correct) return [];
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
  const weights = await matchToTargets(
    await embed(context, conjectures),
    targets,
    config.reward.conjectureWeightCap,
    {
      signal,
    },
  );
  return conjectures
    .map((conjecture, index) => ({
      seedId: conjecture.seedId,
      position: conjecture.position,
      usesLemma: usesLemma(conjecture, run.store.conjectures.seed(conjecture.seedId).lemma.name),
      weight: weights[index]!,
    }))
    .filter(({ weight }) => weight > 0);
}

async function rewardProofs(context: Context, iteration: number): Promise<void> {
  const { attempts, rewards, negations, classes } = context.run.store;
  const first = iteration - context.config.reward.window + 1;
  const disproved = new Set(negations.refutations().map(({ negationId }) => negationId));
  // A member's few samples may all pass where its class as a whole is hard.
  const ofHardClasses = context.config.classes.shareSamples
    ? classes.membersBelow(context.config.reward.proverMaxPassRate, first, iteration)
    : new Set<number>();
  await inSlices(context, attempts.provedBetween(first, iteration), (statementId) => {
    // A disproof is worth learning however easily it came.
    const settings = {
      ...context.config.reward,
      ...((disproved.has(statementId) || ofHardClasses.has(statementId)) && { proverMaxPassRate: Infinity }),
    };
    for (const { item, weight } of proverReward(attempts.outcomes(statementId, first, iteration), settings))
      rewards.addProver(iteration, { attemptId: item.attemptId, position: item.position, weight });
  });
}

export async function reward(context: Context, iteration: number): Promise<Selection> {
  const { conjectureMaxPassRate, inelegantShare } = context.config.reward;
  const provable = await provableConjectures(context, iteration);
  const barelyProvable = provable.filter((conjecture) => isBarelyProvable(conjecture, conjectureMaxPassRate));
  // A harvested goal is Lean's work, and earns the conjecturer nothing.
  const elegant = dropInelegant(
    barelyProvable.filter(({ aim }) => aim !== "harvested"),
    inelegantShare,
  );
  const matched = await weigh(context, iteration, elegant);
  const rewarded = context.config.additions.guide ? await guided(context, iteration, matched) : matched;
  const { rewards } = context.run.store;
  rewards.clear(iteration);
  await inSlices(context, rewarded, (conjecture) => rewards.addConjecturer(iteration, conjecture));
  await rewardProofs(context, iteration);
  return {
    provable: provable.length,
    barelyProvable: barelyProvable.length,
    elegant: elegant.length,
    rewarded: rewarded.length,
  };
}
