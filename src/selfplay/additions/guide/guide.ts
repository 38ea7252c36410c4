/** Scores rewarded conjectures for relevance to an unproved statement, and for simplicity. */
import { excerpt } from "../../../core/errors.js";
import { sum } from "../../../core/format.js";
import { simplicity } from "../../../reward/shape.js";
import { cosine, neighbours } from "../../../reward/vectors.js";
import { workWithinBudget } from "../../../sampling/faults.js";
import type { ConjectureId } from "../../../store/conjecture-table.js";
import type { ConjecturerReward } from "../../../store/reward-table.js";
import { type Context, embed } from "../../context.js";
import type { Addition } from "../../hooks.js";
import { loadSeed } from "../../steps/seeds.js";
import type { GuideModel } from "./guide-model.js";

export const guide: Addition = {
  order: 50,
  isDefault: false,
  summary: "Scale a conjecture's reward by its relevance and simplicity.",
  settings: ["guide"],

  async open({ config, notify, signal }) {
    // Loaded on use, since every command reads the list of additions.
    const { GuideModel } = await import("./guide-model.js");
    const model = await GuideModel.open(config, notify);
    await model?.connect(signal).catch(async (error: unknown) => {
      await model.close();
      throw error;
    });
    return {
      reweighConjectures: (context, iteration, rewards) => reweigh(context, iteration, rewards, model),
      close: async () => model?.close(),
    };
  },
};

interface Pair extends ConjectureId {
  statement: string;
  target: string;
  score: number | null;
}

/** A harder conjecture is aimed at the nearest unproved statement, and any other at its seed. */
async function withTargets(
  context: Context,
  iteration: number,
  ids: readonly ConjectureId[],
): Promise<Pair[]> {
  const { store } = context.run;
  const conjectures = ids.map((id) => store.conjectures.get(id));
  const unproved = store.statements.unprovedAfter(iteration);
  const pool = await embed(context, unproved);
  const nearest = await neighbours(pool, await embed(context, conjectures), 1, context.signal);
  return conjectures.map((conjecture, index) => {
    const { aim, seedId } = conjecture;
    const target =
      aim !== "harder" ? loadSeed(store, store.conjectures.seed(seedId)) : unproved[nearest[index]![0]!]!;
    return { ...conjecture, target: target.statement };
  });
}

/** A model's ratings are stored, so that none is paid for twice. */
async function askModel(context: Context, model: GuideModel, pairs: readonly Pair[]): Promise<void> {
  const { run, signal, emit } = context;
  const load = {
    pending: pairs.filter(({ score }) => score === null),
    total: pairs.length,
    nameOf: ({ statement }: Pair) => excerpt(statement),
  };
  await workWithinBudget(context, "rating conjectures", load, async (pair) => {
    pair.score = (await model.rate(pair.statement, pair.target, signal)) ?? null;
    run.store.conjectures.note(pair, { score: pair.score });
  });
  const unrated = pairs.filter(({ score }) => score === null).length;
  if (unrated > 0) {
    const message = `the guide gave no rating for ${unrated} of ${pairs.length} conjectures, which are scored without it`;
    emit({ type: "warning", message });
  }
}

/** Moves weight toward the conjectures that score well, and keeps the total. */
async function reweigh(
  context: Context,
  iteration: number,
  rewards: readonly ConjecturerReward[],
  model?: GuideModel,
): Promise<ConjecturerReward[]> {
  if (rewards.length === 0) return [];
  const pairs = await withTargets(context, iteration, rewards);
  if (model) await askModel(context, model, pairs);
  const vectors = await embed(context, pairs);
  const targets = await embed(
    context,
    pairs.map(({ target }) => ({ statement: target })),
  );
  const scaled = pairs.map(({ statement, target, score }, index) => {
    const relevance = Math.max(0, cosine(vectors[index]!, targets[index]!));
    return rewards[index]!.weight * (score ?? relevance * simplicity(statement, target));
  });
  if (sum(scaled) === 0) return [...rewards];
  const factor = sum(rewards.map(({ weight }) => weight)) / sum(scaled);
  return rewards.flatMap((reward, index) =>
    scaled[index]! > 0 ? { ...reward, weight: factor * scaled[index]! } : [],
  );
}
