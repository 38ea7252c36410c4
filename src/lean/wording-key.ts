/** What text alone can tell of two statements that differ only in order and direction. Where in doubt, they differ. */
import { digestOf } from "../core/digest.js";
import { signatureOf } from "./signature.js";
import { statementKey } from "./statement-text.js";
import { depthChange, findClosing, findOutsideBrackets, isOpening, type Token, tokenize } from "./tokens.js";

const ASCII: Record<string, string> = { "<=": "≤", ">=": "≥", "<->": "↔", "->": "→" };
const CONVERSES = new Map(Object.entries({ ">": "<", "≥": "≤" }));
const SYMMETRIC = ["=", "≠", "↔"];
/** What binds more tightly than a relation. */
const ARITHMETIC = /^(?!(?:if|by|show|fun|λ|Π|Σ)$)(?:[\p{L}\p{N}_.].*|[-+*/%^])$/u;

/** A term that is one relation between two arithmetic sides points to the left, or has its sides sorted. */
function oriented(tokens: readonly Token[]): string[] {
  const words = tokens.map(({ text }) => (Object.hasOwn(ASCII, text) ? ASCII[text]! : text));
  let depth = 0;
  const loose = [...words.keys()].filter((index) => {
    const change = depthChange(words[index]!);
    depth += change;
    return depth === 0 && change === 0 && !ARITHMETIC.test(words[index]!);
  });
  if (loose.length !== 1) return words;
  const [left, relation, right] = [words.slice(0, loose[0]), words[loose[0]!]!, words.slice(loose[0]! + 1)];
  const isTurned = CONVERSES.has(relation) || (SYMMETRIC.includes(relation) && left.join() > right.join());
  return isTurned ? [...right, CONVERSES.get(relation) ?? relation, ...left] : words;
}

interface Binder {
  name: string;
  type: string[];
}

/** One for each name, if all are in brackets. */
function bindersIn(tokens: readonly Token[]): Binder[] | undefined {
  const binders: Binder[] = [];
  for (let start = 0; start < tokens.length;) {
    const end = isOpening(tokens[start]!.text) ? findClosing(tokens, start) : -1;
    if (end < 0) return undefined;
    const group = tokens.slice(start + 1, end);
    const colon = findOutsideBrackets(group, [":"]);
    const type = oriented(group.slice(colon + 1));
    for (const { text } of colon < 0 ? [{ text: "_" }] : group.slice(0, colon))
      binders.push({ name: text, type });
    start = end + 1;
  }
  return binders;
}

/** Equal whatever the order and brackets of the binders, the names of hypotheses, and the direction of a plain relation. */
export function wordingKey(statement: string): string {
  const signature = signatureOf(statement);
  const binders = signature && bindersIn(tokenize(signature.binders));
  if (!binders) return statementKey({ header: "", statement });
  const conclusion = oriented(tokenize(signature.type));
  const firstUse = new Map<string, number>();
  for (const [index, words] of [...binders.map(({ type }) => type), conclusion].entries())
    for (const name of words.map((word) => word.split(".")[0]!))
      if (!firstUse.has(name)) firstUse.set(name, index);
  // Where a name hides another, the order decides what it means.
  const hides = binders.some(({ name }, index) => name !== "_" && (firstUse.get(name) ?? Infinity) <= index);
  const used = binders.map(({ name }) => name).filter((name) => firstUse.has(name));
  const parts = binders.map(({ name, type }) => [firstUse.has(name) ? name : "_", ...type].join(" "));
  const isOrdered = hides || new Set(used).size < used.length;
  return digestOf(isOrdered, isOrdered ? parts : parts.sort(), conclusion);
}
