/**
 * The refusals of lean-project/StpChecker/ForbiddenSyntax.lean, made on text, since a REPL cannot parse without running.
 * It also refuses the words that begin another command, which a REPL would run too.
 */
import { isAmbiguous, maskSource } from "../../lean/source.js";
import { STRICT_WORD } from "../../lean/tokens.js";
import { Refused } from "./session.js";

export const RUNS_CODE = [
  ..."unsafe run_tac run_conv run_cmd run_elab run_meta by_elab eval% include_str idbg".split(" "),
  ..."polyrith plausible slim_check bv_check bv_decide? graphviz".split(" "),
];
const BEGINS_COMMAND = [
  "theorem lemma example def abbrev instance axiom opaque structure class inductive mutual deriving",
  "import namespace section end variable universe attribute export initialize builtin_initialize sudo",
  "macro macro_rules syntax elab elab_rules notation notation3 infix infixl infixr prefix postfix",
  "declare_syntax_cat simproc dsimproc simproc_decl dsimproc_decl unif_hint irreducible_def alias",
];
const FORBIDDEN_WORDS = new Set([...RUNS_CODE, ...BEGINS_COMMAND].join(" ").split(" "));
const NATIVE_WORD = /^(native_decide|native|(of)?[rR]educe(Bool|Nat))$/;

const ALLOWED_OPTION = new RegExp(
  String.raw`^\s+(?:(?:maxHeartbeats|maxRecDepth|synthInstance\.max(?:Heartbeats|Size)|exponentiation\.threshold` +
    String.raw`|tactic\.hygienic|simprocs|grind\.warning|(?:pp|linter)\.[\w.]+)\s|(?:autoImplicit|relaxedAutoImplicit)\s+false\s)`,
);

function objectionTo(word: string, rest: () => string, allowsNative: boolean): string | undefined {
  if (word === "set_option")
    return ALLOWED_OPTION.test(rest()) ? undefined : `\`set_option ${/\S*/.exec(rest().trimStart())![0]}\``;
  const isCode = (part: string): boolean =>
    part.startsWith("unsafe") || (!allowsNative && NATIVE_WORD.test(part));
  const isForbidden =
    FORBIDDEN_WORDS.has(word) || word === "@[" || word.startsWith("#") || word.split(".").some(isCode);
  return isForbidden ? `\`${word}\`` : undefined;
}

/** Where the text is ambiguous, a word counts even if it seems to stand in a comment or a string. */
export function refuseForbiddenWords(text: string, allowsNative: boolean): void {
  const masked = maskSource(text);
  const quotedNames = (text.match(/«[^«»]*»/gu) ?? []).filter((name) => /unsafe|educe|native/.test(name));
  for (const reading of [masked, ...quotedNames, ...(isAmbiguous(text) ? [text] : [])]) {
    for (const { 0: word, index } of reading.matchAll(STRICT_WORD)) {
      const rest = (): string => reading.slice(index + word.length, index + word.length + 200);
      const objection = objectionTo(word, rest, allowsNative);
      if (objection !== undefined) throw new Refused("forbidden", `${objection} is not allowed`);
    }
  }
}
