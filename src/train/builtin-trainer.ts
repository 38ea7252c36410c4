/** Trains the built-in policy on weighted shard rows. */
import { Random } from "../core/random.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import { readShardRows } from "../data/shard-row.js";
import {
  blankCheckpoint,
  type ProofExample,
  readCheckpoint,
  writeCheckpoint,
} from "../policy/builtin/checkpoint.js";
import { type ConjectureExample, Conjecturer } from "../policy/builtin/conjecturer/conjecturer.js";
import { Easer } from "../policy/builtin/conjecturer/easer.js";
import { BANNED } from "../policy/builtin/prover/candidate.js";
import { definitionsUsed } from "../policy/builtin/prover/context.js";
import { withoutDetours } from "../policy/builtin/prover/detours.js";
import { repeatablePart } from "../policy/builtin/prover/prover.js";
import { trainProver } from "../policy/builtin/prover/train-prover.js";

/** Bounds on the memory of one training, and on the size of a checkpoint. */
const MOST_TRAINED = 12_000;
const MOST_REHEARSED = 4000;

/** At most `count` examples, drawn without replacement in proportion to weight, in their own order. */
function thinned<T extends { weight: number }>(examples: readonly T[], count: number, random: Random): T[] {
  if (examples.length <= count) return [...examples];
  const keys = examples.map(({ weight }) => -Math.log(1 - random.next()) / weight);
  const threshold = keys.toSorted((a, b) => a - b)[count]!;
  return examples.filter((_, index) => keys[index]! < threshold);
}

export class BuiltinTrainer implements Trainer {
  async train({ shards, checkpoint, out, randomSeed, signal }: TrainingJob): Promise<void> {
    const start = checkpoint === undefined ? blankCheckpoint() : await readCheckpoint(checkpoint);
    const random = new Random("train", randomSeed);
    const proofs: ProofExample[] = [];
    const conjectures: ConjectureExample[] = [];
    const easier: ConjectureExample[] = [];
    for await (const row of readShardRows(shards)) {
      signal.throwIfAborted();
      const { header, statement, proof, weight } = row;
      if (weight <= 0) continue;
      if (row.role === "conjecturer") {
        const lemma = { name: row.seed_lemma, statement: row.seed_lemma_statement };
        (proof === "" ? easier : conjectures).push({
          seed: { statement: row.seed_statement, proof, lemma },
          conjecture: statement,
          weight,
        });
      } else {
        const steps = repeatablePart(row);
        if (steps !== undefined)
          proofs.push({ definitions: definitionsUsed(header, statement), statement, proof: steps, weight });
      }
    }

    // A shard holds only hard statements. Rehearsing earlier rows keeps the easy ones from being forgotten.
    const restated = new Set(proofs.map(({ statement }) => statement));
    const rehearsed = start.rehearsal.filter(({ statement }) => !restated.has(statement));
    const examples = [...rehearsed, ...withoutDetours(proofs.filter(({ proof }) => !BANNED.test(proof)))];
    const prover = await trainProver(start.prover, thinned(examples, MOST_TRAINED, random), random, signal);
    const conjecturer = new Conjecturer(start.conjecturer);
    conjecturer.learn(thinned(conjectures, MOST_TRAINED, random), random);
    const rehearsal = thinned(examples, MOST_REHEARSED, random);
    const easer = easier.length > 0 || start.easer ? new Easer(start.easer) : undefined;
    easer?.learn(thinned(easier, MOST_TRAINED, random), random);
    await writeCheckpoint(out, {
      ...start,
      prover,
      conjecturer: conjecturer.save(),
      easer: easer?.save(),
      rehearsal,
    });
  }
}
