/** The refusals of lean-project/StpChecker/ForbiddenSyntax.lean, as far as words alone can show them. */
import { isAmbiguous, maskSource } from "./source.js";
import { STRICT_WORD } from "./tokens.js";

export const RUNS_CODE = [
  ..."unsafe run_tac run_conv run_cmd run_elab run_meta by_elab eval% include_str idbg".split(" "),
  ..."polyrith plausible slim_check bv_check bv_decide? graphviz".split(" "),
];
const REFUSED_COMMANDS = [
  "axiom opaque structure class inductive deriving partial export initialize builtin_initialize sudo",
  "macro macro_rules syntax elab elab_rules notation notation3 infix infixl infixr prefix postfix",
  "declare_syntax_cat simproc dsimproc simproc_decl dsimproc_decl unif_hint irreducible_def alias",
];
const REFUSED_WORDS = new Set([...RUNS_CODE, ...REFUSED_COMMANDS].join(" ").split(" "));
const NATIVE_WORD = /^(native_decide|native|(of)?[rR]educe(Bool|Nat))$/;

const ALLOWED_OPTION = new RegExp(
  String.raw`^\s+(?:(?:maxHeartbeats|maxRecDepth|synthInstance\.max(?:Heartbeats|Size)|exponentiation\.threshold` +
    String.raw`|tactic\.hygienic|simprocs|grind\.warning|(?:pp|linter)\.[\w.]+)\s|(?:autoImplicit|relaxedAutoImplicit)\s+false\b)`,
);
const ATTRIBUTE = String.raw`\s*(?:local\s+|scoped\s+)?(?:simp|grind|ext|reducible|norm_cast|push_cast|symm|trans|refl)(?:\s+(?:high|low|[\d=_←→↓]+))?\s*`;
const ALLOWED_ATTRIBUTES = new RegExp(String.raw`^(?:\s*\[)?${ATTRIBUTE}(?:,${ATTRIBUTE})*\]`, "u");

export interface WordRules {
  allowsNative?: boolean;
  /** Words that are refused besides. */
  also?: ReadonlySet<string>;
}

function objectionTo(word: string, rest: () => string, rules: WordRules): string | undefined {
  if (rules.also?.has(word)) return `\`${word}\``;
  if (word === "set_option")
    return ALLOWED_OPTION.test(rest()) ? undefined : `\`set_option ${/\S*/.exec(rest().trimStart())![0]}\``;
  if (word === "@[" || word === "attribute")
    return ALLOWED_ATTRIBUTES.test(rest()) ? undefined : `\`${word}\``;
  const isCode = (part: string): boolean =>
    part.startsWith("unsafe") || (!rules.allowsNative && NATIVE_WORD.test(part));
  const isRefused = REFUSED_WORDS.has(word) || word.startsWith("#") || word.split(".").some(isCode);
  return isRefused ? `\`${word}\`` : undefined;
}

/** The first refused word, quoted, of text that is masked or that is to be taken whole. */
export function refusedWordIn(code: string, rules: WordRules = {}): string | undefined {
  for (const { 0: word, index } of code.matchAll(STRICT_WORD)) {
    const objection = objectionTo(
      word,
      () => code.slice(index + word.length, index + word.length + 200),
      rules,
    );
    if (objection !== undefined) return objection;
  }
  return undefined;
}

/** Where the text is ambiguous, a word counts even if it seems to stand in a comment or a string. */
export function refusedWordInAnyReading(text: string, rules: WordRules): string | undefined {
  const quotedNames = (text.match(/«[^«»]*»/gu) ?? []).filter((name) => /unsafe|educe|native/.test(name));
  return [maskSource(text), ...quotedNames, ...(isAmbiguous(text) ? [text] : [])]
    .map((reading) => refusedWordIn(reading, rules))
    .find((objection) => objection !== undefined);
}
