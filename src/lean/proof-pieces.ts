/** The lemmas, outermost steps and hints of a proof, and the proof without some of them. Only Lean can say which it needs. */
import type { Proof } from "../core/theorem.js";
import { maskSource, wordsIn } from "./source.js";
import { theoremName } from "./statement-text.js";
import {
  depthChange,
  findClosing,
  findOutsideBrackets,
  isName,
  type Span,
  type Token,
  tokenize,
} from "./tokens.js";

export interface Piece extends Span {
  /** An `ending` is a last step that may have found no goal. A `fixed` step cannot be idle. */
  kind: "lemma" | "step" | "ending" | "fixed" | "hint";
  /** An index into the lemmas, with the proof itself after them. */
  part: number;
  /** The same in two proofs that share the piece, even if its hints differ. */
  label: string;
  /** The names that it declares. */
  binds: string[];
  /** Of a hint: its list, from the end of the word before the bracket. */
  list?: Span;
}

type Cut = Span & Pick<Piece, "part">;

const TAKES_HINTS =
  /^(n?linarith|positivity|bound|grind|solve_by_elim|d?simpa?|simp_all|simp_arith|norm_num|field_simp|push_cast|[zqr]ify)[!?]*$/;
const BINDS = new Set(["have", "let", "set", "obtain", "intro", "intros", "rintro"]);
const TAKES_A_GOAL = new Set(["·", ".", "case", "next"]);
const NEEDS_NO_GOAL = new Set(["try", "all_goals", "repeat", "repeat'", "done", "skip"]);
/** At the margin, these still belong to the step above. */
const CONTINUES = new Set(["|", "<;>", "_"]);

function partsOf({ proof, lemmas = [] }: Proof): string[] {
  return [...lemmas, proof];
}

/** The bracket of the hints of the tactic at `index`, past `only` and any options; else -1. */
function listAfter(tokens: readonly Token[], index: number): number {
  for (let next = index + 1; next > 0 && next < tokens.length; next++) {
    const { text } = tokens[next]!;
    if (text === "[") return next;
    if (text === "(") next = findClosing(tokens, next);
    else if (text === "+" || text === "-") next++;
    else if (text !== "only") break;
  }
  return -1;
}

function hintsIn(text: string, part: number): Piece[] {
  const tokens = tokenize(maskSource(text));
  const hints: Piece[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const opening = TAKES_HINTS.test(tokens[index]!.text) ? listAfter(tokens, index) : -1;
    const closing = opening < 0 ? -1 : findClosing(tokens, opening);
    if (closing < 0) continue;
    const list = { start: tokens[opening - 1]!.end, end: tokens[closing]!.end };
    for (let first = opening + 1; first < closing;) {
      const after = findOutsideBrackets(tokens, [",", "]"], first);
      if (after <= first) break;
      const [start, end] = [tokens[first]!.start, tokens[after - 1]!.end];
      hints.push({ kind: "hint", part, start, end, label: text.slice(start, end), binds: [], list });
      first = after + 1;
    }
    index = closing;
  }
  return hints;
}

/** The tokens of each outermost tactic. A term has none. */
function stepTokens(statement: string, masked: string): Token[][] {
  const tokens = tokenize(masked);
  if (tokenize(maskSource(statement)).at(-1)?.text !== "by" && tokens.shift()?.text !== "by") return [];
  const steps: Token[][] = [];
  let [depth, margin] = [0, Infinity];
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const gap = masked.slice(previous?.end ?? 0, token.start);
    const column = gap.includes("\n") ? gap.length - gap.lastIndexOf("\n") - 1 : undefined;
    const mayStart = depth === 0 && column !== undefined && column <= margin;
    if (!previous || (mayStart && !CONTINUES.has(token.text) && previous.text !== "<;>")) {
      steps.push([]);
      margin = column ?? margin;
    }
    steps.at(-1)!.push(token);
    depth += depthChange(token.text);
  }
  return steps;
}

