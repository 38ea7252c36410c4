/** Steps 3 and 4: K samples for each statement, and a verdict for each distinct one. The two overlap. */
import { PromptTooLong } from "../core/policy.js";
import { deriveSeed } from "../core/random.js";
import type { Helper, Sample } from "../core/theorem.js";
import { refusal } from "../core/verifier.js";
import { nextRound, stoppedPassRate } from "../reward/early-stop.js";
import { assertMostFit, orSkip } from "../sampling/context.js";
import { withinBudget } from "../sampling/faults.js";
import { judgeProofs, VerifierFault } from "../sampling/judge.js";
import { drawAndCheck } from "../sampling/work.js";
import type { Attempt } from "../store/attempt-table.js";
import { type Brief, briefsFor } from "./briefs.js";
import { inSlices, type Context } from "./context.js";
import { selfContained } from "./helpers.js";

/** Fewer than this are often identical by chance. */
const SUSPICIOUS_SAMPLES = 4;

async function askPolicy(
  context: Context,
  attempt: Attempt,
  samples: number,
  helpers: Helper[],
): Promise<Sample[]> {
  const { config, run, policy, signal } = context;
  const statement = run.store.statements.get(attempt.statementId);
  // The built-in policy gives sample i the seed plus i, so its rounds draw what one call would.
  const randomSeed =
    deriveSeed(config.run.seed, "prove", attempt.iteration, statement.id) + (attempt.samples ?? 0);
  if (helpers.length === 0)
    return orSkip(context, statement.name, policy.prove(statement, { samples, randomSeed, signal }));
  try {
    const drawn = await policy.prove(statement, { samples, randomSeed, signal, helpers });
    return drawn.map((sample) => selfContained(sample, helpers));
  } catch (error) {
    if (!(error instanceof PromptTooLong)) throw error;
    return askPolicy(context, attempt, samples, []);
  }
}

/** Returns whether there was a round left to draw. */
async function drawRound(context: Context, attempt: Attempt, brief: Brief, correct = 0): Promise<boolean> {
  const count = nextRound(brief, { samples: attempt.samples ?? 0, correct });
  const given = attempt.samples === null ? brief.given : [];
  const samples = [...given, ...(count > 0 ? await askPolicy(context, attempt, count, brief.helpers) : [])];
  if (samples.length > 0) context.run.store.samples.recordSamples(attempt, samples);
  return samples.length > 0;
}

/** Checks what is drawn, and draws any later rounds. Returns the number of distinct samples. */
async function checkRounds(context: Context, attempt: Attempt, brief: Brief): Promise<number> {
  const { attempts, samples, statements } = context.run.store;
  const statement = statements.get(attempt.statementId);
  for (;;) {
    const { first, proofs } = samples.unjudged(attempt.id);
    if (proofs.length > 0)
      samples.recordVerdicts(attempt.id, await judgeProofs(context.verifier, statement, proofs), first);
    const tally = samples.tally(attempt.id);
    if (brief.stopAt !== undefined && (await drawRound(context, attempt, brief, tally.correct))) continue;
    const hasStopped = tally.correct === brief.stopAt;
    attempts.finish(
      attempt,
      tally,
      hasStopped ? { planned: brief.samples, passRate: stoppedPassRate(tally) } : undefined,
    );
    return first + proofs.length;
  }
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
  context: Context,
  iteration: number,
  statementIds: readonly number[],
): Promise<void> {
  const { attempts, samples, statements } = context.run.store;
  if (attempts.of(iteration).length === 0) attempts.plan(iteration, statementIds);
  const pending = attempts.of(iteration).filter(({ correct }) => correct === null);
  const briefs = await briefsFor(context, iteration);
  const briefOf = ({ statementId }: Attempt): Brief => briefs(statements.get(statementId));
  const skipped: Attempt[] = [];
  let uniform = 0;
  const draw = async (attempt: Attempt): Promise<void> => {
    if (attempt.samples === null) await drawRound(context, attempt, briefOf(attempt));
  };
  const check = async (attempt: Attempt): Promise<void> => {
    if (attempt.samples === null) skipped.push(attempt);
    else if (
      (await checkRounds(context, attempt, briefOf(attempt))) === 1 &&
      attempt.samples >= SUSPICIOUS_SAMPLES
    )
      uniform++;
  };
  const load = { pending: await slowestFirst(context, pending), total: statementIds.length };
  const lost = await withinBudget(context, "proving", load, (some, guard) =>
    drawAndCheck(context, "proving", some, { draw: guard(draw), check: guard(check) }),
  );
  // Later, the long ones may be all that is left.
  if (iteration === 0)
    assertMostFit(skipped.filter((attempt) => briefOf(attempt).samples > 0).length, statementIds.length);
  for (const [{ id }, fault] of lost) {
    const { first, proofs } = samples.unjudged(id);
    const verdicts =
      fault instanceof VerifierFault ? fault.verdicts : proofs.map(() => refusal("error", fault.message));
    samples.recordVerdicts(id, verdicts, first);
  }
  for (const attempt of [...skipped, ...lost.keys()]) attempts.finish(attempt, samples.tally(attempt.id));
  const planned = context.config.prove.samples;
  if (uniform > 0) {
    const finding = `all ${planned} samples were identical for ${uniform} of ${pending.length} statements`;
    context.emit({
      type: "warning",
      message: `${finding}; check policy.temperature, policy.maxTokens and the server's seeds`,
    });
  }
}
