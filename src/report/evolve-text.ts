/** The progress and the result of `stp evolve`, as text. */
import type { Progress } from "../evolve/context.js";
import type { ArmResult, Result } from "../evolve/evolve.js";
import type { Attempt } from "../evolve/prompts.js";
import { clipped } from "../llm/markdown.js";
import { tableText } from "./status.js";

function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 8 });
}

function attemptText({ score, isGain, feedback }: Attempt): string {
  if (score === null) return clipped(feedback.split("\n")[0]!, 100);
  return `score ${figure(score)}${isGain ? ", a gain" : ""}`;
}

export function progressLine({ purpose, answer, attempt }: Progress<unknown>): string {
  const call = `call ${answer.callsSoFar}, ${figure(answer.costSoFar)} spent, ${purpose}`;
  return attempt ? `${call}: ${attemptText(attempt)}` : call;
}

export function resultText(result: Result): string {
  const { control, budget, maxCalls, unit, files } = result;
  const row = (name: string, { bestScore, baAuc, cost, calls }: ArmResult): string[] => [
    name,
    ...[bestScore, baAuc, cost, calls].map(figure),
  ];
  const rows = [row("search", result), ...(control ? [row("weak only", control)] : [])];
  const caps = `a budget of ${figure(budget)} in ${unit}, and at most ${figure(maxCalls)} calls`;
  return [
    tableText(["", "best score", "BA-AUC", "cost", "calls"], rows),
    "",
    control
      ? `Each had ${caps}.`
      : `It had ${caps}. --control adds the weak-only control, for as much again.`,
    files.length > 0 ? `The best solution is in ${files[0]}.` : "No proof was found.",
  ].join("\n");
}
