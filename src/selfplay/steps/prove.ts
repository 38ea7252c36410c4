/** Steps 3 and 4: K samples for each statement, and a verdict for each distinct one. The two overlap. */
import { deriveSeed } from "../../core/random.js";
import { refusal } from "../../core/verifier.js";
import { BuiltinPolicy } from "../../policy/builtin/builtin-policy.js";
import { assertMostFit } from "../../sampling/context.js";
import { withinBudget } from "../../sampling/faults.js";
import { VerifierFault } from "../../sampling/judge.js";
import { storedLog } from "../../sampling/sample-log.js";
import { Sampler } from "../../sampling/sampler.js";
import { stoppedPassRate } from "../../sampling/sampling-plan.js";
import { drawAndCheck } from "../../sampling/work.js";
import type { Attempt } from "../../store/attempt-table.js";
import type { Judged } from "../../store/sample-table.js";
import { type Context, inSlices } from "../context.js";
import { watchFirstSamples } from "../first-samples.js";
import type { Planner, StepContext } from "../hooks.js";
import { withholdProofs } from "../withhold.js";

/** Fewer than this are often identical by chance. */
const SUSPICIOUS_SAMPLES = 4;

/** The method gives each statement K samples, all at once. */
async function samplers(context: StepContext, iteration: number): Promise<(attempt: Attempt) => Sampler> {
  const { config, run, hooks } = context;
  let planner: Planner = () => ({ samples: config.prove.samples });
  for (const one of hooks) planner = (await one.plan?.(context, iteration, planner)) ?? planner;
  return (attempt) => {
    const statement = run.store.statements.get(attempt.statementId);
    const plan = planner(statement.id);
    for (const one of plan.drawsAll ? [] : hooks)
      plan.stopAt ??= one.stopAt?.(context, attempt, plan.samples);
    const randomSeed = deriveSeed(config.run.seed, "prove", iteration, statement.id);
    return new Sampler(context, statement, plan, randomSeed, storedLog(run.store, attempt));
  };
}

/**
 * A few statements take most of Lean's time. Met late, they leave it idle at the start and alone at the end.
 * One that was never tried counts as average.
 */
async function slowestFirst(context: Context, pending: readonly Attempt[]): Promise<Attempt[]> {
  const { attempts } = context.run.store;
  const past = new Map(
    await inSlices(context, pending, (attempt) => [attempt, attempts.lastCheckingMs(attempt)] as const),
  );
  const known = [...past.values()].filter((ms) => ms !== undefined);
  const average = known.reduce((sum, ms) => sum + ms / known.length, 0);
  return pending.toSorted((a, b) => (past.get(b) ?? average) - (past.get(a) ?? average));
}

export async function prove(
  context: StepContext,
  iteration: number,
  statementIds: readonly number[],
): Promise<void> {
  const { attempts, samples } = context.run.store;
  if (attempts.of(iteration).length === 0) attempts.plan(iteration, statementIds);
  const onEnd = watchFirstSamples(context, iteration);
  const pending = attempts.of(iteration).filter(({ correct }) => correct === null);
  const samplerOf = await samplers(context, iteration);
  const skipped: Attempt[] = [];
  let uniform = 0;
  const draw = (attempt: Attempt): Promise<void> => samplerOf(attempt).draw();
  const check = async (attempt: Attempt): Promise<void> => {
    if (attempt.samples === null) return void skipped.push(attempt);
    const sampler = samplerOf(attempt);
    const tally = await sampler.check();
    const { samples: planned, stopAt } = sampler.plan;
    const stop = tally.correct === stopAt ? { planned, passRate: stoppedPassRate(tally) } : undefined;
    await withholdProofs(context, attempt);
    const replaced: Judged[] = [];
    for (const one of context.hooks)
      replaced.push(...((await one.replaceProofs?.(context, attempt, sampler)) ?? []));
    // Together, or a resumed run would replace the replacements.
    context.run.store.atomically(() => {
      samples.recordVerdicts(attempt.id, replaced);
      attempts.finish(attempt, tally, stop);
    });
    if (attempt.samples >= SUSPICIOUS_SAMPLES && samples.isUniform(attempt.id)) uniform++;
  };
  const nameOf = ({ statementId }: Attempt): string => context.run.store.statements.get(statementId).name;
  const load = { pending: await slowestFirst(context, pending), total: statementIds.length, nameOf };
  const lost = await withinBudget(context, "proving", load, (some, guard) =>
    drawAndCheck(context, "proving", some, {
      draw: guard(draw),
      check: (attempt) => guard(check)(attempt).then(() => onEnd(attempt)),
    }),
  );
  // Later, the long ones may be all that is left.
  if (iteration === 0)
    assertMostFit(
      skipped.filter((attempt) => samplerOf(attempt).plan.samples > 0).length,
      statementIds.length,
    );
  for (const [attempt, fault] of lost) {
    const failed = refusal("error", fault.message);
    const verdicts =
      fault instanceof VerifierFault ? fault.verdicts : samples.unjudged(attempt.id).map(() => failed);
    await samplerOf(attempt).record(verdicts, false);
  }
  for (const attempt of lost.keys()) await withholdProofs(context, attempt);
  for (const attempt of [...skipped, ...lost.keys()]) attempts.finish(attempt, samples.tally(attempt.id));
  const planned = context.config.prove.samples;
  // The built-in policy answers alike wherever none of its hints will do.
  if (uniform > 0 && !(context.policy instanceof BuiltinPolicy && context.config.policy.temperature > 0)) {
    const finding = `all ${planned} samples were identical for ${uniform} of ${pending.length} statements`;
    const message = `${finding}; check policy.temperature and the server's seeds`;
    context.emit({ type: "warning", message });
  }
}
