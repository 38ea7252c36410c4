/** Chains of `<;>`, whose last links may find no goal left. Only Lean can say which do. */
import { maskSource } from "./source.js";
import { depthChange, type Token, tokenize } from "./tokens.js";

export interface Chain {
  /** `cuts[n]` is where the chain ends if it keeps n links. */
  cuts: number[];
  end: number;
}

const LINK = "<;>";

function indentAt(masked: string, index: number): number {
  const start = masked.lastIndexOf("\n", index) + 1;
  return masked.slice(start, index + 1).search(/\S/);
}

/** The chain that starts at this link, up to the line, bracket or comma that ends its tactic. `after` indexes the next token. */
function follow(
  masked: string,
  tokens: readonly Token[],
  first: number,
  inBrackets: boolean,
): { cuts: number[]; after: number } {
  const cuts: number[] = [];
  const indent = indentAt(masked, tokens[first]!.start);
  let depth = 0;
  for (let index = first; index < tokens.length; index++) {
    const [previous, { text, start }] = [tokens[index - 1]!, tokens[index]!];
    if (
      depth === 0 &&
      index > first &&
      previous.text !== LINK &&
      masked.slice(previous.end, start).includes("\n")
    ) {
      const next = indentAt(masked, start);
      if (next < indent || (next === indent && text !== LINK && text !== "|")) return { cuts, after: index };
    }
    if ((depth += depthChange(text)) < 0 || (depth === 0 && inBrackets && text === ","))
      return { cuts, after: index };
    if (depth === 0 && text === LINK) cuts.push(previous.end);
  }
  return { cuts, after: tokens.length };
}

/** In order, and none inside another. One link within a line, as in `cases h <;> omega`, is no padding. */
export function chainsIn(proof: string): Chain[] {
  if (!proof.includes(LINK)) return [];
  const masked = maskSource(proof);
  const tokens = tokenize(masked);
  const chains: Chain[] = [];
  for (let index = 0, depth = 0; index < tokens.length; index++) {
    depth += depthChange(tokens[index]!.text);
    if (index === 0 || tokens[index]!.text !== LINK) continue;
    const { cuts, after } = follow(masked, tokens, index, depth > 0);
    index = after - 1;
    const { end } = tokens[index]!;
    if (cuts.length > 1 || masked.slice(cuts[0], end).includes("\n")) chains.push({ cuts, end });
  }
  return chains;
}

/** Cut later chains first, since places after the cut move. */
export function keeping(links: number, { cuts, end }: Chain, proof: string): string {
  return proof.slice(0, cuts[links]) + proof.slice(end);
}
