/** The commands of a Lean file, and its theorems, each under the commands that come before it. */
import type { Theorem } from "../core/theorem.js";
import { maskSource } from "./source.js";
import { AFTER_NAME, WORD_CHARACTER } from "./tokens.js";

/** Without a bound, each line of a long run of prefixes would be matched against all the rest. */
const A_FEW = "{0,16}";
const MODIFIERS = String.raw`(?:@\[(?:[^[\]]|\[[^[\]]*\])*\]\s*|(?:private|protected|public|noncomputable|nonrec|partial|unsafe|local|scoped)\s+)${A_FEW}`;
const THEOREM = "theorem|lemma|example";
/** These are also tactics or terms, so only at the left margin do they surely begin a command. */
const AT_MARGIN = String.raw`open|set_option|deriving\s+instance|#\w+`;
const ANYWHERE = [
  "import|namespace|section|end|mutual|universe|variable|include|omit|export|attribute",
  "def|irreducible_def|abbrev|instance|structure|class|inductive|opaque|axiom|alias",
  "notation3?|infix[lr]?|prefix|postfix|macro|macro_rules|syntax|elab|elab_rules|declare_syntax_cat|grind_pattern",
].join("|");
const KEYWORD_END = `(?![${WORD_CHARACTER}.])`;
const IN = new RegExp(String.raw`\sin${KEYWORD_END}`, "u");
const COMMAND = new RegExp(
  String.raw`^(?:[ \t]*(?:(?:open|set_option)\s(?:(?!\sin\s)[^\n])*\sin\s+)${A_FEW}${MODIFIERS}(?:(?<theorem>${THEOREM})|${ANYWHERE})|${AT_MARGIN}|[ \t]+(?<indented>open|set_option))${KEYWORD_END}`,
  "gmu",
);

/** A definition's keyword, with its name as the group. */
export const DEFINITION = new RegExp(
  String.raw`(?<![^\s\]])(?:abbrev|def|opaque|instance|structure|class|inductive)\s+([^${AFTER_NAME}]+)`,
  "u",
);

/** The names after `def` and `abbrev`, even in comments. The built-in policy's draws rest on that. */
export function definedNames(header: string): string[] {
  return [...header.matchAll(/\b(?:def|abbrev)\s+([^\s:({[]+)/g)].map(([, name]) => name!);
}

/** Where the command's own comments begin: after the line on which the previous command ends. */
function startWithComments(masked: string, keyword: number, previous: number): number {
  const previousEnd = previous + masked.slice(previous, keyword).trimEnd().length;
  return previousEnd === 0 ? 0 : masked.indexOf("\n", previousEnd) + 1;
}

export interface Command {
  /** From its doc comment to the next command's. */
  source: string;
  /** `source` with comments and literals masked, and without those that trail it. */
  code: string;
  isTheorem: boolean;
}

export function commandsOf(text: string): Command[] {
  const masked = maskSource(text);
  // As a tactic or a term, `open` and `set_option` always have an `in`.
  const commands = [...masked.matchAll(COMMAND)].filter(
    ({ groups, index }, position, all) =>
      !groups?.indented || !IN.test(masked.slice(index, all[position + 1]?.index)),
  );
  const starts = commands.map(({ index }, position) => {
    const start = startWithComments(masked, index, commands[position - 1]?.index ?? 0);
    const doc = text.slice(start, index + commands[position]![0].length).search(/^[ \t]*\/--/m);
    return doc < 0 ? index : start + doc;
  });
  return commands.map(({ groups }, position) => {
    const source = text.slice(starts[position], starts[position + 1]);
    return { source, code: maskSource(source).trimEnd(), isTheorem: groups?.theorem !== undefined };
  });
}

/** Other theorems stay out of a header, so that no statement can be proved from an earlier one's `sorry`. */
export function theoremsAmong(commands: readonly Command[]): Theorem[] {
  const theorems: Theorem[] = [];
  let header = "";
  // What ends in `in` holds for the next command alone, and `mutual` only for definitions.
  let pending = "";
  for (const { source, code, isTheorem } of commands) {
    const line = `${source.slice(0, code.length)}\n`;
    if (isTheorem) {
      theorems.push({ header: header + pending.replace(/^[ \t]*mutual\s*$|\sin$/gm, ""), statement: source });
      pending = pending.trimStart().startsWith("mutual") ? "mutual\n" : "";
    } else if (/\sin$|^\s*mutual$/.test(code)) {
      pending += line;
    } else {
      const closesTheorems = pending.trim() === "mutual" && code.trim() === "end";
      if (!/^\s*#/.test(code) && !closesTheorems) header += pending + line;
      pending = "";
    }
  }
  return theorems;
}

export function splitLeanFile(text: string): Theorem[] {
  return theoremsAmong(commandsOf(text));
}

/** How many theorems a file has, whether or not `splitLeanFile` finds where each begins. */
export function countTheorems(text: string): number {
  return maskSource(text).match(/(?<![^\s\]])(?:theorem|lemma|example)(?=[\s:({[])/g)?.length ?? 0;
}
