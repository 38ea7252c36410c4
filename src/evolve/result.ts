/** What a search reports, and that as text. */
import type { Caps, Totals } from "../llm/ledger/account.js";
import type { CostUnit } from "../llm/ledger/cost.js";
import { clipped } from "../llm/markdown.js";
import { tableText } from "../report/status.js";
import type { Point } from "./ba-auc.js";
import type { Progress } from "./context.js";
import type { Attempt } from "./prompts.js";

export interface ArmResult extends Totals {
  bestScore: number;
  baAuc: number;
  curve: Point[];
  /** Of the best solution. None for a statement that was not proved. */
  files: string[];
}

export interface Result extends ArmResult, Required<Caps> {
  unit: CostUnit;
  folder: string;
  control: ArmResult | null;
}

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
