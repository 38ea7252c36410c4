/** A language model as a policy: prompts go in, and proofs and conjectures are read from the replies. */
import type { Conjecture, Draw, Failure, Policy, Seed, TokenCount } from "../core/policy.js";
import { type Sample, type Theorem, TRIVIAL_LEMMA } from "../core/theorem.js";
import { countTheorems } from "../lean/commands.js";
import type { LanguageModel } from "../llm/language-model.js";
import type { Prompt, Renderer } from "../llm/renderer.js";
import { readConjecture, readProof, withinLimit } from "../llm/replies.js";
import { conjectureTarget } from "../llm/targets.js";

export class ModelPolicy implements Policy {
  constructor(
    private readonly renderer: Renderer,
    private readonly model: LanguageModel,
    /** A model of its own for conjectures. It is never trained. */
    private readonly conjecturer?: LanguageModel,
  ) {}

  get concurrency(): number {
    return this.model.concurrency;
  }

  get tokens(): TokenCount {
    const total = (kind: keyof TokenCount): number =>
      this.model.tokens[kind] + (this.conjecturer?.tokens[kind] ?? 0);
    return { prompt: total("prompt"), generated: total("generated") };
  }

  async load(checkpoint: string | undefined, signal?: AbortSignal): Promise<void> {
    await this.model.load(checkpoint, signal);
    await this.conjecturer?.load(undefined, signal);
  }

  prove(theorem: Theorem, draw: Draw): Promise<Sample[]> {
    const helpers = draw.helpers?.map((helper) => helper.theorem);
    return this.proofs(theorem, this.renderer.proverPrompt(theorem, helpers), draw);
  }

  repair(theorem: Theorem, failures: readonly Failure[], draw: Draw): Promise<Sample[]> {
    const helpers = draw.helpers?.map((helper) => helper.theorem);
    return this.proofs(theorem, this.renderer.repairPrompt(theorem, failures, helpers), draw);
  }

  private async proofs(theorem: Theorem, prompt: Prompt, draw: Draw): Promise<Sample[]> {
    const replies = await this.model.complete(prompt, draw);
    const asked = { ...theorem, header: this.renderer.repeatable(theorem.header) };
    return replies.map((reply) => ({
      ...readProof(this.renderer.template, asked, reply),
      asSampled: { prompt, text: withinLimit(reply).text },
    }));
  }

  async conjecture(seed: Seed, draw: Draw): Promise<Conjecture[]> {
    const replies = await (this.conjecturer ?? this.model).complete(
      this.renderer.conjecturerPrompt(seed),
      draw,
    );
    return replies.map((reply) => {
      const statement = readConjecture(reply);
      if (reply.isCutOff && countTheorems(statement) === 0) return { statement, isCutOff: true };
      const keepsReasoning = this.renderer.trainsConjecturer && this.renderer.conjecturesInBlocks;
      return { statement, reply: keepsReasoning ? conjectureTarget(reply.text, statement) : undefined };
    });
  }

  ease(target: Theorem, draw: Draw): Promise<Conjecture[]> {
    return this.conjecture({ ...target, proof: "", lemma: TRIVIAL_LEMMA }, draw);
  }

  lendDevice(work: () => Promise<void>): Promise<void> {
    return this.model.lendDevice(work);
  }

  async close(): Promise<void> {
    await Promise.all([this.model.close(), this.conjecturer?.close()]);
  }
}
