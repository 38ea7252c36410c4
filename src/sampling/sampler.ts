/** Draws one statement's samples in rounds, and has each distinct one checked once. */
import { PromptRefused } from "../core/policy.js";
import type { Helper, Proof, Sample, Theorem } from "../core/theorem.js";
import type { Verdict } from "../core/verifier.js";
import { spacedAfter, withoutComparison } from "../lean/proof-text.js";
import { wordsIn } from "../lean/source.js";
import { theoremName } from "../lean/statement-text.js";
import { mendedTarget, proofTarget } from "../llm/targets.js";
import type { Tally } from "../reward/pass-rate.js";
import type { Judged, Waiting } from "../store/sample-table.js";
import { orSkip, type Sampling } from "./context.js";
import { cutIdleTails } from "./cut-idle-tails.js";
import { judgeProofs } from "./judge.js";
import { type Checked, openingKnown } from "./open-known.js";
import { drawRepairs, refusedReply } from "./repair.js";
import type { SampleLog } from "./sample-log.js";
import { nextRound, type SamplingPlan } from "./sampling-plan.js";
import { shortenProofs } from "./shorten.js";

export class Sampler<Log extends SampleLog = SampleLog> {
  constructor(
    private readonly context: Sampling,
    private readonly theorem: Theorem & { name: string },
    readonly plan: SamplingPlan,
    private readonly randomSeed: number,
    readonly log: Log,
  ) {}

  /** The first round, unless the log has it. The log stays empty if the prompt does not fit. */
  async draw(): Promise<void> {
    const given = this.plan.given?.map((proof) => ({ ...proof, isGiven: true }));
    if (this.log.drawn() === 0) await this.drawRound(0, given);
  }

  /** Checks what is drawn, and draws and checks any later rounds and repairs. The tally is of first tries. */
  async check(): Promise<Tally> {
    const { context, theorem, plan, log } = this;
    for (;;) {
      const waiting = log.unjudged();
      const proofs = waiting.map(({ proof, lemmas }) => (lemmas ? { proof, lemmas } : { proof }));
      const verdicts = proofs.length > 0 ? await judgeProofs(context.verifier, theorem, proofs) : [];
      await this.record(verdicts, plan.cutsIdleTails, waiting);
      const tally = log.tally();
      if (plan.stopAt !== undefined && (await this.drawRound(tally.correct))) continue;
      // One that stopped early is too easy to be trained on.
      if (tally.correct === plan.stopAt || !(await this.repairRound())) return tally;
    }
  }

  /** One verdict for each sample that waits. */
  async record(
    verdicts: readonly Verdict[],
    cutsTails = false,
    waiting = this.log.unjudged(),
  ): Promise<void> {
    const first = waiting.map((proof, index) => ({ proof, verdict: verdicts[index]! }));
    const checked = await openingKnown(this.context.verifier, this.theorem, first);
    const judged: Judged[] = [];
    for (const [index, sample] of waiting.entries()) {
      const { verdict } = checked[index]!;
      const changed =
        verdict.verdict === "proved" && (await this.asTarget(sample, checked[index]!, cutsTails));
      judged.push(changed || { position: sample.position, verdict });
    }
    this.log.addVerdicts(judged);
  }

  /** We train on what we checked, so an accepted reply's answer becomes the accepted text. Nothing if it is that already. */
  private async asTarget(
    sample: Waiting,
    accepted: Checked,
    cutsTails: boolean,
  ): Promise<Judged | undefined> {
    const { context, theorem } = this;
    const plain = (await this.withoutComparison(accepted.proof)) ?? accepted;
    const cut = cutsTails ? await cutIdleTails(context.verifier, theorem, plain.proof) : undefined;
    const { proof, verdict } = cut ?? plain;
    const reply = this.replyWith(sample, proof);
    if (proof === sample && reply === sample.reply) return undefined;
    return { position: sample.position, verdict, target: { ...proof, reply, isCut: cut !== undefined } };
  }

