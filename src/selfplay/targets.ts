/** Seeds that are unproved statements: for easier conjectures, and for the goals that their failed proofs left. */
import { Random } from "../core/random.js";
import { TRIVIAL_LEMMA } from "../core/theorem.js";
import { type OpenGoal, openGoalOf } from "../lean/open-goal.js";
import type { NewSeed, StoredSeed } from "../store/conjecture-table.js";
import type { FailedProof } from "../store/sample-table.js";
import { inSlices, type Context } from "./context.js";

function goalOf(statement: string, { proof, lemmas, message }: FailedProof): OpenGoal | undefined {
  return lemmas || !message ? undefined : openGoalOf(statement, proof, message);
}

export async function targetSeeds(
  context: Context,
  iteration: number,
  unproved: readonly number[],
): Promise<NewSeed[]> {
  const { config, policy, run } = context;
  const asksEasier = config.additions.easier && policy.ease !== undefined;
  if (!asksEasier && !config.additions.harvest) return [];
  const seeds = await inSlices(context, unproved, (id): NewSeed[] => {
    const { statement } = run.store.statements.get(id);
    const random = new Random(config.run.seed, "harvest", iteration, id);
    const failures = random.shuffled(run.store.samples.latestFailures(id, iteration));
    const byGoal = new Map<string | undefined, FailedProof>();
    for (const failure of config.additions.harvest ? failures : [])
      byGoal.set(goalOf(statement, failure)?.statement, failure);
    byGoal.delete(undefined);
    const seeding = (aim: NewSeed["aim"], some: FailedProof[], count: number): NewSeed[] =>
      some
        .slice(0, count)
        .map(({ attemptId, position }) => ({ attemptId, position, aim, lemma: TRIVIAL_LEMMA }));
    return [
      ...seeding("easier", failures, Number(asksEasier)),
      ...seeding("harvested", [...byGoal.values()], Math.ceil(config.conjecture.oversample)),
    ];
  });
  return seeds.flat();
}

/** Stores the seed's open goal as its one conjecture. */
export function harvest({ run: { store } }: Context, seed: StoredSeed, iteration: number): void {
  const { id, statement } = store.statements.get(store.attempts.statementOf(seed.attemptId));
  const failure = store.samples
    .latestFailures(id, iteration)
    .find(({ position }) => position === seed.position);
  const goal = failure && goalOf(statement, failure);
  if (goal === undefined) return;
  store.atomically(() => {
    store.conjectures.add(seed.id, [goal.statement]);
    store.conjectures.note({ seedId: seed.id, position: 0 }, { opening: goal.opening });
  });
}
