/** Between a proof's text and its steps. In a step, an enumeration of cases is folded, whatever its length. */
import { FLAT_COMMENT, tokenize } from "../../../lean/tokens.js";
import { LARGEST_COUNT } from "./candidate.js";

const ENUMERATION = /(?<=[,:(] ?)([^\s,:(∨][^,:(∨\n]{0,60}? )0(?: ∨ \1\d+)+/u;
const FOLDED_ENUMERATION = /⟪([^⟪⟫]*)… (\d+)⟫/u;

function enumeration(prefix: string, count: number): string {
  return Array.from({ length: count }, (_, index) => prefix + index).join(" ∨ ");
}

/** `rfl | rfl : n = 0 ∨ n = 1` becomes `⟪rfl⟫ : ⟪n = … 2⟫`, so that one template serves every count. */
function fold(step: string): string {
  const match = ENUMERATION.exec(step);
  if (match === null) return step;
  const count = match[0].split("∨").length;
  if (count > LARGEST_COUNT || match[0] !== enumeration(match[1]!, count)) return step;
  const patterns = new RegExp(String.raw`\b(\w+)(?: \| \1\b){${count - 1}}`);
  return step.replace(match[0], () => `⟪${match[1]}… ${count}⟫`).replace(patterns, "⟪$1⟫");
}

/** How many cases the step splits a goal into. */
export function caseCount(step: string): number {
  return Number(FOLDED_ENUMERATION.exec(step)?.[2] ?? 1);
}

function unfold(step: string): string {
  const count = Math.min(caseCount(step), LARGEST_COUNT);
  return step
    .replace(FOLDED_ENUMERATION, (_, prefix: string) => enumeration(prefix, count))
    .replace(/⟪(\w+)⟫/, (_, pattern: string) => Array<string>(count).fill(pattern).join(" | "));
}

function opensTactics(statement: string): boolean {
  return tokenize(statement).at(-1)?.text === "by";
}

/** The outermost tactics, each with the lines that belong to it. A term proof is one `exact`. */
export function splitSteps(statement: string, proof: string): string[] {
  let text = /\s*$/.exec(statement.slice(-200))![0] + proof.replace(FLAT_COMMENT, "");
  if (!opensTactics(statement)) {
    const opening = /^\s*by\b/.exec(text);
    if (opening === null) return [`exact ${text.trim().replace(/\s+/g, " ")}`];
    text = text.slice(opening[0].length);
  }
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const margin = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const steps: string[] = [];
  for (const line of lines.map((whole) => whole.slice(margin).trimEnd())) {
    if (steps.length > 0 && /^(\s|\||<;>)/.test(line)) steps[steps.length - 1] += `\n${line}`;
    else steps.push(line.trimStart());
  }
  return steps.map(fold);
}

/** What must come between the statement and its first tactic. */
export function proofOpening(statement: string): string {
  return opensTactics(statement) ? "" : " by";
}

export function joinSteps(steps: readonly string[]): string {
  return steps.map((step) => `\n${unfold(step)}`.replaceAll("\n", "\n  ")).join("");
}