function namesBound(step: readonly Token[]): string[] {
  if (!BINDS.has(step[0]!.text)) return [];
  const end = findOutsideBrackets(step, [":", ":=", "(", ";", "<;>"]);
  const words = step.slice(1, end < 0 ? undefined : end).map(({ text }) => text);
  return words.filter((word) => isName(word) && word !== "_" && word !== "rfl");
}

/** A step takes its whole lines, and the comments above it. */
function stepsIn(statement: string, proof: string, part: number): Piece[] {
  const masked = maskSource(proof);
  const lineEnd = (from: number): number => `${masked}\n`.indexOf("\n", from);
  const steps = stepTokens(statement, masked);
  return steps.map((step, index) => {
    const [first, last] = [step[0]!, step.at(-1)!];
    const start = masked.slice(0, first.start).trimEnd().length;
    const ending = index > 0 && NEEDS_NO_GOAL.has(first.text) ? "ending" : "fixed";
    return {
      kind: index === steps.length - 1 ? ending : TAKES_A_GOAL.has(first.text) ? "fixed" : "step",
      part,
      start: index === 0 ? start : lineEnd(start),
      end: lineEnd(last.end),
      label: proof.slice(first.start, last.end).replace(/\s*\[[^]*\]/, ""),
      binds: namesBound(step),
    };
  });
}

export function piecesOf(statement: string, proof: Proof): Piece[] {
  const { lemmas = [] } = proof;
  return [
    ...lemmas.map((text, part): Piece => {
      const name = theoremName(text);
      const binds = name ? name.split(".").slice(-1) : [];
      return { kind: "lemma", part, start: 0, end: text.length, label: name || text, binds };
    }),
    ...stepsIn(statement, proof.proof, lemmas.length),
    ...partsOf(proof).flatMap(hintsIn),
  ];
}

export function isWithin(inner: Piece, outer: Piece): boolean {
  return inner.part === outer.part && outer.start <= inner.start && inner.end <= outer.end;
}

/** Each dropped hint takes a comma with it, and the last of a list takes the brackets. */
function spanOf(piece: Piece, pieces: readonly Piece[], dropped: ReadonlySet<Piece>): Span {
  if (!piece.list) return piece;
  const hints = pieces.filter(({ list }) => list === piece.list);
  const [index, lastKept] = [hints.indexOf(piece), hints.findLastIndex((hint) => !dropped.has(hint))];
  if (lastKept < 0) return piece.list;
  return index < lastKept
    ? { start: piece.start, end: hints[index + 1]!.start }
    : { start: hints[index - 1]!.end, end: piece.end };
}

function textWithout(text: string, spans: readonly Span[]): string {
  let [kept, from] = ["", 0];
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    kept += text.slice(from, Math.max(from, start));
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}

function partsWithout(
  proof: Proof,
  pieces: readonly Piece[],
  dropped: ReadonlySet<Piece>,
  cuts: Cut[] = [],
): string[] {
  const all = [
    ...cuts,
    ...[...dropped].map((piece) => ({ ...spanOf(piece, pieces, dropped), part: piece.part })),
  ];
  return partsOf(proof).map((text, part) =>
    textWithout(
      text,
      all.filter((cut) => cut.part === part),
    ),
  );
}

/** `pieces` are all those of `proof`. */
export function without(proof: Proof, pieces: readonly Piece[], dropped: ReadonlySet<Piece>): Proof {
  const parts = partsWithout(proof, pieces, dropped);
  const lemmas = parts.slice(0, -1).filter((text) => text !== "");
  return { proof: parts.at(-1)!, ...(lemmas.length > 0 && { lemmas }) };
}

/** Whether the text that is left after the piece has one of its names, so that there is no need to ask Lean. */
export function isNamed(
  piece: Piece,
  proof: Proof,
  pieces: readonly Piece[],
  dropped: ReadonlySet<Piece>,
): boolean {
  if (piece.binds.length === 0) return false;
  const upToPiece = { part: piece.part, start: 0, end: piece.end };
  const words = wordsIn(partsWithout(proof, pieces, dropped, [upToPiece]).slice(piece.part).join("\n"));
  return piece.binds.some((name) => words.has(name));
}
