/-
Refuses syntax that runs its own code or reaches files, processes or the network, before it runs.
Soundness does not rest on this list, but on rules 4 to 6.
-/
import StpChecker.Declaration

namespace StpChecker
open Lean Parser

/-- By keyword rather than by syntax kind, so that libraries which are not loaded here can be covered. -/
private def forbiddenKeywords : Array String := #[
  "run_tac", "run_conv", "by_elab", "eval%", "include_str", "idbg",
  "polyrith", "plausible", "slim_check", "bv_check", "bv_decide?"]

private def forbiddenKinds : Array Name :=
  #[``Term.unsafe, ``Command.unsafe, ``Term.attributes, ``Command.versoCommentBody]

/-- Constants through which the kernel runs compiled code. -/
private def nativeConstants : Array String := #["reduceBool", "reduceNat", "ofReduceBool", "ofReduceNat"]

private def allowedOptions : Array Name := #[
  `maxHeartbeats, `maxRecDepth, `synthInstance.maxHeartbeats, `synthInstance.maxSize,
  `exponentiation.threshold, `tactic.hygienic, `simprocs, `grind.warning]

private def allowedOptionGroups : Array Name := #[`pp, `linter]

/-- `#eval`, `#leansearch` and their like, but not `#[` or `#v[`. -/
private def isHashCommand (keyword : String) : Bool :=
  match keyword.toList with
  | '#' :: letter :: _ => letter.isAlpha && !keyword.endsWith "["
  | _ => false

private def hasComponent (name : Name) (wanted : String → Bool) : Bool :=
  name.components.any (wanted ·.getString!)

private def mentions (stx : Syntax) (word : String) : Bool :=
  (stx.find? fun part => part.isIdent && hasComponent part.getId (· == word)).isSome

private def optionObjection? (command : Syntax) : Option String := do
  let option := (← command.find? (·.isIdent)).getId
  let turnsOffAutoImplicit := option matches `autoImplicit | `relaxedAutoImplicit && command[3].isToken "false"
  guard !(allowedOptions.contains option || allowedOptionGroups.contains option.getRoot || turnsOffAutoImplicit)
  return s!"the option `{option}`"

/-- Some tactics compile and run their configuration, so it may hold only names and literals. -/
private partial def isLiteral (stx : Syntax) : Bool :=
  match stx with
  | .node _ kind parts =>
    let isOccurrences := kind == ``Term.app && stx[0].isOfKind ``Term.dotIdent && stx[0][1].getId matches `pos | `neg
    (literalKinds.contains kind || isOccurrences) && parts.all isLiteral
  | _ => true
where literalKinds : Array Name := #[
  nullKind, groupKind, numLitKind, strLitKind, nameLitKind, scientificLitKind, hygieneInfoKind,
  ``Term.quotedName, ``Term.dotIdent, ``Term.paren, ``Term.hygienicLParen, ``«term[_]», ``«term_*_», ``«term_^_»,
  ``«term_+_», ``Term.structInst, ``Term.structInstFields, ``Term.structInstField, ``Term.structInstLVal,
  ``Term.structInstFieldDef, ``Term.optEllipsis]

private def configObjection? (item : Syntax) : Option String :=
  if isLiteral item[3] then none else "a computed tactic configuration"

private def objection? (allowsNative : Bool) (stx : Syntax) : Option String :=
  match stx with
  | .atom _ keyword =>
    if forbiddenKeywords.contains keyword || isHashCommand keyword then s!"`{keyword}`"
    else if keyword == "native_decide" && !allowsNative then "`native_decide`"
    else none
  | .ident _ _ name _ =>
    if !allowsNative && hasComponent name.eraseMacroScopes nativeConstants.contains then s!"`{name}`" else none
  | .node _ kind parts =>
    if forbiddenKinds.contains kind then s!"`{kind.getString!}` syntax"
    else if parts[0]?.any (·.isToken "set_option") then optionObjection? stx
    else if kind == ``Tactic.valConfigItem || kind == ``Term.valConfigItem then configObjection? stx
    else if kind == ``Tactic.decide && !allowsNative && mentions stx "native" then "`decide +native`"
    else if (kind == ``Tactic.optConfig || kind == ``Term.optConfig) && mentions stx "graphviz" then "`graphviz`"
    else none
  | .missing => none

def checkSyntax (settings : Settings) (stx : Syntax) : CheckM Unit := do
  unless settings.syntaxCheck do return
  let objection? := objection? settings.allowsNative
  if let some objection := stx.find? (objection? · |>.isSome) >>= objection? then
    refuse .forbidden s!"{objection} is not allowed"

/-- These tell tactics about a declaration, and register no code. -/
private def allowedAttributes : Array String := #[
  "simp", "grind", "ext", "congr", "refl", "symm", "trans", "norm_cast", "push_cast", "gcongr", "mono", "bound",
  "fun_prop", "continuity", "measurability", "reducible", "irreducible", "inline", "elab_as_elim"]

/-- As `checkSyntax`, but for the attributes that a lemma may have. -/
def checkLemmaSyntax (settings : Settings) (command : Syntax) : CheckM Unit := do
  unless settings.syntaxCheck do return
  for part in command.topDown do
    unless part.isOfKind ``Term.attrInstance || part.isOfKind ``Command.eraseAttr do continue
    let first := (part[1].find? fun token => token.isAtom || token.isIdent).getD .missing
    let name := if first.isIdent then first.getId.toString else first.getAtomVal
    unless allowedAttributes.contains name do refuse .forbidden s!"the attribute `{name}` is not allowed"
  checkSyntax settings <| command.rewriteBottomUp fun part =>
    if part.isOfKind ``Term.attributes then mkNullNode part.getArgs else part

/-- A statement's own attributes pass, since on a proposition they can register no code. -/
def checkStatementSyntax (settings : Settings) (statement : Declaration) : CheckM Unit := do
  let modifiers := statement.modifiers.setArg 1 (mkNullNode statement.modifiers[1][0].getArgs)
  checkSyntax settings { statement with modifiers }.toCommand

end StpChecker
