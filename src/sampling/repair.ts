/** Sends failed samples back to the model with Lean's errors. Each first try has one line of repairs. */
import { type Draw, type Failure, PromptRefused } from "../core/policy.js";
import { deriveSeed } from "../core/random.js";
import { declarationsOf, type Theorem } from "../core/theorem.js";
import type { Feedback, VerdictKind } from "../core/verifier.js";
import { errorText } from "../lean/error-messages.js";
import { withoutComparison } from "../lean/proof-text.js";
import { ancestry, type DrawnRepair, type Repair } from "../store/repair-table.js";
import type { LoggedSample } from "../store/sample-table.js";
import type { Sampling } from "./context.js";
import { isForgiven } from "./open-known.js";
import type { SampleLog } from "./sample-log.js";

/** Lean has seen these, and the fault is the proof's. */
const REPAIRABLE: readonly (VerdictKind | undefined)[] = [
  "failed",
  "sorry",
  "forbidden",
  "timeout",
  "memory",
];

const ANOTHER_THEOREM = "This is not the theorem that was asked for. Keep its statement as it was given.";

/** The samples that a line of repairs answered, each with its errors. `samples` are by position. */
export function failuresOf(chain: readonly Repair[], samples: readonly LoggedSample[]): Failure[] {
  return chain.map(({ parent, errors }, index) => {
    const earlier = chain[index - 1];
    const { proof, lemmas, reply } = samples[earlier?.position ?? parent]!;
    return { proof: withoutComparison(proof), lemmas, reply: earlier ? earlier.reply : reply, errors };
  });
}

/** As a direct answer, a repaired proof follows the reasoning of its first try, since its own speaks of errors. */
export function refusedReply(log: SampleLog, position: number): string | undefined {
  const repairs = log.repairs();
  const repair = repairs.find((one) => one.position === position);
  return repair && log.distinct()[ancestry(repairs, repair)[0]!.parent]!.reply;
}

/** Placed in the sample as the model wrote it, without our steps that compare its statement with ours. */
async function errorsOf({ verifier }: Sampling, theorem: Theorem, sample: LoggedSample): Promise<Feedback[]> {
  const { proof, lemmas, verdict, message } = sample;
  const fromVerdict = [{ text: errorText(message || verdict!) }];
  // One that ran out of time or memory would only do so again.
  if (verdict !== "failed" || !verifier.listErrors) return fromVerdict;
  const own = { proof: withoutComparison(proof), lemmas };
  if (own.proof !== proof) {
    const lines = declarationsOf(theorem.statement, sample).split("\n");
    const all = await verifier.listErrors(theorem, { proof, lemmas });
    if (all.some(({ start }) => lines[start.line - 1]?.includes("guard_target")))
      return [{ text: ANOTHER_THEOREM }];
  }
  const errors = (await verifier.listErrors(theorem, own)).filter(
    (error) => !isForgiven(theorem, own, error),
  );
  return errors.length > 0 ? errors : fromVerdict;
}

interface Parent {
  parent: number;
  position: number;
  /** The repairs that it gets. */
  count: number;
  chain: Repair[];
}

function parentsIn(round: number, samples: readonly LoggedSample[], repairs: readonly Repair[]): Parent[] {
  const all =
    round === 1
      ? samples.map(({ draws }, position) => ({ parent: position, position, count: draws, chain: [] }))
      : repairs.flatMap((repair, parent) =>
          repair.round === round - 1
            ? { parent, position: repair.position, count: 1, chain: ancestry(repairs, repair) }
            : [],
        );
  return all.filter(({ position, count }) => count > 0 && REPAIRABLE.includes(samples[position]!.verdict));
}

/** The next round of repairs, which is empty after the last. Every sample of the log has its verdict. */
export async function drawRepairs(
  context: Sampling,
  theorem: Theorem & { name: string },
  log: SampleLog,
  { randomSeed, helpers }: Pick<Draw, "randomSeed" | "helpers">,
): Promise<DrawnRepair[]> {
  const { config, policy, signal, emit } = context;
  const [samples, repairs] = [log.distinct(), log.repairs()];
  const round = (repairs.at(-1)?.round ?? 0) + 1;
  if (round > config.repair.rounds) return [];
  const listed = new Map<number, Promise<Feedback[]>>();
  const refusals: string[] = [];
  const draw = async ({ parent, position, count, chain }: Parent): Promise<DrawnRepair[]> => {
    if (!listed.has(position)) listed.set(position, errorsOf(context, theorem, samples[position]!));
    const errors = await listed.get(position)!;
    const failures = failuresOf([...chain, { round, parent, position, errors }], samples);
    const seed = deriveSeed(randomSeed, "repair", round, parent);
    try {
      const drawn = await policy.repair!(theorem, failures, {
        samples: count,
        randomSeed: seed,
        signal,
        name: theorem.name,
        helpers,
      });
      return drawn.map((sample) => ({ round, parent, errors, sample }));
    } catch (error) {
      if (!(error instanceof PromptRefused)) throw error;
      refusals.push(error.message);
      return [];
    }
  };
  const parents = parentsIn(round, samples, repairs);
  const drawn = await Promise.all(parents.map(draw));
  if (refusals.length > 0) {
    const message = `${theorem.name}: ${refusals.length} of ${parents.length} failed samples get no repair in round ${round}, since the model does not take the conversation: ${refusals[0]}`;
    emit({ type: "warning", message });
  }
  return drawn.flat();
}
