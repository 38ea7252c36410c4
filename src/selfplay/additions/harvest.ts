/** The goal that a failed proof left open becomes a conjecture. Once that is proved, it finishes the failed proof. */
import { finishedWith, type OpenGoal, openGoalOf } from "../../lean/open-goal.js";
import type { Addition } from "../hooks.js";
import { type FailedProof, latestFailures } from "./shared/failures.js";
import { helperOf, provedSteps } from "./shared/proved-steps.js";

export const harvest: Addition = {
  order: 40,
  isDefault: true,
  summary: "Take the goal that a failed proof left open as a conjecture, and finish that proof with it.",

  moreConjectures: {
    aim: "harvested",
    isFromPolicy: false,
    seeds(context, iteration, id) {
      const { statement } = context.run.store.statements.get(id);
      const failures = latestFailures(context, iteration, id);
      const byGoal = new Map(failures.map((failure) => [goalOf(statement, failure)?.statement, failure]));
      byGoal.delete(undefined);
      return [...byGoal.values()].slice(0, Math.ceil(context.config.conjecture.oversample));
    },
    conjecture(context, iteration, seed) {
      const { store } = context.run;
      const { id, statement } = store.statements.get(store.attempts.statementOf(seed.attemptId));
      const failure = latestFailures(context, iteration, id).find(
        ({ position }) => position === seed.position,
      );
      const goal = failure && goalOf(statement, failure);
      if (goal === undefined) return;
      store.atomically(() => {
        store.conjectures.add(seed.id, [goal.statement]);
        store.conjectures.note({ seedId: seed.id, position: 0 }, { opening: goal.opening });
      });
    },
  },

  plan(context, iteration, earlier) {
    const steps = provedSteps(context, iteration);
    return (id) => {
      const given = (steps.get(id) ?? []).flatMap(({ statementId, opening, isFresh }) => {
        if (opening === null || !isFresh) return [];
        const helper = helperOf(context, statementId, iteration);
        return helper ? { proof: finishedWith(opening, helper.name), lemmas: [helper.theorem] } : [];
      });
      return given.length > 0 ? { ...earlier(id), given, drawsAll: true } : earlier(id);
    };
  },
};

function goalOf(statement: string, { proof, lemmas, message }: FailedProof): OpenGoal | undefined {
  return lemmas || !message ? undefined : openGoalOf(statement, proof, message);
}
