/** The members of a class take turns at one K, in every preset. */
import { bestFirst } from "../classes/representatives.js";
import { byClass, dealInTurn } from "../classes/turns.js";
import type { StatementProgress } from "../store/attempt-table.js";
import type { Membership } from "../store/class-table.js";
import type { Context } from "./context.js";
import type { Hooks, Planner } from "./hooks.js";

function sharingMembers({ config, run }: Context): Map<number, Membership> {
  return config.classes.shareSamples ? run.store.classes.members() : new Map<number, Membership>();
}

/** Of each class, its representatives; and of those no more than can get a sample, the least tried first. */
export function whoseTurn(
  context: Context,
  due: readonly StatementProgress[],
  iteration: number,
): StatementProgress[] {
  const { config, run } = context;
  const members = run.store.classes.members();
  const scored = due.flatMap((progress) => {
    const member = members.get(progress.statementId);
    return member
      ? { ...member, ...progress, ...run.store.attempts.drawnBefore(member.statementId, iteration) }
      : [];
  });
  const chosen = byClass(scored).flatMap((some) =>
    some
      .sort(bestFirst)
      .slice(0, config.classes.representatives)
      .sort((left, right) => left.attempts - right.attempts || left.statementId - right.statementId)
      .slice(0, config.classes.shareSamples ? config.prove.samples : undefined),
  );
  const ids = new Set(chosen.map(({ statementId }) => statementId));
  return due.filter(({ statementId }) => ids.has(statementId) || !members.has(statementId));
}

/** How many times K these dataset statements draw. */
export function budgetCount(context: Context, statementIds: readonly number[]): number {
  const members = sharingMembers(context);
  return new Set(statementIds.map((id) => members.get(id)?.class ?? id)).size;
}

/** Those that have drawn least go first, so that the cycle goes on from one iteration to the next. */
export function dealAmong(
  { run: { store } }: Context,
  samples: number,
  statementIds: readonly number[],
  iteration: number,
): Map<number, number> {
  const drawn = new Map(statementIds.map((id) => [id, store.attempts.drawnBefore(id, iteration).samples]));
  return dealInTurn(
    samples,
    statementIds.toSorted((left, right) => drawn.get(left)! - drawn.get(right)! || left - right),
  );
}

/** A class's pass rate pools its members' samples, so none of them stops early. */
function planShares(context: Context, iteration: number, earlier: Planner): Planner {
  const members = sharingMembers(context);
  const planned = members.size > 0 ? context.run.store.attempts.of(iteration) : [];
  const classes = byClass(planned.flatMap(({ statementId }) => members.get(statementId) ?? []));
  const idsOf = (some: Membership[]): number[] => some.map(({ statementId }) => statementId);
  const shares = new Map(
    classes.flatMap((some) => [...dealAmong(context, context.config.prove.samples, idsOf(some), iteration)]),
  );
  return (id) => (shares.has(id) ? { samples: shares.get(id)!, drawsAll: true } : earlier(id));
}

/** A member's few samples may all pass where its class as a whole is hard. */
function membersOfHardClasses({ config: { classes, reward }, run }: Context, iteration: number): number[] {
  if (!classes.shareSamples) return [];
  return run.store.classes.membersBelow(reward.proverMaxPassRate, iteration - reward.window + 1, iteration);
}

export const CLASS_HOOKS: Hooks = { plan: planShares, alwaysRewarded: membersOfHardClasses };
