/** Steps 3 and 4: K samples for each statement, and a verdict for each distinct one. The two overlap. */
import { withoutOpenAnswers } from "../data/open-answers.js";
import { RunError } from "../errors.js";
import { deriveSeed } from "../random.js";
import type { Attempt } from "../store/attempt-table.js";
import type { Proof, Theorem } from "../theorem.js";
import { refusal, type Verdict, type Verifier } from "../verify/verifier.js";
import { assertMostFit, type Context, orSkip } from "./context.js";
import { withinBudget } from "./faults.js";
import { drawAndCheck, inSlices } from "./work.js";

/** Fewer than this are often identical by chance. */
const SUSPICIOUS_SAMPLES = 4;

class VerifierFault extends RunError {
  constructor(
    message: string,
    /** With `error` for each proof that it touched. */
    readonly verdicts: Verdict[],
  ) {
    super(message);
  }
}

/** For a statement that has elaborated. A fault of the verifier is never held against a proof. */
export async function judgeProofs(
  verifier: Verifier,
  statement: Theorem & { name: string },
  proofs: readonly Proof[],
): Promise<Verdict[]> {
  const given = withoutOpenAnswers(statement, await verifier.verify(statement, proofs));
  const verdicts = given.map((one) => (one.verdict === "bad-header" ? refusal("error", one.message) : one));
  const fault = verdicts.find(({ verdict }) => verdict === "error");
  if (fault)
    throw new VerifierFault(`the verifier keeps failing on ${statement.name}: ${fault.message}`, verdicts);
  return verdicts;
}

async function drawSamples(context: Context, attempt: Attempt): Promise<void> {
  const { config, run, policy, signal } = context;
  if (attempt.samples !== null) return;
  const statement = run.store.statements.get(attempt.statementId);
  const randomSeed = deriveSeed(config.run.seed, "prove", attempt.iteration, statement.id);
  const samples = await orSkip(
    context,
    statement.name,
    policy.prove(statement, { samples: config.prove.samples, randomSeed, signal }),
  );
  if (samples.length === 0) return;
  run.store.attempts.recordSamples(attempt.id, samples);
  attempt.samples = samples.length;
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
  const { attempts, statements } = context.run.store;
  if (attempts.of(iteration).length === 0) attempts.plan(iteration, statementIds);
  const pending = attempts.of(iteration).filter(({ correct }) => correct === null);
  const skipped: Attempt[] = [];
  let uniform = 0;
  const check = async (attempt: Attempt): Promise<void> => {
    const statement = statements.get(attempt.statementId);
    const proofs = attempts.distinctSamples(attempt.id);
    if (proofs.length === 1) uniform++;
    if (proofs.length === 0) skipped.push(attempt);
    else attempts.recordVerdicts(attempt, await judgeProofs(context.verifier, statement, proofs));
  };
  const load = { pending: await slowestFirst(context, pending), total: statementIds.length };
  const lost = await withinBudget(context, "proving", load, (some, guard) =>
    drawAndCheck(context, "proving", some, {
      draw: guard((attempt) => drawSamples(context, attempt)),
      check: guard(check),
    }),
  );
  // Later, the long ones may be all that is left.
  if (iteration === 0) assertMostFit(skipped.length, statementIds.length);
  for (const attempt of skipped) attempts.recordVerdicts(attempt, []);
  for (const [attempt, fault] of lost) {
    const unjudged = attempts.distinctSamples(attempt.id).map(() => refusal("error", fault.message));
    attempts.recordVerdicts(attempt, fault instanceof VerifierFault ? fault.verdicts : unjudged);
  }
  const { samples } = context.config.prove;
  if (uniform > 0 && samples >= SUSPICIOUS_SAMPLES) {
    const finding = `all ${samples} samples were identical for ${uniform} of ${pending.length} statements`;
    context.emit({
      type: "warning",
      message: `${finding}; check policy.temperature, policy.maxTokens and the server's seeds`,
    });
  }
}
