/** The moves of a search. */
import { Random } from "../core/random.js";
import type { Answer } from "../llm/ledger/account.js";
import { blocksOf } from "../llm/markdown.js";
import { withoutReasoning } from "../llm/replies.js";
import { Calls, SearchOver } from "./calls.js";
import type { Purpose, SearchContext } from "./context.js";
import type { Findings } from "./findings.js";
import {
  analysisPrompt,
  type Attempt,
  attemptPrompt,
  type Situation,
  strategyPrompt,
  type Tried,
} from "./prompts.js";
import { Stalls } from "./stalls.js";
import { readStrategies } from "./strategies.js";

const OTHERS_SHOWN = 3;
const MAX_INVALID_IN_A_ROW = 2;

/** With the best score that it has reached, and the failures that its next round starts from. */
export interface Strategy extends Tried {
  misses: Attempt[];
}

export class Rounds<Solution> {
  private readonly stalls = new Stalls();
  private readonly history: Strategy[] = [];
  private readonly calls: Calls;
  private analysis?: string;

  constructor(
    private readonly context: SearchContext<Solution>,
    private readonly findings: Findings<Solution>,
  ) {
    this.calls = new Calls(context);
  }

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
      const answer = await this.calls.ask("analysis", analysisPrompt(task));
      this.analysis = withoutReasoning(answer.text).trim();
      await this.report("analysis", answer);
    }
    const { strategies: count } = config.evolve;
    const answer = await this.calls.ask(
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
    for (let left = this.context.config.evolve.attempts; left > 0; left--) {
      const prompt = attemptPrompt(situation, strategy?.idea, tried, misses);
      const attempt = await this.attempt(strategy ? "refine" : "weak only", prompt);
      if (strategy && attempt.score !== null)
        strategy.score = Math.max(attempt.score, strategy.score ?? -Infinity);
      invalid = attempt.score === null ? invalid + 1 : 0;
      hasGained = attempt.isGain;
      misses.push(attempt);
      if (hasGained || invalid === MAX_INVALID_IN_A_ROW) break;
    }
    if (hasGained) misses.length = 0;
    this.endRound(hasGained);
    return hasGained;
  }

  private situation(): Situation {
    const { config, task } = this.context;
    const { archive, best } = this.findings;
    const random = new Random(config.run.seed, "others", this.calls.count);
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
    const answer = await this.calls.ask(purpose, prompt);
    const attempt = await this.findings.consider(answer);
    await this.report(purpose, answer, attempt);
    return attempt;
  }

  private async report(purpose: Purpose, answer: Answer, attempt?: Attempt): Promise<void> {
    const { best, bestScore } = this.findings;
    await this.context.emit?.({ purpose, answer, attempt, best });
    if (bestScore >= (this.context.task.perfectScore ?? Infinity)) throw new SearchOver("solved");
  }
}
