/** Trains the built-in policy on weighted shard rows. */
import { Random } from "../core/random.js";
import type { Trainer, TrainingJob } from "../core/trainer.js";
import { readShardRows, type ShardRow } from "../data/shard-row.js";
import {
  blankCheckpoint,
  type Checkpoint,
  isBlank,
  type MathlibCheckpoint,
  type ProofExample,
  readCheckpoint,
  readMathlibCheckpoint,
  writeCheckpoint,
} from "../policy/builtin/checkpoint.js";
import { type ConjectureExample, Conjecturer } from "../policy/builtin/conjecturer/conjecturer.js";
import { Easer } from "../policy/builtin/conjecturer/easer.js";
import { HintModel } from "../policy/builtin/inequalities/hint-model.js";
import { isCertificate } from "../policy/builtin/inequalities/hint-prover.js";
import { InequalityConjecturer } from "../policy/builtin/inequalities/inequality-conjecturer.js";
import { EASIER, HARDER } from "../policy/builtin/inequalities/edits.js";
import { trainHints } from "../policy/builtin/inequalities/train-hints.js";
import { BANNED } from "../policy/builtin/prover/candidate.js";
import { definitionsUsed } from "../policy/builtin/prover/context.js";
import { withoutDetours } from "../policy/builtin/prover/detours.js";
import { repeatablePart } from "../policy/builtin/prover/prover.js";
import { trainProver } from "../policy/builtin/prover/train-prover.js";
import { usesMathlib } from "../policy/builtin/uses-mathlib.js";

/** Bounds on the memory of one training, and on the size of a checkpoint. */
const MOST_TRAINED = 12_000;
const MOST_REHEARSED = 4000;
/** Each costs a study of its statement. */
const MOST_REHEARSED_CERTIFICATES = 600;

/** At most `count` examples, drawn without replacement in proportion to weight, in their own order. */
function thinned<T extends { weight: number }>(examples: readonly T[], count: number, random: Random): T[] {
  if (examples.length <= count) return [...examples];
  const keys = examples.map(({ weight }) => -Math.log(1 - random.next()) / weight);
  const threshold = keys.toSorted((a, b) => a - b)[count]!;
  return examples.filter((_, index) => keys[index]! < threshold);
}

class Examples {
  readonly proofs: ProofExample[] = [];
  readonly harder: ConjectureExample[] = [];
  readonly easier: ConjectureExample[] = [];

  get isEmpty(): boolean {
    return this.proofs.length + this.harder.length + this.easier.length === 0;
  }

  add(row: ShardRow): void {
    const { header, statement, proof, weight } = row;
    if (row.role === "conjecturer") {
      const lemma = { name: row.seed_lemma, statement: row.seed_lemma_statement };
      const seed = { statement: row.seed_statement, proof, lemma };
      (proof === "" ? this.easier : this.harder).push({ seed, conjecture: statement, weight });
      return;
    }
    const steps = repeatablePart(row);
    if (steps !== undefined)
      this.proofs.push({ definitions: definitionsUsed(header, statement), statement, proof: steps, weight });
  }

  /** A shard holds only hard statements. Rehearsing earlier rows keeps the easy ones from being forgotten. */
  withRehearsal({ rehearsal }: Checkpoint): ProofExample[] {
    const restated = new Set(this.proofs.map(({ statement }) => statement));
    const rehearsed = rehearsal.filter(({ statement }) => !restated.has(statement));
    return [...rehearsed, ...withoutDetours(this.proofs.filter(({ proof }) => !BANNED.test(proof)))];
  }
}

async function trainTemplates(
  start: Checkpoint,
  proofs: readonly ProofExample[],
  { harder, easier }: Pick<Examples, "harder" | "easier">,
  random: Random,
  signal: AbortSignal,
): Promise<Checkpoint> {
  const prover = await trainProver(start.prover, thinned(proofs, MOST_TRAINED, random), random, signal);
  const conjecturer = new Conjecturer(start.conjecturer);
  conjecturer.learn(thinned(harder, MOST_TRAINED, random), random);
  const rehearsal = thinned(proofs, MOST_REHEARSED, random);
  const easer = easier.length > 0 || start.easer ? new Easer(start.easer) : undefined;
  easer?.learn(thinned(easier, MOST_TRAINED, random), random);
  return { ...start, prover, conjecturer: conjecturer.save(), easer: easer?.save(), rehearsal };
}

async function trainMathlib(
  start: Checkpoint & Partial<MathlibCheckpoint>,
  examples: Examples,
  random: Random,
  signal: AbortSignal,
): Promise<MathlibCheckpoint> {
  const proofs = examples.withRehearsal(start);
  const certificates = proofs.filter(({ proof }) => isCertificate(proof));
  const others = proofs.filter(({ proof }) => !isCertificate(proof));
  const templates = await trainTemplates(start, others, examples, random, signal);
  const hints = await trainHints(start.hints, thinned(proofs, MOST_TRAINED, random), random, signal);
  const harder = new InequalityConjecturer(HARDER, new HintModel(), start.inequalities?.conjecturer);
  harder.learn(thinned(examples.harder, MOST_TRAINED, random), random);
  const easier = new InequalityConjecturer(EASIER, new HintModel(), start.inequalities?.easer);
  easier.learn(thinned(examples.easier, MOST_TRAINED, random), random);
  const rehearsal = [...templates.rehearsal, ...thinned(certificates, MOST_REHEARSED_CERTIFICATES, random)];
  return {
    ...templates,
    rehearsal,
    hints,
    inequalities: { conjecturer: harder.save(), easer: easier.save() },
  };
}

export class BuiltinTrainer implements Trainer {
  async train({ shards, checkpoint, out, randomSeed, signal }: TrainingJob): Promise<void> {
    const core = checkpoint === undefined ? blankCheckpoint() : await readCheckpoint(checkpoint);
    const mathlib = checkpoint === undefined ? undefined : await readMathlibCheckpoint(checkpoint);
    const [forCore, forMathlib] = [new Examples(), new Examples()];
    // Rows go to the model that would have sampled them.
    const hasBoth = checkpoint === undefined || mathlib !== undefined;
    const onlyMathlib = mathlib !== undefined && isBlank(core);
    for await (const row of readShardRows(shards)) {
      signal.throwIfAborted();
      if (row.weight > 0) (onlyMathlib || (hasBoth && usesMathlib(row)) ? forMathlib : forCore).add(row);
    }
    const random = (): Random => new Random("train", randomSeed);
    await writeCheckpoint(
      out,
      forCore.isEmpty && !forMathlib.isEmpty
        ? core
        : await trainTemplates(core, forCore.withRehearsal(core), forCore, random(), signal),
      forMathlib.isEmpty
        ? mathlib
        : await trainMathlib(mathlib ?? blankCheckpoint(), forMathlib, random(), signal),
    );
  }
}
