/** The moves of a search. Calls go one at a time, so that a replay takes the same path and each warms the cache for the next. */
import type { Config } from "../../config/schema.js";
import { withoutReasoning } from "../../policy/prompt/replies.js";
import { deriveSeed, Random } from "../../random.js";
import type { Account, Answer } from "../account.js";
import type { Findings } from "./findings.js";
import { blocksOf } from "./markdown.js";
import {
  analysisPrompt,
  type Attempt,
  attemptPrompt,
  type Situation,
  strategyPrompt,
  SYSTEM,
  type Tried,
} from "./prompts.js";
import { Stalls } from "./stalls.js";
import { readStrategies } from "./strategies.js";
import type { Candidate, Task } from "./task.js";
import type { Tiers } from "./tiers.js";

const OTHERS_SHOWN = 3;
const MAX_INVALID_IN_A_ROW = 2;
/** A prompt that overflows a model's context gets an empty reply at no cost, so no budget would end the search. */
const MAX_UNHEARD_IN_A_ROW = 12;

export type Purpose = "cold start" | "weak only" | "analysis" | "explore" | "trial" | "refine";

export interface Progress<Solution> {
  purpose: Purpose;
  answer: Answer;
  /** Missing where the reply was not meant to hold a solution. */
  attempt?: Attempt;
  best?: Candidate<Solution>;
}

export interface SearchContext<Solution> {
  config: Config;
  task: Task<Solution>;
  tiers: Tiers;
  account: Account;
  signal: AbortSignal;
  /** After each call. */
  emit?: (progress: Progress<Solution>) => Promise<void>;
}

/** Ends a search before its caps do. */
export class SearchOver extends Error {
  constructor(readonly ending: "solved" | "context") {
    super(ending);
  }
}

/** With the best score that it has reached, and the failures that its next round starts from. */
export interface Strategy extends Tried {
  misses: Attempt[];
}

export class Rounds<Solution> {
  private readonly stalls = new Stalls();
  private readonly history: Strategy[] = [];
  private analysis?: string;
  private calls = 0;
  private spent = 0;
  private unheard = 0;

  constructor(
    private readonly context: SearchContext<Solution>,
    private readonly findings: Findings<Solution>,
  ) {}

  /** Independent draws from one prompt. */
  async coldStart(): Promise<Attempt[]> {
    const prompt = attemptPrompt(this.situation(), undefined, [], []);
    const attempts: Attempt[] = [];
    while (attempts.length < this.context.config.evolve.coldStart)
      attempts.push(await this.attempt("cold start", prompt));
    this.endRound(attempts.some(({ isGain }) => isGain));
    return attempts;
  }

  /** The strong model's strategies. Its own solution is scored too, to the credit of none of them. */
  async explore(): Promise<string[]> {
    const { config, task } = this.context;
    if (this.analysis === undefined) {
      const answer = await this.ask("analysis", analysisPrompt(task));
      this.analysis = withoutReasoning(answer.text).trim();
      await this.report("analysis", answer);
    }
    const { strategies: count } = config.evolve;
    const answer = await this.ask(
      "explore",
      strategyPrompt(this.situation(), count, this.stalls.takeEscalation()),
    );
    const text = withoutReasoning(answer.text);
    const reference = blocksOf(text).length > 0 ? await this.findings.consider(answer) : undefined;
    await this.report("explore", answer, reference);
    if (reference?.isGain) this.endRound(true);
    return readStrategies(text, count);
  }

  /** Each once, from the same parent. Best first: unusable trials go last, and ties keep their order. */
  async trial(ideas: readonly string[]): Promise<Strategy[]> {
    const situation = this.situation();
    const tried = [...this.findings.tried];
    const before = this.findings.best;
    const strategies: Strategy[] = [];
    for (const idea of ideas) {
      const attempt = await this.attempt("trial", attemptPrompt(situation, idea, tried, []));
      strategies.push({ idea, score: attempt.score, misses: attempt.isGain ? [] : [attempt] });
    }
    this.history.push(...strategies);
    this.endRound(this.findings.best !== before);
    const rank = ({ score }: Strategy): number => score ?? -Number.MAX_VALUE;
    return strategies.toSorted((one, other) => rank(other) - rank(one));
  }

  /** Attempts in turn from the best candidate, each told of the misses before it. Returns whether one gained. */
  async refine(misses: Attempt[], strategy?: Tried): Promise<boolean> {
    const situation = this.situation();
    const tried = [...this.findings.tried];
    let invalid = 0;
    let hasGained = false;
    for (
      let left = this.context.config.evolve.attempts;
      left > 0 && !hasGained && invalid < MAX_INVALID_IN_A_ROW;
      left--
    ) {
      const prompt = attemptPrompt(situation, strategy?.idea, tried, misses);
      const attempt = await this.attempt(strategy ? "refine" : "weak only", prompt);
      if (strategy && attempt.score !== null)
        strategy.score = Math.max(attempt.score, strategy.score ?? -Infinity);
      invalid = attempt.score === null ? invalid + 1 : 0;
      hasGained = attempt.isGain;
      misses.push(attempt);
    }
    if (hasGained) misses.length = 0;
    this.endRound(hasGained);
    return hasGained;
  }

  private situation(): Situation {
    const { config, task } = this.context;
    const { archive, best } = this.findings;
    const random = new Random(config.run.seed, "others", this.calls);
    const draws = Array.from(
      { length: OTHERS_SHOWN },
      () => archive.draw(random, this.stalls.exploration) ?? [],
    );
    const others = [...new Set(draws.flat())].filter(({ code }) => code !== best?.code);
    const history = this.history.map(({ idea, score }) => ({ idea, score }));
    return { task, analysis: this.analysis ?? "", parent: best, history, others };
  }

  private endRound(hasGained: boolean): void {
    this.stalls.endRound(hasGained);
    this.findings.archive.endRound();
  }

  private async attempt(purpose: Purpose, prompt: string): Promise<Attempt> {
    const answer = await this.ask(purpose, prompt);
    const attempt = await this.findings.consider(answer);
    await this.report(purpose, answer, attempt);
    return attempt;
  }

  private async ask(purpose: Purpose, prompt: string): Promise<Answer> {
    const { config, tiers, account, signal } = this.context;
    const model = purpose === "analysis" || purpose === "explore" ? tiers.strong : tiers.weak;
    const step = `call ${++this.calls}`;
    const seed = deriveSeed(config.run.seed, step);
    const answer = await account.ask(model, { step, purpose, system: SYSTEM, prompt, seed, signal });
    this.unheard = answer.text === "" && answer.costSoFar === this.spent ? this.unheard + 1 : 0;
    this.spent = answer.costSoFar;
    if (this.unheard >= MAX_UNHEARD_IN_A_ROW) throw new SearchOver("context");
    return answer;
  }

  private async report(purpose: Purpose, answer: Answer, attempt?: Attempt): Promise<void> {
    const { best, bestScore } = this.findings;
    await this.context.emit?.({ purpose, answer, attempt, best });
    if (bestScore >= (this.context.task.perfectScore ?? Infinity)) throw new SearchOver("solved");
  }
}
