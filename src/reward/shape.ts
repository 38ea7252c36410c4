/** What can be told of statements from their text: how simple one is, and whether conjectures are collapsing. */
import { signatureOf } from "../lean/signature.js";
import { maskSource } from "../lean/source.js";
import { WORD_OR_SYMBOL } from "../lean/tokens.js";

export interface Shape {
  /** The mean number of words and symbols in a statement's binders and type. */
  length: number;
  /** The share whose type has an `∨`. */
  disjunctions: number;
  /** The share that are distinct once numerals and short names are blanked. */
  diversity: number;
}

/** The dataset's figures are from a sample of the same size, since diversity falls with size. */
export interface Health {
  statements: number;
  conjectures: Shape;
  dataset: Shape;
}

const DISJUNCTION = /∨|\\\//g;

/** Fewer conjectures differ from the dataset by chance. */
const FEWEST_FOR_A_WARNING = 20;

function wordsOf(statement: string): string[] {
  const { binders = "", type = statement } = signatureOf(statement) ?? {};
  return maskSource(`${binders} ${type}`).match(WORD_OR_SYMBOL) ?? [];
}

function disjunctionsIn(statement: string): number {
  return maskSource(signatureOf(statement)?.type ?? "").match(DISJUNCTION)?.length ?? 0;
}

/** From 0 to 1. It is 1 unless the conjecture is longer than its target, or has more ways to be true. */
export function simplicity(conjecture: string, target: string): number {
  const brevity = Math.min(1, wordsOf(target).length / Math.max(1, wordsOf(conjecture).length));
  return brevity / (1 + Math.max(0, disjunctionsIn(conjecture) - disjunctionsIn(target)));
}

export function shapeOf(statements: readonly string[]): Shape {
  const words = statements.map(wordsOf);
  const outline = (all: string[]): string =>
    all.map((word) => (/^\d/.test(word) ? "0" : word.replace(/^\p{Ll}.?$/u, "x"))).join(" ");
  return {
    length: words.flat().length / statements.length,
    disjunctions: statements.filter(disjunctionsIn).length / statements.length,
    diversity: new Set(words.map(outline)).size / statements.length,
  };
}

export function signsOfCollapse({ statements, conjectures, dataset }: Health): string[] {
  if (statements < FEWEST_FOR_A_WARNING) return [];
  const against = (field: keyof Shape): string =>
    `${Math.round(100 * conjectures[field])}%, against ${Math.round(100 * dataset[field])}% of the dataset`;
  const growth = conjectures.length / dataset.length;
  return [
    growth > 2.5 ? `they are ${growth.toFixed(1)} times as long as the dataset's statements` : [],
    conjectures.disjunctions > dataset.disjunctions + 0.3
      ? `disjunctions are ${against("disjunctions")}`
      : [],
    conjectures.diversity < dataset.diversity / 2 ? `distinct outlines are ${against("diversity")}` : [],
  ].flat();
}
