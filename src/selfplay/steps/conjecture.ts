/** Step 2: sample conjectures, and keep at random some of those that are new and elaborate. */
import { groupBy } from "../../core/group-by.js";
import { deriveSeed } from "../../core/random.js";
import { orSkip } from "../../sampling/context.js";
import { workWithinBudget } from "../../sampling/faults.js";
import type { Aim, StoredSeed } from "../../store/conjecture-table.js";
import { inSlices } from "../context.js";
import type { ConjectureSource, SampledConjecture, StepContext } from "../hooks.js";
import { checkForm, dropUnwanted, inKeepingOrder } from "./filter-conjectures.js";
import { loadSeed } from "./seeds.js";

/** Nothing for the method's own aim. */
function sourceOf({ hooks }: StepContext, aim: Aim): ConjectureSource | undefined {
  return hooks.find(({ moreConjectures }) => moreConjectures?.aim === aim)?.moreConjectures;
}

export function isFromPolicy(context: StepContext, { aim }: { aim: Aim }): boolean {
  return sourceOf(context, aim)?.isFromPolicy ?? true;
}

async function sample(
  context: StepContext,
  iteration: number,
  seeds: readonly StoredSeed[],
  wanted: number,
): Promise<void> {
  const { config, run, policy, signal } = context;
  const { oversample, maxSamplesPerSeed } = config.conjecture;
  const byAim = groupBy(seeds, ({ aim }) => aim);
  const samplesFor = (aim: Aim): number => {
    const share = (oversample * wanted) / byAim.size / byAim.get(aim)!.length;
    // Beside other aims there is about a seed for each sample, and one seed fewer should not double the samples.
    return Math.min(byAim.size > 1 ? Math.max(1, Math.round(share)) : Math.ceil(share), maxSamplesPerSeed);
  };
  const sampled = new Set(run.store.conjectures.of(iteration).map(({ seedId }) => seedId));
  const pending = seeds.filter(({ id }) => !sampled.has(id));
  const nameOf = (seed: StoredSeed): string => `the seed ${loadSeed(run.store, seed).id}`;
  await workWithinBudget(context, "conjecturing", { pending, total: seeds.length, nameOf }, async (seed) => {
    const randomSeed = deriveSeed(config.run.seed, "conjecture", iteration, seed.id);
    const draw = { samples: samplesFor(seed.aim), randomSeed, signal, name: nameOf(seed) };
    const source = sourceOf(context, seed.aim);
    if (source) return source.conjecture(context, iteration, seed, draw);
    const drawn = policy.conjecture(loadSeed(run.store, seed), draw);
    run.store.conjectures.add(seed.id, await orSkip(context, draw.name, drawn));
  });
}

/** Returns the statements to prove: at most `wanted`, so that the prover's effort splits evenly. */
export async function conjecture(
  context: StepContext,
  iteration: number,
  seeds: readonly StoredSeed[],
  wanted: number,
): Promise<number[]> {
  if (seeds.length === 0) return [];
  const { store } = context.run;
  const sources = new Map(seeds.map((seed) => [seed.id, loadSeed(store, seed)]));
  const stored = (): SampledConjecture[] =>
    store.conjectures.of(iteration).flatMap((conjecture) => {
      if (conjecture.outcome === "cut-off") return [];
      const { header, statement } = sources.get(conjecture.seedId)!;
      return { ...conjecture, header, seedStatement: statement };
    });

  // Once some are kept, a seed that was passed over gets no second try, which would change the draw.
  if (!stored().some(({ outcome }) => outcome === "kept")) {
    await sample(context, iteration, seeds, wanted);
    await checkForm(context, stored());
    for (const hooks of context.hooks) await hooks.dropDuplicates?.(context, stored());
    if (context.hooks.some((hooks) => "reasonToDrop" in hooks))
      await dropUnwanted(context, inKeepingOrder(context, iteration, stored()), wanted);
  }
  const usable = inKeepingOrder(context, iteration, stored());
  if (!usable.some((conjecture) => isFromPolicy(context, conjecture))) {
    const advice =
      "a model that was not trained to conjecture may need conjecturer.template or conjecturer.model";
    context.emit({ type: "warning", message: `no new conjecture elaborates; ${advice}` });
  }
  return inSlices(context, [...usable.slice(0, wanted).entries()], ([index, conjecture]) => {
    const statementId = store.statements.addConjecture(conjecture, `conjecture-${iteration}-${index}`);
    store.statements.recordType(statementId, conjecture.typeKey ?? undefined);
    store.conjectures.decide(conjecture, "kept", { statementId });
    return statementId;
  });
}