  /** Replacements for those of these accepted samples that hold a hint, a step or a lemma that they do not need. */
  async shortened(samples: readonly (Waiting & Pick<Verdict, "ms" | "premises">)[]): Promise<Judged[]> {
    const accepted = samples.map(({ proof, lemmas, ms, premises }): Checked => ({
      proof: { proof, ...(lemmas && { lemmas }) },
      verdict: { verdict: "proved", message: "", ms, premises },
    }));
    const results = await shortenProofs(this.context, this.theorem, accepted);
    return samples.flatMap((sample, index) => {
      if (results[index] === accepted[index]) return [];
      const { proof, verdict } = results[index]!;
      const target = { ...proof, reply: this.replyWith(sample, proof), isCut: true };
      return { position: sample.position, verdict, target };
    });
  }

  private replyWith({ position, reply }: Waiting, proof: Proof): string | undefined {
    const refused = refusedReply(this.log, position);
    return refused
      ? mendedTarget(refused, this.theorem, proof)
      : reply && proofTarget(reply, this.theorem, proof);
  }

  /** The steps that compared a reply's statement with ours are our own, and nothing to learn. */
  private async withoutComparison({ proof: whole, lemmas }: Proof): Promise<Checked | undefined> {
    const proof = { proof: withoutComparison(whole), ...(lemmas && { lemmas }) };
    if (proof.proof === whole) return undefined;
    const [verdict] = await this.context.verifier.verify(this.theorem, [proof]);
    return verdict!.verdict === "proved" ? { proof, verdict: verdict! } : undefined;
  }

  /** Returns whether there was a round left to draw. */
  private async drawRound(correct: number, given: readonly Sample[] = []): Promise<boolean> {
    const count = nextRound(this.plan, { samples: this.log.drawn(), correct });
    const samples = [...given, ...(count > 0 ? await this.askPolicy(count, this.plan.helpers) : [])];
    if (samples.length > 0) this.log.addSamples(samples.map((sample) => tidied(this.theorem, sample)));
    return samples.length > 0;
  }

  /** Returns whether any sample was repaired. */
  private async repairRound(): Promise<boolean> {
    const { context, theorem, log, plan } = this;
    if (context.config.repair.rounds === 0 || !context.policy.repair) return false;
    if (plan.needsOneProof && log.distinct().some(({ verdict }) => verdict === "proved")) return false;
    const drawn = await drawRepairs(context, theorem, log, {
      randomSeed: this.randomSeed,
      helpers: plan.helpers,
    });
    const whole = (sample: Sample): Sample => tidied(theorem, selfContained(sample, plan.helpers ?? []));
    if (drawn.length > 0)
      log.addRepairs(drawn.map((repair) => ({ ...repair, sample: whole(repair.sample) })));
    return drawn.length > 0;
  }

  private async askPolicy(samples: number, helpers: Helper[] = []): Promise<Sample[]> {
    const { context, theorem } = this;
    // The built-in policy gives sample i the seed plus i, so its rounds draw what one call would.
    const draw = {
      samples,
      randomSeed: this.randomSeed + this.log.drawn(),
      signal: context.signal,
      name: theorem.name,
    };
    if (helpers.length === 0) return orSkip(context, theorem.name, context.policy.prove(theorem, draw));
    try {
      const drawn = await context.policy.prove(theorem, { ...draw, helpers });
      return drawn.map((sample) => selfContained(sample, helpers));
    } catch (error) {
      if (!(error instanceof PromptRefused)) throw error;
      return this.askPolicy(samples);
    }
  }
}

/** A policy of the user's own may give no text, or text that does not join its statement. */
function tidied({ statement }: Theorem, sample: Sample): Sample {
  if (sample.unread) return sample;
  const proof = spacedAfter(statement, sample.proof);
  if (!/\S/.test(proof)) return { ...sample, unread: "no-proof" };
  return proof === sample.proof ? sample : { ...sample, proof };
}

/** The sample with the offered helpers that it names, so that it stands alone. */
export function selfContained(sample: Sample, offered: readonly Helper[]): Sample {
  const { proof, lemmas = [] } = sample;
  const words = wordsIn([proof, ...lemmas].join("\n"));
  const declared = lemmas.map(theoremName);
  const missing = offered.filter(({ name }) => words.has(name) && !declared.includes(name));
  return missing.length === 0
    ? sample
    : { ...sample, lemmas: [...missing.map(({ theorem }) => theorem), ...lemmas] };
}
