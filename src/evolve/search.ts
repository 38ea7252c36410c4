/** FrugalEvo (arXiv 2610.03675), and its control. Neither ends of itself: the account's caps end it, or a perfect score. */
import { BudgetSpent } from "../llm/ledger/account.js";
import type { Point } from "./ba-auc.js";
import { SearchOver } from "./calls.js";
import type { SearchContext } from "./context.js";
import { Findings } from "./findings.js";
import type { Attempt } from "./prompts.js";
import { Rounds } from "./rounds.js";
import type { Candidate } from "./task.js";

export interface Outcome<Solution> {
  best?: Candidate<Solution>;
  bestScore: number;
  curve: Point[];
  ending: "caps" | SearchOver["ending"];
}

export type Method = <Solution>(rounds: Rounds<Solution>) => Promise<never>;

export const frugal: Method = async (rounds) => {
  let hasGained = (await rounds.coldStart()).some(({ isGain }) => isGain);
  while (hasGained) hasGained = await rounds.refine([]);
  for (;;) {
    const ideas = await rounds.explore();
    // Otherwise a strong model that answers with junk would get the whole budget.
    if (ideas.length === 0) await rounds.refine([]);
    else
      for (const strategy of await rounds.trial(ideas)) {
        do hasGained = await rounds.refine(strategy.misses, strategy);
        while (hasGained);
      }
  }
};

export const weakOnly: Method = async (rounds) => {
  await rounds.coldStart();
  const misses: Attempt[] = [];
  for (;;) await rounds.refine(misses);
};

export async function search<Solution>(
  context: SearchContext<Solution>,
  method: Method,
): Promise<Outcome<Solution>> {
  const findings = new Findings(context.task, context.account, context.signal);
  await findings.start();
  const ending = await method(new Rounds(context, findings)).catch((error: unknown) => {
    if (error instanceof SearchOver) return error.ending;
    if (error instanceof BudgetSpent) return "caps" as const;
    throw error;
  });
  const { best, bestScore, curve } = findings;
  return { best, bestScore, curve, ending };
}
