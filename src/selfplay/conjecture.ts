/** Step 2: sample conjectures, and keep at random some of those that are new and elaborate. */
import { RunError } from "../errors.js";
import { statementKey } from "../lean/statement-text.js";
import { deriveSeed, Random } from "../random.js";
import type { StoredConjecture, StoredSeed } from "../store/conjecture-table.js";
import type { Theorem } from "../theorem.js";
import { judgeStatement } from "./admit.js";
import { type Context, orSkip } from "./context.js";
import { workWithinBudget } from "./faults.js";
import { loadSeed } from "./seeds.js";
import { inSlices } from "./work.js";

type Sampled = StoredConjecture & Theorem;

async function sample(
  context: Context,
  iteration: number,
  seeds: readonly StoredSeed[],
  wanted: number,
): Promise<void> {
  const { config, run, policy, signal } = context;
  const { oversample, maxSamplesPerSeed } = config.conjecture;
  const samples = Math.min(Math.ceil((oversample * wanted) / seeds.length), maxSamplesPerSeed);
  const sampled = new Set(run.store.conjectures.of(iteration).map(({ seedId }) => seedId));
  const pending = seeds.filter(({ id }) => !sampled.has(id));
  await workWithinBudget(context, "conjecturing", { pending, total: seeds.length }, async (seed) => {
    const randomSeed = deriveSeed(config.run.seed, "conjecture", iteration, seed.id);
    const loaded = loadSeed(run.store, seed);
    const statements = await orSkip(
      context,
      `the seed ${loaded.id}`,
      policy.conjecture(loaded, { samples, randomSeed, signal }),
    );
    run.store.conjectures.add(seed.id, statements);
  });
}

/** Gives each conjecture that has none a fate: `duplicate`, `ill-formed`, `error` or `spare`. */
async function screen(context: Context, conjectures: readonly Sampled[]): Promise<void> {
  const { store } = context.run;
  const seen = new Set<string>();
  const distinct = await inSlices(context, conjectures, (conjecture) => {
    const key = statementKey(conjecture);
    const isDuplicate = seen.has(key) || store.statements.datasetHas(key) || context.heldOut.has(conjecture);
    seen.add(key);
    if (isDuplicate) store.conjectures.decide(conjecture, "duplicate");
    return isDuplicate ? [] : conjecture;
  });
  const load = { pending: distinct.flat().filter(({ fate }) => fate === null), total: seen.size };
  const lost = await workWithinBudget(context, "checking conjectures", load, async (conjecture) => {
    const { verdict, message } = await judgeStatement(context.verifier, conjecture);
    if (verdict === "bad-header") throw new RunError(`a header no longer elaborates: ${message}`);
    if (verdict === "ok") store.conjectures.decide(conjecture, "spare");
    else store.conjectures.decide(conjecture, "ill-formed", { reason: message });
  });
  for (const [conjecture, { message }] of lost)
    store.conjectures.decide(conjecture, "error", { reason: message });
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
  const headers = new Map(seeds.map((seed) => [seed.id, loadSeed(store, seed).header]));
  const stored = (): Sampled[] =>
    store.conjectures
      .of(iteration)
      .map((conjecture) => ({ ...conjecture, header: headers.get(conjecture.seedId)! }));

  // Once some are kept, a seed that was passed over gets no second try, which would change the draw.
  if (!stored().some(({ fate }) => fate === "kept")) {
    await sample(context, iteration, seeds, wanted);
    await screen(context, stored());
  }
  const wellFormed = stored().filter(({ fate }) => fate === "spare" || fate === "kept");
  if (wellFormed.length === 0) {
    const advice =
      "a model that was not trained to conjecture may need conjecturer.template or conjecturer.model";
    context.emit({ type: "warning", message: `no new conjecture elaborates; ${advice}` });
  }
  const kept = new Random(context.config.run.seed, "keep", iteration).shuffled(wellFormed).slice(0, wanted);
  return inSlices(context, [...kept.entries()], ([index, conjecture]) => {
    const statementId = store.statements.addConjecture(conjecture, `conjecture-${iteration}-${index}`);
    store.conjectures.decide(conjecture, "kept", { statementId });
    return statementId;
  });
}
