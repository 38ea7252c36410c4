/** Step 2: sample conjectures, and keep at random some of those that are new and elaborate. */
import { deriveSeed, Random } from "../core/random.js";
import { orSkip } from "../sampling/context.js";
import { workWithinBudget } from "../sampling/faults.js";
import type { Aim, Fate, StoredSeed } from "../store/conjecture-table.js";
import { inSlices, type Context } from "./context.js";
import { checkForm, dropRepeatedTypes, flawOf, type Sampled } from "./screen.js";
import { aimCount, loadSeed } from "./seeds.js";
import { harvest } from "./targets.js";

const USABLE: (Fate | null)[] = ["spare", "kept"];
const FLAWED: (Fate | null)[] = ["false", "restated", "vacuous"];

async function sample(
  context: Context,
  iteration: number,
  seeds: readonly StoredSeed[],
  wanted: number,
): Promise<void> {
  const { config, run, policy, signal } = context;
  const { oversample, maxSamplesPerSeed } = config.conjecture;
  const samplesFor = (aim: Aim): number => {
    const count = seeds.filter((seed) => seed.aim === aim).length;
    const share = (oversample * wanted) / aimCount(seeds) / count;
    // Beside other aims there is about a seed for each sample, and one seed fewer should not double the samples.
    const rounded = aimCount(seeds) > 1 ? Math.max(1, Math.round(share)) : Math.ceil(share);
    return Math.min(rounded, maxSamplesPerSeed);
  };
  const samples = { harder: samplesFor("harder"), easier: samplesFor("easier") };
  const sampled = new Set(run.store.conjectures.of(iteration).map(({ seedId }) => seedId));
  const pending = seeds.filter(({ id }) => !sampled.has(id));
  await workWithinBudget(context, "conjecturing", { pending, total: seeds.length }, async (seed) => {
    if (seed.aim === "harvested") return harvest(context, seed, iteration);
    const randomSeed = deriveSeed(config.run.seed, "conjecture", iteration, seed.id);
    const draw = { samples: samples[seed.aim], randomSeed, signal };
    const loaded = loadSeed(run.store, seed);
    const drawn = seed.aim === "harder" ? policy.conjecture(loaded, draw) : policy.ease!(loaded, draw);
    run.store.conjectures.add(seed.id, await orSkip(context, `the seed ${loaded.id}`, drawn));
  });
}

/** A random order in which the aims take turns, so that none crowds out another. */
function inKeepingOrder(context: Context, iteration: number, conjectures: readonly Sampled[]): Sampled[] {
  const candidates = conjectures.filter(({ fate }) => USABLE.includes(fate) || FLAWED.includes(fate));
  const turns = { harder: 0, easier: 0, harvested: 0 };
  return new Random(context.config.run.seed, "keep", iteration)
    .shuffled(candidates)
    .map((conjecture) => ({ conjecture, turn: turns[conjecture.aim]++ }))
    .sort((left, right) => left.turn - right.turn)
    .map(({ conjecture }) => conjecture)
    .filter(({ fate }) => USABLE.includes(fate));
}

/** Looks for flaws only as far as it takes to find `wanted` without one. */
async function dropFlawed(context: Context, candidates: readonly Sampled[], wanted: number): Promise<void> {
  for (let next = 0, dropped = 0; next < Math.min(wanted + dropped, candidates.length);) {
    const pending = candidates.slice(next, wanted + dropped);
    next += pending.length;
    await workWithinBudget(
      context,
      "checking conjectures",
      { pending, total: wanted },
      async (conjecture) => {
        const flaw = await flawOf(context, conjecture);
        if (flaw === undefined) return;
        context.run.store.conjectures.decide(conjecture, flaw);
        dropped++;
      },
    );
  }
}

/** Returns the statements to prove: at most `wanted`, so that the prover's effort splits evenly. */
export async function conjecture(
  context: Context,
  iteration: number,
  seeds: readonly StoredSeed[],
  wanted: number,
): Promise<number[]> {
  if (seeds.length === 0) return [];
  const { store } = context.run;
  const { screen, refute } = context.config.additions;
  const sources = new Map(seeds.map((seed) => [seed.id, loadSeed(store, seed)]));
  const stored = (): Sampled[] =>
    store.conjectures.of(iteration).map((conjecture) => {
      const { header, statement } = sources.get(conjecture.seedId)!;
      return { ...conjecture, header, seedStatement: statement };
    });

  // Once some are kept, a seed that was passed over gets no second try, which would change the draw.
  if (!stored().some(({ fate }) => fate === "kept")) {
    await sample(context, iteration, seeds, wanted);
    await checkForm(context, stored());
    if (screen) await dropRepeatedTypes(context, stored());
    if (screen || refute) await dropFlawed(context, inKeepingOrder(context, iteration, stored()), wanted);
  }
  const usable = inKeepingOrder(context, iteration, stored());
  if (usable.every(({ aim }) => aim === "harvested")) {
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
