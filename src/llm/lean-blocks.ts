/** Where a reply has Lean in it. Provers leave fences open, close ones that they never opened, and quote them in comments. */
import { sum } from "../core/format.js";
import { commandsOf } from "../lean/commands.js";
import { withoutMargin } from "../lean/proof-text.js";
import { maskSource } from "../lean/source.js";
import type { Span } from "../lean/tokens.js";

/** Its span includes its fences. */
export interface LeanBlock extends Span {
  code: string;
  /** Its fence says that it is Lean. */
  isLabelled: boolean;
  /** Something ends it before the reply does. */
  isEnded: boolean;
}

/** One word or `lean 4`, and then the line's end, so that a fence which prose only mentions opens nothing. */
const OPENING = /(?<!`)`{3,}[ \t]?([\w+-]*)(?: 4)?[ \t]*\r?\n/g;
const LABELLED = /`+[A-Za-z][\w+-]*(?: 4)?[ \t]*\r?\n/y;
const LEAN = /^lean-?4?$/i;
const DECLARATION =
  /^[ \t]*(?:@\[[^\]\n]*\]\s*|private\s+|noncomputable\s+){0,4}(?:theorem|lemma|example|def|abbrev|axiom)\s/m;
const SENTENCE =
  /^(?:[\p{Lu}\p{Lo}*>]|\$.*\$|#+ |\d+\. |[a-z]+,? (?:[a-z']+,? )*(?:the|cannot|can't|is|are|we)\b|[a-z ,']+[.!]$)/u;
/** A paragraph that begins as a sentence or a heading does, or a line of mere words with a full stop. */
const PROSE_AFTER_CODE =
  /\n[ \t\r]*\n(?=\p{Lu}\p{Ll}*[ ,:!]|\p{Lu}\p{L}*\.\s*$|\*\*|#+ )|\n(?=\p{L}[\p{L} ,']*\p{L}\.[ \t\r]*(?:\n|$))/u;

/** No tactic begins as a sentence or a heading does. */
export function isProse(text: string): boolean {
  return SENTENCE.test(maskSource(text).trimStart().split("\n", 1)[0]!.trimEnd());
}

/** The length of the code, where no fence parts it from the paragraphs after it. */
export function lengthBeforeProse(text: string): number {
  return PROSE_AFTER_CODE.exec(maskSource(text))?.index ?? text.length;
}

/** The first fence from `start` on that is in no comment or string; else the text's length. */
export function closingFence(text: string, start: number, lastCommentEnd = text.lastIndexOf("-/")): number {
  const marks = /--[^\n]*|\/-|"(?:[^"\\\n]|\\.){0,200}"|```/g;
  marks.lastIndex = start;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === "```") return mark.index;
    // A comment that never ends hides no fence.
    if (mark[0] === "/-" && marks.lastIndex <= lastCommentEnd)
      marks.lastIndex = text.indexOf("-/", marks.lastIndex) + "-/".length;
  }
  return text.length;
}

function opensBlock(text: string, fence: number): boolean {
  LABELLED.lastIndex = fence;
  return LABELLED.test(text);
}

function tidy(code: string): string {
  return withoutMargin(code.replaceAll("\r\n", "\n"));
}

function beginsWithCommand(text: string): boolean {
  const length = sum(commandsOf(text).map(({ source }) => source.length));
  return maskSource(text.slice(0, text.length - length)).trim() === "";
}

/** The code in text that no fence opens: from its first command, or all of it if it is tactics. */
function unfenced(text: string, from: number, to: number): LeanBlock | undefined {
  const part = text.slice(from, to);
  const command = /^(?:import|open|set_option|namespace|\/--)\s/m.exec(part)?.index ?? Infinity;
  const declaration = DECLARATION.exec(part)?.index;
  // Whatever stands before a declaration is a command or else prose, however it begins.
  const hasProse = isProse(part) || (declaration !== undefined && !beginsWithCommand(part));
  if (hasProse ? declaration === undefined : maskSource(part).trim() === "") return undefined;
  const first = hasProse ? Math.min(command, declaration!) : (/^\s*\n/.exec(part)?.[0].length ?? 0);
  const rest = part.slice(first);
  const code = rest.slice(0, lengthBeforeProse(rest)).trimEnd();
  const isEnded = code.length < rest.trimEnd().length || to < text.length;
  const end =
    to < text.length && code.length === rest.trimEnd().length
      ? to + "```".length
      : from + first + code.length;
  return { start: from + first, end, code: tidy(code), isLabelled: false, isEnded };
}

/** The blocks from `start` on that are Lean, or that have no label and may be. */
export function leanBlocks(text: string, start: number): LeanBlock[] {
  const blocks: LeanBlock[] = [];
  let position = start;
  // The first fence closes code if it has no label, and no fence is left to close what it would open.
  const first = closingFence(text, start);
  const fences = text.slice(first).split(/`{3,}/).length - 1;
  if (
    fences > 0 &&
    !opensBlock(text, first) &&
    (fences % 2 === 1 || opensBlock(text, closingFence(text, first + 3)))
  ) {
    const block = unfenced(text, start, first);
    if (block) [position] = [first + 3, blocks.push(block)];
  }
  const lastCommentEnd = text.lastIndexOf("-/");
  for (;;) {
    OPENING.lastIndex = position;
    const opening = OPENING.exec(text);
    if (opening === null) break;
    const from = OPENING.lastIndex;
    const isLabelled = LEAN.test(opening[1]!);
    const plain = text.indexOf("```", from);
    const fence =
      plain < 0 ? text.length : isLabelled || !opening[1] ? closingFence(text, from, lastCommentEnd) : plain;
    const isClosed = fence < text.length && !opensBlock(text, fence);
    const inside = text.slice(from, fence);
    const code = isClosed ? inside : inside.slice(0, lengthBeforeProse(inside));
    position = isClosed ? fence + /^`+/.exec(text.slice(fence, fence + 20))![0].length : fence;
    const end = isClosed ? position : from + code.trimEnd().length;
    const isEnded = fence < text.length || code.length < inside.length;
    if (isLabelled || (!opening[1] && !isProse(code)))
      blocks.push({ start: opening.index, end, code: tidy(code), isLabelled, isEnded });
  }
  const whole = blocks.length === 0 && unfenced(text, start, first < text.length ? first : text.length);
  return whole ? [whole] : blocks;
}
