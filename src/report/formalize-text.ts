/** The figures of `stp formalize`, as text. */
import { count, percent, plural } from "../core/format.js";
import { type ArmFigures, type Figures, LABEL } from "../formalize/figures.js";
import { tableText } from "./status.js";

function cells(arm: ArmFigures): string[] {
  const shares = [
    percent(arm.compileHit),
    percent(arm.semanticHit),
    arm.gini.toFixed(3),
    percent(arm.topTenthShare),
  ];
  const counts = [arm.compiled, arm.accepted, arm.acceptedByOrigin.restate ?? 0, arm.unreadable, arm.calls];
  return [...shares, ...counts.map(count)];
}

export function figuresText({ problems, maxCalls, judgeCalls, search, control }: Figures): string {
  const head = ["", `CH@${maxCalls}`, `SH@${maxCalls}`, "Gini", "top 10%"];
  const rows = [["search", ...cells(search)], ...(control ? [["no archive", ...cells(control)]] : [])];
  return [
    tableText([...head, "compiled", "accepted", "restated", "unreadable", "calls"], rows),
    "",
    `${plural(problems, "problem")}. Acceptance is ${LABEL}, and took ${plural(judgeCalls, "call")} of the judge.`,
  ].join("\n");
}
