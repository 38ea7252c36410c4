/** Proved conjectures as helper theorems for the statements that are still unproved. */
import { groupBy } from "../../core/group-by.js";
import { neighbours } from "../../reward/vectors.js";
import { type Context, embed } from "../context.js";
import type { Addition } from "../hooks.js";
import { helperOf, provedSteps, targetsOf } from "./shared/proved-steps.js";

const OFFERED = 4;
/** Only the latest proved conjectures are searched, which bounds time and memory. */
const POOL_SIZE = 20_000;

export const reuseLemmas: Addition = {
  order: 60,
  isDefault: false,
  summary: "Offer proved conjectures to the prover of an unproved statement.",

  async plan(context, iteration, earlier) {
    const offers = await chooseOffers(context, iteration);
    return (id) => ({
      ...earlier(id),
      helpers: offers.get(id)?.flatMap((offered) => helperOf(context, offered, iteration) ?? []),
    });
  },
};

/** For each target, the ids of the conjectures to offer: first those that were aimed at it, then the nearest. */
async function chooseOffers(context: Context, iteration: number): Promise<Map<number, number[]>> {
  // A control that was offered nothing would lose for that reason alone.
  const kind = context.config.run.method === "stp" ? "conjecture" : "dataset";
  const latest = `SELECT id FROM statements WHERE kind = '${kind}' AND proved_in < ? ORDER BY id DESC LIMIT ?`;
  const proved = context.run.store.statements.where(`id IN (${latest})`, iteration, POOL_SIZE);
  const pools = groupBy(proved, ({ header }) => header);
  const steps = provedSteps(context, iteration);
  const offers = new Map<number, number[]>();
  for (const [header, targets] of groupBy(targetsOf(context, iteration), ({ header }) => header)) {
    const pool = pools.get(header);
    if (pool === undefined) continue;
    const vectors = await embed(context, pool);
    const nearest = await neighbours(vectors, await embed(context, targets), OFFERED, context.signal);
    for (const [index, { id }] of targets.entries()) {
      const aimed = (steps.get(id) ?? []).map(({ statementId }) => statementId).reverse();
      const near = nearest[index]!.map((place) => pool[place]!.id);
      offers.set(id, [...new Set([...aimed, ...near])].slice(0, OFFERED));
    }
  }
  return offers;
}
