/** The texts that may take a hole's place, given proofs of its goals as theorems. */
import { indented } from "../lean/proof-text.js";
import { maskSource, wordsIn } from "../lean/source.js";
import type { Fill } from "./draft.js";
import type { Hole, StatedGoal } from "./file-checker.js";
import { bracketed, endsInComment, hanging } from "./tactic-block.js";

/** Each costs a check of the whole file, if those before it fail there. */
const MOST_PROOFS = 3;

/** The steps that make the hole's context that of the statement, and then the proof. */
function inContext({ hidden, values, withheld }: StatedGoal, block: string, clears: boolean): string {
  const steps = [
    ...(clears && withheld.length > 0 ? [`clear ${withheld.join(" ")}`] : []),
    ...(values.length > 0
      ? [`clear_value ${values.map(([name, equation]) => `(${equation} : ${name} = _)`).join(" ")}`]
      : []),
    block,
  ];
  const words = wordsIn(steps.join("\n"));
  const first = hidden.findIndex((name) => words.has(name));
  const names = hidden.slice(first).map((name) => (words.has(name) ? name : "_"));
  return [...(first < 0 ? [] : [`rename_i ${names.join(" ")}`]), ...steps].join("\n");
}

function forEachGoal(blocks: readonly string[]): string {
  const distinct = [...new Set(blocks)];
  if (distinct.length === 1) return distinct[0]!;
  return ["solve", ...distinct.map((block) => hanging("| ", bracketed(block)))].join("\n");
}

type Written = Pick<Fill, "text" | "hangs">;

/** It reads the same whatever stands around it. */
function enclosed({ isTerm, hasOtherGoals }: Hole, block: string): Written {
  return { text: bracketed(isTerm ? hanging("by ", block) : hasOtherGoals ? hanging("· ", block) : block) };
}

/** As a person would write it, where the hole's line seems to allow that. */
function plain(hole: Hole, block: string, source: string): Written {
  const before = source.slice(source.lastIndexOf("\n", hole.start) + 1, hole.start);
  const after = /^.*/.exec(maskSource(source.slice(hole.end, hole.end + 200)))![0].trim();
  const isOneStep = !/\n|(?<!<);/.test(block);
  const fitsLine = after === "" || (isOneStep && !endsInComment(block) && /^[)⟩,]/.test(after));
  if (!fitsLine) return enclosed(hole, block);
  const below = `\n${indented(block, 2)}`;
  if (hole.isTerm) {
    if (!/(?:^|:=|=>|[↦(⟨,]|\bfrom|\bexact)\s*$/.test(before)) return enclosed(hole, block);
    return isOneStep ? { text: `by ${block}` } : { text: `by${below}`, hangs: true };
  }
  const startsLine = /^[ ·.]*$/.test(before);
  // Even one step, such as `repeat constructor`, would go on to the goals that wait.
  if (hole.hasOtherGoals) return startsLine ? { text: hanging("· ", block) } : enclosed(hole, block);
  if (isOneStep || startsLine) return { text: block };
  return /(?:\bby|=>) +$/.test(before) ? { text: below, hangs: true } : enclosed(hole, block);
}

/** The best first. `proofs` has some for each goal, and `source` is the text that the hole is placed in. */
export function textsFor(hole: Hole, proofs: readonly (readonly string[])[], source: string): Written[] {
  const block = (rank: number, clears: boolean): string =>
    forEachGoal(
      hole.goals.map((goal, index) => inContext(goal, proofs[index]![rank] ?? proofs[index]![0]!, clears)),
    );
  const others = Array.from({ length: MOST_PROOFS }, (_, rank) => enclosed(hole, block(rank, true)));
  const all = [plain(hole, block(0, false), source), plain(hole, block(0, true), source), ...others];
  return all.filter(({ text }, index) => all.findIndex((one) => one.text === text) === index);
}
