/** What the search needs to know of a task, whether its solutions are proofs or programs. */
import type { Reply } from "../llm/replies.js";

export interface Evaluation {
  /** Higher is better. Null for an invalid solution. */
  score: number | null;
  /** What the model is told: Lean's error, or the checker's reason. */
  feedback: string;
  /** What a valid program printed. One that draws at random may never print it again. */
  output?: string;
}

export interface Task<Solution> {
  /** Changes whenever a remembered evaluation may no longer hold. */
  digest: string;
  /** The task and its output rules, with which every prompt opens. */
  instructions: string;
  /** What the strong model is asked to analyse, once. */
  analysisRequest: string;
  /** The language of a code block. */
  language: string;
  initial?: Solution;
  /** The search ends on reaching it. */
  perfectScore?: number;
  read(reply: Reply): Solution | undefined;
  show(solution: Solution): string;
  /** Equal for duplicates. */
  normalise(solution: Solution): string;
  /** Throws on a fault of ours, which is no verdict on the solution. */
  evaluate(solution: Solution, signal: AbortSignal): Promise<Evaluation>;
  /** The files that hold the best solution, by name. */
  files(best: Candidate<Solution>): Record<string, string>;
}

export interface Scored {
  code: string;
  score: number;
  feedback: string;
}

/** A valid solution. */
export interface Candidate<Solution> extends Scored {
  solution: Solution;
  output?: string;
}
