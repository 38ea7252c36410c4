/** Fits the prover to weighted proofs: finds their templates, then raises the likelihood of their choices. */
import { setImmediate } from "node:timers/promises";
import type { Random } from "../../../core/random.js";
import type { ProofExample, ProverState } from "../checkpoint.js";
import { type Feature, LogLinear } from "../log-linear.js";
import { readGoal } from "../syntax/goal.js";
import { ProofContext } from "./context.js";
import { Progress, statementFeatures } from "./progress.js";
import { splitSteps } from "./proof-text.js";
import { patternsOf } from "./retrieval.js";
import { type SlotChoice, SlotModel } from "./slot-model.js";
import { abstractStep, loneLemmas, matchStep, type Template } from "./template.js";

const MOST_TEMPLATES = 1000;
const MOST_LEMMAS = 4000;
const LONGEST_STEP = 600;
/** Epochs are as many as make about this many steps seen, within these bounds. */
const STEP_BUDGET = 150_000;
const EPOCHS = { least: 3, most: 40 };
const STEP_RATE = 0.08;
const SLOT_RATE = 0.15;
/** The weight of the L2 penalty against the summed weighted loss. It keeps the distribution broad. */
const STEP_DECAY = 0.4;
const SLOT_DECAY = 0.5;

interface ReadStep {
  template: number;
  fills: string[];
}

interface Lesson {
  weight: number;
  features: Feature[];
  allowed: number[];
  template: number;
  slots: { choice: SlotChoice; chosen: number }[];
}

function withLemmasOf(
  examples: readonly ProofExample[],
  known: ProverState["lemmas"],
): ProverState["lemmas"] {
  const lemmas = new Map(known.map((lemma) => [JSON.stringify(lemma), lemma]));
  for (const { statement, proof } of examples) {
    for (const name of splitSteps(statement, proof).flatMap(loneLemmas)) {
      const lemma = { name, symbols: patternsOf(readGoal(statement)) };
      if (lemmas.size < MOST_LEMMAS) lemmas.set(JSON.stringify(lemma), lemma);
    }
  }
  return [...lemmas.values()];
}

/** Explains each step by a known template, else adds one. Stops at the first step that it cannot learn. */
function readProof(example: ProofExample, context: ProofContext, templates: Template[]): ReadStep[] {
  const progress = new Progress(context, templates);
  const steps = splitSteps(example.statement, example.proof);
  const read: ReadStep[] = [];
  for (const [place, step] of steps.entries()) {
    const closes = place === steps.length - 1;
    let index = templates.findIndex(
      (known) => known.closes === closes && matchStep(known, step, progress.offer) && progress.allows(known),
    );
    if (index < 0) {
      if (templates.length >= MOST_TEMPLATES || step.length > LONGEST_STEP) break;
      index = templates.push(abstractStep(step, progress.offer, closes, progress.locals)) - 1;
    }
    read.push({ template: index, fills: matchStep(templates[index]!, step, progress.offer)! });
    progress.noteStep(index);
  }
  return read;
}

function lessonsOf(
  steps: readonly ReadStep[],
  context: ProofContext,
  templates: Template[],
  weight: number,
): Lesson[] {
  const progress = new Progress(context, templates);
  const fromStatement = statementFeatures(context);
  return steps.map(({ template, fills }) => {
    const features = [...fromStatement, ...progress.historyFeatures()];
    const allowed = progress.allowedTemplates();
    const slots = templates[template]!.slots.map((kind, slot) => {
      const candidates = progress.offer(kind);
      const tags = candidates.map((candidate) => progress.tagsOf(candidate));
      progress.noteFill(kind, fills[slot]!);
      return {
        choice: { template, slot, kind, tags },
        chosen: candidates.findIndex(({ text }) => text === fills[slot]),
      };
    });
    progress.noteStep(template);
    return { weight, features, allowed, template, slots };
  });
}

export async function trainProver(
  start: ProverState,
  allExamples: readonly ProofExample[],
  random: Random,
  signal: AbortSignal,
): Promise<ProverState> {
  // Short proofs go first: theirs are the most reusable templates, should the table fill up.
  const examples = allExamples.toSorted((a, b) => a.proof.length - b.proof.length);
  const lemmas = withLemmasOf(examples, start.lemmas);
  const templates = [...start.templates];
  const contexts = new Map<string, ProofContext>();
  const proofs = examples.map((example) => {
    const { statement, definitions, weight } = example;
    const key = `${definitions.join(" ")}\n${statement}`;
    const context = contexts.get(key) ?? new ProofContext(statement, definitions, lemmas);
    contexts.set(key, context);
    return { context, weight, steps: readProof(example, context, templates) };
  });
  const lessons = proofs.flatMap(({ steps, context, weight }) =>
    lessonsOf(steps, context, templates, weight),
  );

  const stepModel = new LogLinear(templates.length, start.stepWeights);
  const slotModel = new SlotModel(start.slotWeights);
  const featureNames = new Set<string>();
  for (const { features } of lessons) for (const [name] of features) featureNames.add(name);
  const epochs = Math.max(EPOCHS.least, Math.min(EPOCHS.most, Math.floor(STEP_BUDGET / lessons.length)));
  // Heavy rows slow the pace of all, which keeps steps stable and the ratios between rows exact.
  const heaviest = lessons.reduce((most, { weight }) => Math.max(most, weight), 1);
  for (let epoch = 0; epoch < epochs && lessons.length > 0; epoch++) {
    await setImmediate(undefined, { signal });
    const pace = (1 - epoch / epochs) / heaviest;
    for (const { weight, features, allowed, template, slots } of random.shuffled(lessons)) {
      stepModel.learn(features, allowed, template, STEP_RATE * pace * weight);
      for (const { choice, chosen } of slots) slotModel.learn(choice, chosen, SLOT_RATE * pace * weight);
    }
    stepModel.shrink(featureNames, 1 - STEP_RATE * pace * STEP_DECAY);
    slotModel.shrink(1 - SLOT_RATE * pace * SLOT_DECAY);
  }
  return { templates, stepWeights: stepModel.save(), slotWeights: slotModel.save(), lemmas };
}
