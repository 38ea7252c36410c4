/** The counts of an iteration that has just ended. */
import type { Fate } from "../store/conjecture-table.js";
import type { Context } from "./context.js";
import type { IterationSummary } from "./events.js";
import type { Selection } from "./reward.js";
import { inSlices } from "./work.js";

async function countVerdicts(context: Context, iteration: number): Promise<IterationSummary["verdicts"]> {
  const { attempts } = context.run.store;
  const verdicts: IterationSummary["verdicts"] = {};
  await inSlices(context, attempts.of(iteration), ({ id }) => {
    for (const { verdict, count } of attempts.verdictCounts(id))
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
  const { statements, proved } = store.statements.progress();
  return {
    iteration,
    samples: proofs + conjectures.length,
    proofs,
    conjectures: count("kept"),
    proved,
    cumulativePassRate: proved / statements,
    funnel: {
      seeds: store.conjectures.seeds(iteration).length,
      sampled: conjectures.length,
      distinct: count("ill-formed", "error", "spare", "kept"),
      wellFormed: count("spare", "kept"),
      kept: count("kept"),
      ...selection,
    },
    verdicts,
  };
}
