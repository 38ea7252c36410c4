/** The counts of an iteration that has just ended. */
import { sideFigures } from "../report/status.js";
import type { Fate } from "../store/conjecture-table.js";
import type { IterationSummary } from "../store/iteration-summary.js";
import { inSlices, type Context } from "./context.js";
import { healthOf } from "./health.js";
import type { Selection } from "./reward.js";

async function countVerdicts(context: Context, iteration: number): Promise<IterationSummary["verdicts"]> {
  const { attempts, samples } = context.run.store;
  const verdicts: IterationSummary["verdicts"] = {};
  await inSlices(context, attempts.of(iteration), ({ id }) => {
    for (const { verdict, count } of samples.verdictCounts(id))
      verdicts[verdict] = (verdicts[verdict] ?? 0) + count;
  });
  return verdicts;
}

export async function summarise(
  context: Context,
  iteration: number,
  selection: Selection,
): Promise<Omit<IterationSummary, "rows" | "trained" | "seconds">> {
  const { store } = context.run;
  const conjectures = store.conjectures.of(iteration);
  const count = (...fates: Fate[]): number => conjectures.filter(({ fate }) => fates.includes(fate!)).length;
  const verdicts = await countVerdicts(context, iteration);
  const proofs = Object.values(verdicts).reduce((sum, count) => sum + count, 0);
  const { statements, proved, refuted } = store.statements.progress();
  return {
    iteration,
    samples: proofs + conjectures.filter(({ aim }) => aim !== "harvested").length,
    proofs,
    conjectures: count("kept"),
    proved,
    cumulativePassRate: proved / statements,
    refuted,
    ...sideFigures(store),
    health: healthOf(context, conjectures),
    funnel: {
      seeds: store.conjectures.seeds(iteration).length,
      sampled: conjectures.length,
      distinct: conjectures.length - count("duplicate"),
      wellFormed: count("spare", "kept"),
      kept: count("kept"),
      ...selection,
    },
    verdicts,
  };
}
