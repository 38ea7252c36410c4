/** The commands of a Lean file, found by their keywords. */
import { docCommentsIn, maskSource } from "./source.js";
import { AFTER_NAME, WORD_CHARACTER } from "./tokens.js";

/** Without a bound, each line of a long run of prefixes would be matched against all the rest. */
const A_FEW = "{0,16}";
const MODIFIERS = String.raw`(?:@\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]\s*|(?:private|protected|public|meta|noncomputable|nonrec|partial|unsafe|local|scoped(?:\[[^\]\n]*\])?)\s+)${A_FEW}`;
const THEOREM = /^(theorem|lemma|example)$/;
const ANYWHERE = [
  "theorem|lemma|example",
  "import|namespace|section|end|mutual|universe|variable|include|omit|export|attribute",
  "def|irreducible_def|abbrev|instance|structure|class|(?:co)?inductive|opaque|axiom|alias",
  "notation3?|infix[lr]?|prefix|postfix|macro|macro_rules|syntax|elab|elab_rules|declare_syntax_cat|grind_pattern",
].join("|");
/** These are also tactics, terms or names, so only at the left margin do they surely begin a command. */
const AT_MARGIN = [
  String.raw`open|set_option|deriving\s+instance|#\w+|prelude|(?:un)?seal|unif_hint|binder_predicate`,
  String.raw`(?:builtin_)?(?:initialize|d?simproc)\w*|(?:register|declare|assert_not|compile)_\w+|run_(?:cmd|meta|elab)`,
  "add_decl_doc|library_note|recommended_spelling|suppress_compilation|proof_wanted",
].join("|");
const KEYWORD_END = `(?![${WORD_CHARACTER}.])`;
const IN = new RegExp(String.raw`\sin${KEYWORD_END}`, "u");
const PREFIXES = String.raw`(?:(?:open|set_option)\s(?:(?!\sin\s)[^\n])*\sin\s+)${A_FEW}`;
const COMMAND = new RegExp(
  String.raw`(?:(?:^|(?<=\sin[ \t]))[ \t]*${PREFIXES}${MODIFIERS}(?<anywhere>${ANYWHERE})|^(?<margin>${AT_MARGIN})|^[ \t]+(?<indented>open|set_option))${KEYWORD_END}`,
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

export interface Command {
  /** From its doc comment to the next command's. */
  source: string;
  /** `source` with comments and literals masked, and without those that trail it. */
  code: string;
  /** Such as `def` or `#check`. */
  keyword: string;
  /** The line of the keyword, from 1. */
  line: number;
  isTheorem: boolean;
}

export function countLines(text: string): number {
  return text.split("\n").length;
}

/** Where a command starts: at its doc comment, if one stands between it and the code before it, and with its indentation. */
function startOf(
  text: string,
  masked: string,
  docComments: ReadonlySet<number>,
  match: RegExpExecArray,
): number {
  let start = match.index + match[0].search(/\S/);
  for (let at = start - 1; at >= 0 && /\s/.test(masked[at]!); at--) {
    if (!docComments.has(at)) continue;
    start = at;
    break;
  }
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start;
}

export function commandsOf(text: string): Command[] {
  const masked = maskSource(text);
  // As a tactic or a term, `open` and `set_option` always have an `in`.
  const matches = [...masked.matchAll(COMMAND)].filter(
    ({ groups, index }, position, all) =>
      !groups!.indented || !IN.test(masked.slice(index, all[position + 1]?.index)),
  );
  const docComments = docCommentsIn(text);
  const starts = matches.map((match) => startOf(text, masked, docComments, match));
  let [line, counted] = [1, 0];
  return matches.map(({ 0: opening, groups, index }, position) => {
    const keyword = groups!.anywhere ?? groups!.margin ?? groups!.indented!;
    line += countLines(text.slice(counted, index + opening.length)) - 1;
    counted = index + opening.length;
    const [source, code] = [text, masked].map((whole) => whole.slice(starts[position], starts[position + 1]));
    return { source: source!, code: code!.trimEnd(), keyword, line, isTheorem: THEOREM.test(keyword) };
  });
}

/** How many theorems a file has, whether or not `commandsOf` finds where each begins. */
export function countTheorems(text: string): number {
  return maskSource(text).match(/(?<![^\s\]])(?:theorem|lemma|example)(?=[\s:({[])/g)?.length ?? 0;
}
