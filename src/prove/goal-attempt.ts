/** The samples for one goal of a hole. They are drawn once, whatever becomes of the file above it. */
import { plural } from "../core/format.js";
import { deriveSeed } from "../core/random.js";
import { type Proof, proofLength, type Theorem } from "../core/theorem.js";
import { errorText } from "../lean/error-messages.js";
import { indented } from "../lean/proof-text.js";
import { wordsIn } from "../lean/source.js";
import type { Sampling } from "../sampling/context.js";
import { judgeProofs, judgeStatement } from "../sampling/judge.js";
import { MemoryLog } from "../sampling/sample-log.js";
import { Sampler } from "../sampling/sampler.js";
import type { SamplingPlan } from "../sampling/sampling-plan.js";
import type { LoggedSample } from "../store/sample-table.js";
import { blockOf, blocksOf, bracketed } from "./tactic-block.js";

type Goal = Theorem & { name: string };

const MOST_BLOCKS = 16;

/** Tactics that prove the goal, the shortest first, or why there are none. */
export type Outcome = { proofs: string[] } | { reason: string };

/** Even one that is never reached would be a new hole in the file. */
function mentionsSorry({ proof, lemmas = [] }: Proof): boolean {
  const words = wordsIn([proof, ...lemmas].join("\n"));
  return words.has("sorry") || words.has("admit");
}

function firstLines(text: string, count: number): string {
  const lines = text.split("\n");
  return lines.length > count ? [...lines.slice(0, count), "…"].join("\n") : text;
}

function reasonFor(samples: readonly LoggedSample[], drawn: number): string {
  if (drawn === 0) return "the model did not take its prompt";
  if (samples.some(({ verdict }) => verdict === "proved"))
    return "its proofs hold only with a `sorry` in their text, or with declarations that cannot stay inside the hole";
  if (samples.some((sample) => sample.verdict === "sorry" && !mentionsSorry(sample)))
    return "the proofs that were found rest on a `sorry` that is still open";
  const { verdict, message, proof } = samples.reduce((most, one) => (one.draws > most.draws ? one : most));
  const example = proof.trim() && `\n${indented(firstLines(blockOf("", proof), 4), 2)}`;
  const words = firstLines(errorText(message ?? "").replace(/\n+/g, "\n"), 12) || verdict!;
  return `no proof in ${plural(drawn, "sample")}. The commonest:${example}\n${words}`;
}

export class GoalAttempt {
  private log?: MemoryLog;

  constructor(private readonly context: Sampling) {}

  /** On a later call, the header has fewer holes. */
  async outcome(goal: Goal): Promise<Outcome> {
    if (this.log) await this.recheck(goal, this.log);
    else {
      const { verdict, message } = await judgeStatement(this.context.verifier, goal);
      if (verdict !== "ok") return { reason: `its goal does not stand as a theorem: ${errorText(message)}` };
      this.log = await this.sample(goal);
    }
    const proved = this.log.samples.filter((sample) => sample.verdict === "proved");
    const proofs = await this.asBlocks(goal, proved);
    return proofs.length > 0 ? { proofs } : { reason: reasonFor(this.log.samples, this.log.drawn()) };
  }

  private async sample(goal: Goal): Promise<MemoryLog> {
    const { config } = this.context;
    const plan: SamplingPlan = { samples: config.prove.samples, cutsIdleTails: true, needsOneProof: true };
    const seed = deriveSeed(config.run.seed, "prove", goal.statement);
    const sampler = new Sampler(this.context, goal, plan, seed, new MemoryLog());
    await sampler.draw();
    await sampler.check();
    return sampler.log;
  }

  private async recheck(goal: Goal, log: MemoryLog): Promise<void> {
    const waiting = log.samples.flatMap((sample, position) =>
      sample.verdict === "sorry" && !mentionsSorry(sample) ? { ...sample, position } : [],
    );
    if (waiting.length === 0) return;
    const verdicts = await judgeProofs(this.context.verifier, goal, waiting);
    log.addVerdicts(waiting.map(({ position }, index) => ({ position, verdict: verdicts[index]! })));
  }

  /**
   * Nothing goes into the file but text that the verifier has accepted as a proof with no lemmas, both bare and
   * in brackets. So it is tactics alone, with no `where` or `termination_by` to join the user's declaration.
   */
  private async asBlocks(goal: Goal, proved: readonly Proof[]): Promise<string[]> {
    const shortest = proved.toSorted((left, right) => proofLength(left) - proofLength(right));
    const blocks = shortest.flatMap((proof) => blocksOf(goal.statement, proof));
    const asked = [...new Set(blocks)].filter((proof) => !mentionsSorry({ proof })).slice(0, MOST_BLOCKS);
    return this.accepted(goal, await this.accepted(goal, asked), bracketed);
  }

  private async accepted(
    goal: Goal,
    blocks: string[],
    written = (block: string) => block,
  ): Promise<string[]> {
    if (blocks.length === 0) return [];
    const proofs = blocks.map((block) => ({ proof: `\n${indented(written(block), 2)}` }));
    const verdicts = await judgeProofs(this.context.verifier, goal, proofs);
    return blocks.filter((_, index) => verdicts[index]!.verdict === "proved");
  }
}
