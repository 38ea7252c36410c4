/** What each attempt of an iteration gets. It follows from earlier iterations alone, so a resumed run agrees. */
import type { Helper, Proof } from "../core/theorem.js";
import { type Quota, stoppingPoint } from "../reward/early-stop.js";
import type { ProvedStep } from "../store/conjecture-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Context } from "./context.js";
import { chooseHelpers, helperOf, mendedProofs } from "./helpers.js";
import { cheapDisproof } from "./refute.js";
import { classShares, dealAmong } from "./shares.js";

export interface Brief extends Quota {
  /** Proofs that need no policy. They count as samples. */
  given: Proof[];
  helpers: Helper[];
}

/** A negation gets this share of K, since most statements are true. */
const NEGATION_SHARE = 1 / 4;
/** No statement gets more than this many times K. */
const MOST_GROWTH = 4;

/** Splits the savings. A statement counts once, and once more for each proved step toward it, up to three. */
export function frontierShares(saved: number, provedSteps: readonly number[], most: number): number[] {
  const nearness = provedSteps.map((count) => 1 + Math.min(count, 3));
  const total = nearness.reduce((sum, one) => sum + one, 0);
  return nearness.map((one) => Math.min(most, Math.floor((saved * one) / total)));
}

export async function briefsFor(
  context: Context,
  iteration: number,
): Promise<(statement: StoredStatement) => Brief> {
  const { config, run } = context;
  const { attempts, conjectures, negations, statements, stuck } = run.store;
  const { stopEarly, frontier, reuseLemmas } = config.additions;
  const { samples } = config.prove;
  const steps = new Map<number, ProvedStep[]>();
  for (const step of conjectures.provedSteps(iteration))
    steps.set(step.targetId, [...(steps.get(step.targetId) ?? []), step]);
  const targets = frontier || reuseLemmas ? statements.targetsOf(iteration) : [];
  const shares = frontierShares(
    frontier ? attempts.savedIn(iteration - 1) : 0,
    targets.map(({ id }) => steps.get(id)?.length ?? 0),
    (MOST_GROWTH - 1) * samples,
  );
  const extra = new Map(targets.map(({ id }, index) => [id, shares[index]!]));
  const offers = reuseLemmas ? await chooseHelpers(context, iteration, targets, steps) : undefined;
  const ofClass = classShares(context, iteration);
  const originals = stuck.originalsIn(iteration);
  const restated = new Set(originals.values());

  return ({ id, isNegation }) => {
    if (isNegation) {
      const proof = cheapDisproof(context, id, iteration);
      const given = proof === undefined ? [] : [{ proof }];
      const ofStatement = ofClass.get(negations.negatedBy(id)) ?? samples;
      return { samples: given.length > 0 ? 0 : Math.ceil(NEGATION_SHARE * ofStatement), given, helpers: [] };
    }
    const given = mendedProofs(context, steps.get(id) ?? [], iteration);
    const owner = originals.get(id) ?? id;
    const helpers = (offers?.get(owner) ?? []).flatMap(
      (helper) => helperOf(context, helper, iteration) ?? [],
    );
    const planned = (ofClass.get(owner) ?? samples) + (extra.get(owner) ?? 0);
    if (restated.has(owner)) {
      const turns = dealAmong(context, planned, [owner, ...stuck.variantIds(owner)], iteration);
      return { samples: turns.get(id)!, given, helpers };
    }
    // A class's pass rate pools its members' samples, so none of them stops early.
    if (!stopEarly || given.length > 0 || ofClass.has(id)) return { samples: planned, given, helpers };
    const window = attempts.tallies(id, iteration - config.reward.window + 1, iteration - 1);
    // One that has just failed throughout will hardly stop, and in one round its samples share more of Lean's work.
    const stopAt = window.at(-1)?.correct === 0 ? undefined : stoppingPoint(planned, window, config);
    return { samples: planned, stopAt, given, helpers };
  };
}
