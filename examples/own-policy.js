// A policy of your own:  node examples/own-policy.js runs/own
// This one draws from a list of tactics. Its trainer counts which of them the rewarded proofs used.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { selfPlay } from "stp";

const TACTICS = ["omega", "simp", "decide", "rfl", "grind"];
const UNTRAINED = Object.fromEntries(TACTICS.map((tactic) => [tactic, 1]));

/** @type {(checkpoint: string | undefined) => Promise<Record<string, number>>} */
const readWeights = async (checkpoint) =>
  checkpoint ? JSON.parse(await readFile(join(checkpoint, "weights.json"), "utf8")) : { ...UNTRAINED };

let weights = UNTRAINED;

/** @type {import("stp").Policy} */
const policy = {
  async load(checkpoint) {
    weights = await readWeights(checkpoint);
  },
  // Drawing from `randomSeed` alone is what lets a resumed run equal an undisturbed one.
  async prove(_theorem, { samples, randomSeed }) {
    const total = Object.values(weights).reduce((sum, weight) => sum + weight);
    return Array.from({ length: samples }, (_, index) => {
      let rest = (total * (index + randomSeed / 2 ** 31)) / samples;
      return { proof: `\n  ${TACTICS.find((tactic) => (rest -= weights[tactic]) < 0)}` };
    });
  },
  async conjecture({ statement }, { samples }) {
    const shifted = (by) => statement.replace(/\b\d+\b/g, (number) => String(Number(number) + by));
    return Array.from({ length: samples }, (_, index) => shifted(index + 1));
  },
};

/** @type {import("stp").Trainer} */
const trainer = {
  async train({ shards, checkpoint, out }) {
    const trained = await readWeights(checkpoint);
    for (const shard of shards) {
      for (const line of (await readFile(shard, "utf8")).trim().split("\n")) {
        const { role, proof, weight } = JSON.parse(line);
        if (role === "prover") trained[proof.trim()] += weight;
      }
    }
    await writeFile(join(out, "weights.json"), JSON.stringify(trained));
  },
};

await selfPlay({
  run: process.argv[2] ?? "runs/own",
  settings: { dataset: { perIteration: 12 }, run: { iterations: 2 }, prove: { samples: 5 } },
  policy,
  trainer,
  onEvent: (event) => {
    if (event.type === "iteration-finished")
      process.stdout.write(`iteration ${event.summary.iteration}: ${event.summary.proved} proved\n`);
  },
});
