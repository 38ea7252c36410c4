/** Several provers on one statement set, and how well their choices of wording transfer. */
import { type Transfer, transferMatrix } from "../classes/transfer.js";
import { byClass } from "../classes/turns.js";
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import type { Notify } from "../core/notify.js";
import type { DatasetStatement } from "../data/statements.js";
import { openPolicy } from "../policy/open-policy.js";
import type { Sampling } from "../sampling/context.js";
import { measure, type Measured, planSamples } from "./evaluate.js";

export interface Prover {
  name: string;
  config: Config;
}

export interface Trial {
  choosing: Measured;
  /** Only for a matrix, and only of the members of classes. */
  scoring?: Measured;
}

/** Every member gets its class's largest share. One more sample in both rounds would look like transfer. */
function evenly(plan: ReadonlyMap<DatasetStatement, number>): Map<DatasetStatement, number> {
  return new Map(
    byClass([...plan.keys()]).flatMap((members) => members.map((member) => [member, plan.get(members[0]!)!])),
  );
}

/** One prover is open at a time, since each may need the whole GPU. */
export async function tryProvers(
  shared: Omit<Sampling, "policy">,
  provers: readonly Prover[],
  statements: readonly DatasetStatement[],
  notify: Notify,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  let plan: Map<DatasetStatement, number> | undefined;
  for (const { name, config } of provers) {
    if (provers.length > 1) notify(`Measuring ${name}`);
    await closing(await openPolicy(config, notify), async (policy) => {
      await policy.load(config.policy.checkpoint);
      const context = { ...shared, config, policy };
      plan ??= await planSamples(context, statements, config.prove.samples);
      const choosing = await measure(context, plan);
      const again = evenly(plan);
      const isScored = provers.length > 1 && again.size > 0;
      trials.push({
        choosing,
        scoring: isScored ? await measure(context, again, { round: "score" }) : undefined,
      });
    });
  }
  return trials;
}

/** Of the statements that every round of every prover measured. Nothing without classes, or with one prover. */
export function transferAmong(trials: readonly Trial[], k: number): Transfer | undefined {
  const common = [...trials[0]!.choosing.keys()].filter((statement) =>
    trials.every(({ choosing, scoring }) => choosing.has(statement) && scoring?.has(statement)),
  );
  const classes = byClass(common).map((members) =>
    members.map((member) =>
      trials.map(({ choosing, scoring }) => ({
        choosing: choosing.get(member)!,
        scoring: scoring!.get(member)!,
      })),
    ),
  );
  return classes.length > 0 ? transferMatrix(classes, k) : undefined;
}

/** Each statement with all the samples that were drawn for it. */
export function pooled(
  trials: readonly Trial[],
): (DatasetStatement & { samples: number; correct: number })[] {
  const rounds = trials.flatMap(({ choosing, scoring }) => (scoring ? [choosing, scoring] : [choosing]));
  return [...rounds[0]!.keys()].map((statement) => {
    const total = (field: "samples" | "correct"): number =>
      rounds.reduce((sum, round) => sum + (round.get(statement)?.[field] ?? 0), 0);
    return { ...statement, samples: total("samples"), correct: total("correct") };
  });
}
