/** The counts of an iteration that has just ended. */
import type { Config } from "../config/schema.js";
import { sum } from "../core/format.js";
import { totalCounts } from "../core/verifier.js";
import { classFigures } from "../reward/class-coverage.js";
import { type Health, shapeOf, signsOfCollapse } from "../reward/shape.js";
import type { ConjectureOutcome, StoredConjecture } from "../store/conjecture-table.js";
import type { IterationSummary, SideFigures } from "../store/iteration-summary.js";
import { scatteredIds } from "../store/statement-search.js";
import type { Store } from "../store/store.js";
import { inSlices, type Context } from "./context.js";
import type { StepContext } from "./hooks.js";
import { ADDITIONS } from "./settings.js";
import { isFromPolicy } from "./steps/conjecture.js";
import type { Selection } from "./steps/conjecturer-reward.js";

const SAMPLE_SIZE = 1000;

/** Compares the kept conjectures, if any, with the dataset, and warns if they are collapsing. */
function healthOf({ run, emit }: Context, conjectures: readonly StoredConjecture[]): Health | undefined {
  const { sql, statements } = run.store;
  const kept = conjectures
    .filter(({ outcome }) => outcome === "kept")
    .sort((left, right) => left.statementId! - right.statementId!)
    .slice(0, SAMPLE_SIZE);
  if (kept.length === 0) return undefined;
  const health = {
    statements: kept.length,
    conjectures: shapeOf(kept.map(({ statement }) => statement)),
    dataset: shapeOf(scatteredIds(sql, "dataset", kept.length).map((id) => statements.get(id).statement)),
  };
  const signs = signsOfCollapse(health);
  if (signs.length > 0)
    emit({ type: "warning", message: `the conjectures may be collapsing: ${signs.join("; ")}` });
  return health;
}

export function sideFigures(store: Store, config: Config): SideFigures {
  const classes = classFigures(store.classes.counts());
  return ADDITIONS.filter(({ name }) => config.additions[name]).reduce<SideFigures>(
    (figures, addition) => ({ ...figures, ...addition.figures?.(store, config) }),
    classes ? { classes } : {},
  );
}

export async function summarise(
  context: StepContext,
  iteration: number,
  selection: Selection,
): Promise<Omit<IterationSummary, "rows" | "trained" | "seconds">> {
  const { store } = context.run;
  const conjectures = store.conjectures.of(iteration);
  const sampled = conjectures.filter((conjecture) => isFromPolicy(context, conjecture));
  const count = (...outcomes: ConjectureOutcome[]): number =>
    conjectures.filter(({ outcome }) => outcomes.includes(outcome!)).length;
  const firstTries = await inSlices(context, store.attempts.of(iteration), ({ id }) =>
    store.samples.verdictCounts(id),
  );
  const ofRepairs = store.repairs.verdictCounts(iteration);
  const repairs = { samples: sum(Object.values(ofRepairs)), correct: ofRepairs.proved ?? 0 };
  const verdicts = totalCounts([...firstTries, ofRepairs]);
  const proofs = sum(Object.values(verdicts));
  const { statements, proved, refuted } = store.statements.progress();
  return {
    iteration,
    samples: proofs + sampled.length,
    proofs,
    repairs: repairs.samples > 0 ? repairs : undefined,
    conjectures: count("kept"),
    proved,
    cumulativePassRate: proved / statements,
    statements,
    added: store.growth.addedIn(iteration),
    inherited: store.fact("from") && store.inheritance.statementIds().length,
    refuted,
    ...sideFigures(store, context.config),
    health: healthOf(context, sampled),
    funnel: {
      seeds: store.conjectures.seeds(iteration).length,
      sampled: conjectures.length,
      distinct: conjectures.length - count("duplicate", "cut-off"),
      wellFormed: count("spare", "kept"),
      kept: count("kept"),
      ...selection,
    },
    verdicts,
    idleTailsCut: store.samples.cutTails(iteration) || undefined,
  };
}
