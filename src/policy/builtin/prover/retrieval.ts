/** Finds the known lemmas whose past goals were most like a new one. */
import type { ProverState } from "../checkpoint.js";
import { shapeOf, symbolsOf } from "../features.js";
import { type Expression, headOf, ORDERS } from "../syntax/expression.js";
import { type Goal, propositionsOf, termsOf } from "../syntax/goal.js";
import type { Candidate } from "./candidate.js";

type Library = ProverState["lemmas"];

const RETRIEVED = 8;

/** A congruence counts as the remainders that it stands for. */
function labelOf(node: Expression): string {
  if (ORDERS.has(node.operator)) return "order";
  return node.operator === "≡" ? "%" : headOf(node).slice(0, 30);
}

/** The goal's symbols, the shapes of its parts, and which operator stands under which. */
export function patternsOf(goal: Goal): string[] {
  const nestings = termsOf(goal).flatMap((node) =>
    node.operands
      .filter(({ operator }) => operator !== "name")
      .map((operand) => `${labelOf(operand)} in ${labelOf(node)}`),
  );
  const isCast = propositionsOf(goal).some(({ text }) => text.includes("ZMOD"));
  const symbols = symbolsOf(goal).map((symbol) =>
    symbol === "≡" ? "%" : symbol === "nat" && isCast ? "int" : symbol,
  );
  const facts = goal.hypotheses.map(({ type }) => `fact ${shapeOf(type)}`);
  return [...new Set([...symbols, ...nestings, ...facts, `goal ${shapeOf(goal.conclusion)}`])].sort();
}

const frequencies = new WeakMap<Library, Map<string, number>>();

function frequenciesIn(library: Library): Map<string, number> {
  if (!frequencies.has(library)) {
    const counts = new Map<string, number>();
    for (const pattern of library.flatMap(({ symbols }) => symbols))
      counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    frequencies.set(library, counts);
  }
  return frequencies.get(library)!;
}

/** By the overlap of patterns, in which a rare one counts for more. */
export function lemmaCandidates(goal: Goal, library: Library): Candidate[] {
  const counts = frequenciesIn(library);
  const weigh = (patterns: readonly string[]): number =>
    patterns.reduce(
      (sum, pattern) => sum + Math.log(1 + library.length / (counts.get(pattern) ?? Infinity)),
      0,
    );
  const own = new Set(patternsOf(goal));
  const ownWeight = weigh([...own]);
  const ranked = library
    .map(({ name, symbols }) => {
      const shared = weigh(symbols.filter((pattern) => own.has(pattern)));
      return { name, overlap: shared / (ownWeight + weigh(symbols) - shared || 1) };
    })
    .sort((a, b) => b.overlap - a.overlap);
  return (
    [...new Set(ranked.map(({ name }) => name))]
      .slice(0, RETRIEVED)
      // In training a lemma is always nearest to its own goal, so finer ranks would teach to take the first alone.
      .map((name, rank) => ({ text: name, tags: [rank < 3 ? "rank 0" : "rank 3", `is ${name}`], about: [] }))
  );
}
