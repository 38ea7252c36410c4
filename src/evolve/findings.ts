/** All that a search has found. Each reply is read, scored once, and filed here. */
import { digestOf } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import type { Account, Answer } from "../llm/ledger/account.js";
import { proseOf } from "../llm/markdown.js";
import { withoutReasoning } from "../llm/replies.js";
import { Archive } from "./archive.js";
import type { Point } from "./ba-auc.js";
import type { Attempt, Tried } from "./prompts.js";
import type { Candidate, Evaluation, Task } from "./task.js";

/** A score must pass the best by more than this. */
const GAIN = 1e-7;

export class Findings<Solution> {
  best?: Candidate<Solution>;
  readonly archive = new Archive();
  readonly curve: Point[] = [];
  readonly tried: Tried[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly task: Task<Solution>,
    private readonly account: Account,
    private readonly signal: AbortSignal,
  ) {}

  /** A task with no initial solution starts from 0. */
  get bestScore(): number {
    return this.best?.score ?? 0;
  }

  async start(): Promise<void> {
    const { initial } = this.task;
    if (initial !== undefined) {
      const evaluation = await this.evaluate(initial, ({ score, feedback }) => {
        if (score === null) throw new InputError(`the task's initial solution is invalid. ${feedback}`);
      });
      this.best = this.file(initial, evaluation);
    }
    this.curve.push({ cost: 0, score: this.bestScore });
  }

  async consider(answer: Answer): Promise<Attempt> {
    const reply = withoutReasoning(answer.text);
    const solution = this.task.read(answer);
    if (solution === undefined) {
      const feedback = answer.isCutOff
        ? "The reply was cut off; be shorter."
        : "The reply held no code block.";
      return { score: null, isGain: false, feedback, reply };
    }
    const code = this.task.show(solution);
    const isDuplicate = this.seen.has(this.keyOf(solution));
    const evaluation = await this.evaluate(solution);
    if (isDuplicate) {
      const feedback = `This repeats an earlier solution. ${evaluation.feedback}`;
      return { score: null, isGain: false, feedback, code, reply };
    }
    const { score, feedback } = evaluation;
    const candidate = this.file(solution, evaluation);
    const isGain = score !== null && score > this.bestScore + GAIN;
    if (isGain) {
      this.best = candidate;
      this.curve.push({ cost: answer.costSoFar, score });
    }
    const idea = proseOf(reply).split("\n")[0];
    if (idea) this.tried.push({ idea, score });
    return { score, isGain, feedback, code, reply };
  }

  private keyOf(solution: Solution): string {
    return digestOf(this.task.digest, this.task.normalise(solution));
  }

  /** What `vet` throws on is not remembered. */
  private evaluate(solution: Solution, vet?: (evaluation: Evaluation) => void): Promise<Evaluation> {
    const key = this.keyOf(solution);
    this.seen.add(key);
    return this.account.remember(key, async () => {
      const evaluation = await this.task.evaluate(solution, this.signal);
      vet?.(evaluation);
      return evaluation;
    });
  }

  private file(solution: Solution, { score, ...rest }: Evaluation): Candidate<Solution> | undefined {
    if (score === null) return undefined;
    const code = this.task.show(solution);
    this.archive.add({ code, score, feedback: rest.feedback });
    return { solution, code, score, ...rest };
  }
}
