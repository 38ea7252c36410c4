/** The conjecturer is also asked for a step toward each unproved statement. */
import { orSkip } from "../../sampling/context.js";
import type { Addition } from "../hooks.js";
import { loadSeed } from "../steps/seeds.js";
import { latestFailures } from "./shared/failures.js";

export const easier: Addition = {
  order: 30,
  isDefault: false,
  summary: "Also ask for conjectures that are easier than an unproved statement.",

  moreConjectures: {
    aim: "easier",
    isFromPolicy: true,
    seeds: (context, iteration, id) =>
      context.policy.ease ? latestFailures(context, iteration, id).slice(0, 1) : [],
    async conjecture(context, _, seed, draw) {
      const { store } = context.run;
      const target = loadSeed(store, seed);
      // Many targets have no easier form, so the others get samples enough to fill their places.
      const { oversample, maxSamplesPerSeed } = context.config.conjecture;
      const samples = Math.min(Math.ceil(oversample), maxSamplesPerSeed);
      const drawn = context.policy.ease!(target, { ...draw, samples });
      store.conjectures.add(seed.id, await orSkip(context, `the seed ${target.id}`, drawn));
    },
  },
};
