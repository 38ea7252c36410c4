/**
 * A search's prompts. What changes least comes first, so that a server's prefix cache serves the rest of a round:
 * task, analysis, parent, its score, history, other candidates, instruction, what was tried, feedback.
 */
import { clipped, fenced } from "../llm/markdown.js";
import type { Scored, Task } from "./task.js";

export const SYSTEM =
  "You improve solutions to a task that a machine checks. Only the checker's result counts. Be brief.";

const SHOWN = { history: 8, tried: 24, misses: 2 };
/** In characters. */
const LENGTH = {
  analysis: 4000,
  history: 300,
  other: 4000,
  idea: 120,
  feedback: 2000,
  code: 24_000,
  reply: 12_000,
};

/** One reply and what came of it. */
export interface Attempt {
  /** Null where the reply was of no use: no solution, an invalid one or a duplicate. */
  score: number | null;
  isGain: boolean;
  feedback: string;
  code?: string;
  reply: string;
}

export interface Tried {
  idea: string;
  score: number | null;
}

/** What holds for a whole round. */
export interface Situation {
  task: Pick<Task<unknown>, "instructions" | "language">;
  analysis: string;
  parent?: Scored;
  /** Earlier strategies, each with the best score that it reached. */
  history: readonly Tried[];
  others: readonly Scored[];
}

function section(title: string, ...parts: string[]): string[] {
  const body = parts.filter(Boolean).join("\n\n");
  return body ? [`# ${title}\n${body}`] : [];
}

function scoreText(score: number | null): string {
  return score === null ? "invalid" : `score ${Number(score.toPrecision(10))}`;
}

function listOf(items: readonly Tried[], length: number): string {
  return items
    .map(({ idea, score }) => `- ${clipped(idea.replace(/\s+/g, " "), length)} (${scoreText(score)})`)
    .join("\n");
}

function resultText({ score, feedback }: Pick<Attempt, "score" | "feedback">): string {
  return `Result: ${scoreText(score)}. ${clipped(feedback, LENGTH.feedback)}`.trim();
}

function opening({ task, analysis, parent, history, others }: Situation): string[] {
  const shown = (other: Scored): string =>
    `${fenced(task.language, clipped(other.code, LENGTH.other))}\n${resultText(other)}`;
  return [
    ...section("Task", task.instructions),
    ...section("Analysis", clipped(analysis, LENGTH.analysis)),
    ...(parent ? section("Current solution", fenced(task.language, parent.code), resultText(parent)) : []),
    ...section("Earlier strategies", listOf(history.slice(-SHOWN.history), LENGTH.history)),
    ...section("Other candidates", ...others.map(shown)),
  ];
}

export function analysisPrompt({ instructions, analysisRequest }: Task<unknown>): string {
  const request = `${analysisRequest}\n\nThis time write no solution. Answer in at most 150 words.`;
  return [...section("Task", instructions), ...section("Instruction", request)].join("\n\n");
}

export function strategyPrompt(situation: Situation, count: number, isEscalated: boolean): string {
  const request = section(
    "Instruction",
    `Propose strategies for a better solution, ${count} in all and each unlike the others. A weaker model will carry them out, so make each a concrete plan in a few sentences, with no code block. Start them with "Strategy 1:", "Strategy 2:" and so on. Then give one complete solution of your own, in a code block.`,
    isEscalated ? "The search has long been stalled. Think at length, and give up the current approach." : "",
  );
  return [...opening(situation), ...request].join("\n\n");
}

/** Without a strategy, the weak model is on its own. */
export function attemptPrompt(
  situation: Situation,
  strategy: string | undefined,
  tried: readonly Tried[],
  misses: readonly Attempt[],
): string {
  const shown = (miss: Attempt): string => {
    const written =
      miss.code === undefined
        ? fenced("text", clipped(miss.reply, LENGTH.reply))
        : fenced(situation.task.language, clipped(miss.code, LENGTH.code));
    return `${written}\n${resultText(miss)}`;
  };
  const goal = situation.parent
    ? "Write a solution that scores higher than the current one."
    : "Write a solution.";
  return [
    ...opening(situation),
    ...section(
      "Instruction",
      `${goal} Say your idea in one sentence, then give the code block.`,
      strategy === undefined ? "" : `Follow this strategy:\n${strategy}`,
    ),
    ...section("Already tried; do not repeat", listOf(tried.slice(-SHOWN.tried), LENGTH.idea)),
    ...section("Your last attempts; mend what went wrong", ...misses.slice(-SHOWN.misses).map(shown)),
  ].join("\n\n");
}
