/** Samples whole proofs: a template, then its slots, until a template closes the proof. */
import type { Random } from "../../../core/random.js";
import type { Proof, Theorem } from "../../../core/theorem.js";
import type { ProverState } from "../checkpoint.js";
import { drawIndex, LogLinear, softmax } from "../log-linear.js";
import { definitionsUsed, ProofContext } from "./context.js";
import { Progress, statementFeatures } from "./progress.js";
import { caseCount, joinSteps, proofOpening } from "./proof-text.js";
import { SlotModel } from "./slot-model.js";
import { fillTemplate } from "./template.js";

const MOST_STEPS = 12;
/** Case splits multiply, and each case costs Lean a call of the closing tactic. */
const MOST_CASES = 36;
/** Each proof heeds the statement's features to one of these degrees, so that some try unlikely approaches. */
const ATTENTIONS = [1, 1, 0.6];

/** The share of proofs that start with an offered theorem as a hypothesis, for their later tactics to find. */
const HELPER_RATE = 0.2;

const HELPER_STEP = /\n {2}have := @\S+(?=\n)/;

/** The steps that follow an offered theorem, if that is all the proof has of helpers. It can write no others. */
export function repeatablePart({ proof, lemmas = [] }: Proof): string | undefined {
  if (lemmas.length === 0) return proof;
  return lemmas.length === 1 && HELPER_STEP.test(proof) ? proof.replace(HELPER_STEP, "") : undefined;
}

interface Distribution {
  allowed: number[];
  probabilities: number[];
}

type NextTemplate = (progress: Progress) => Distribution;

export class Prover {
  private readonly stepModel: LogLinear;
  private readonly slotModel: SlotModel;

  constructor(
    private readonly state: ProverState,
    private readonly temperature: number,
  ) {
    this.stepModel = new LogLinear(state.templates.length, state.stepWeights);
    this.slotModel = new SlotModel(state.slotWeights);
  }

  /** One proof from each source of chance. */
  sample({ header, statement }: Theorem, randoms: readonly Random[], helpers: readonly string[]): string[] {
    const context = new ProofContext(statement, definitionsUsed(header, statement), this.state.lemmas);
    const affinities = this.stepModel.scores(statementFeatures(context), [...this.state.templates.keys()]);
    const choosers = ATTENTIONS.map((attention) => this.chooser(affinities, attention));
    const opening = proofOpening(statement);
    return randoms.map((random) => {
      const steps = this.sampleSteps(context, random.pick(choosers)!, random);
      if (helpers.length > 0 && random.next() < HELPER_RATE)
        steps.unshift(`have := @${random.pick(helpers)}`);
      // A blank model knows no tactic at all.
      return opening + joinSteps(steps.length > 0 ? steps : ["skip"]);
    });
  }

  private chooser(affinities: readonly number[], attention: number): NextTemplate {
    const cache = new Map<string, Distribution>();
    return (progress) => {
      let distribution = cache.get(progress.key());
      if (distribution === undefined) {
        const allowed = progress.allowedTemplates();
        const scores = this.stepModel.scores(progress.historyFeatures(), allowed);
        const probabilities = softmax(
          scores.map((score, place) => score + attention * affinities[allowed[place]!]!),
          this.temperature,
        );
        cache.set(progress.key(), (distribution = { allowed, probabilities }));
      }
      return distribution;
    };
  }

  private sampleSteps(context: ProofContext, nextTemplate: NextTemplate, random: Random): string[] {
    const progress = new Progress(context, this.state.templates);
    const steps: string[] = [];
    let cases = 1;
    for (let drawn = 0; drawn < MOST_STEPS; drawn++) {
      const { allowed, probabilities } = nextTemplate(progress);
      const index = allowed[drawIndex(probabilities, random)];
      if (index === undefined) break;
      const template = this.state.templates[index]!;
      const fills = template.slots.map((kind, slot) => {
        const candidates = progress.offer(kind);
        const tags = candidates.map((candidate) => progress.tagsOf(candidate));
        const chances = this.slotModel.probabilities({ template: index, slot, kind, tags }, this.temperature);
        const { text } = candidates[drawIndex(chances, random)]!;
        progress.noteFill(kind, text);
        return text;
      });
      const step = fillTemplate(template, fills);
      const variables = fills.filter((_, slot) => template.slots[slot] === "variable");
      if (cases * caseCount(step) > MOST_CASES || new Set(variables).size < variables.length) continue;
      cases *= caseCount(step);
      steps.push(step);
      if (template.closes) break;
      progress.noteStep(index);
    }
    return steps;
  }
}
