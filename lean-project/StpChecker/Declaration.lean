/- Untrusted text as exactly one theorem (the syntactic half of rules 2 and 3). -/
import StpChecker.Header

namespace StpChecker
open Lean Elab Parser

/-- A theorem taken apart. -/
structure Declaration where
  input : InputContext
  /-- The `open …` and `set_option …` commands joined to it by `in`, outermost first. -/
  prefixes : Array Syntax
  /-- A macro takes one level of `maxRecDepth`. -/
  isExpanded : Bool
  modifiers : Syntax
  name : Syntax
  signature : Syntax
  /-- From `:=` on. -/
  value : Syntax

private def parseAt (state : Command.State) (input : InputContext) (position : String.Pos.Raw) : ParserState :=
  (andthenFn whitespace topLevelCommandParserFn).run input (parserContext state) (getTokenTable state.env)
    { cache := initCacheForInput input.inputString, pos := position }

/-- The command at `position`, and where the next begins. -/
def parseCommandAt (state : Command.State) (input : InputContext) (position : String.Pos.Raw) :
    CheckM (Syntax × String.Pos.Raw) := do
  let parsed := parseAt state input position
  if let some (position, _, error) := parsed.allErrors[0]? then
    let found := if error.unexpectedTk.isMissing then "" else s!"unexpected `{error.unexpectedTk.prettyPrint}`; "
    refuse .failed (atLine (input.fileMap.toPosition position).line (shorten s!"{found}{error}"))
  return (parsed.stxStack.back, parsed.pos)

private def parseOneCommand (state : Command.State) (input : InputContext) : CheckM Syntax := do
  let (command, next) ← parseCommandAt state input 0
  unless input.atEnd next do
    let line := (input.fileMap.toPosition next).line
    if (parseAt state input next).hasError then
      refuse .failed (atLine line "unexpected text after the end of the theorem")
    refuse .forbidden (atLine line "only one command is allowed")
  return command

/-- Mathlib's `lemma` is a macro for `theorem`. -/
def expandLemma (state : Command.State) (input : InputContext) (command : Syntax) : IO Syntax := do
  unless #[command[0], command[1], command[1][0]].any (·.isToken "lemma") do
    return command
  let expand : Command.CommandElabM (Option Syntax) := liftMacroM (Macro.expandMacro? command)
  let context := { fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := none }
  let expanded ← expand.run context |>.run' state |>.toBaseIO
  return expanded.toOption.join.getD command

def Declaration.ofCommand (state : Command.State) (input : InputContext) (command : Syntax) :
    CheckM Declaration := do
  let mut command := command
  let mut prefixes := #[]
  while command.isOfKind ``Command.in do
    unless command[0].isOfKind ``Command.open || command[0].isOfKind ``Command.set_option do
      refuse .forbidden "only `open … in` and `set_option … in` may precede a theorem"
    prefixes := prefixes.push command[0]
    command := command[2]
  let written := command.getKind
  command ← expandLemma state input command
  let isExpanded := command.getKind != written
  let (modifiers, body) := (command[0], command[1])
  if command.isOfKind ``Command.declaration then
    if body.isOfKind ``Command.theorem then
      return { input, prefixes, isExpanded, modifiers, name := body[1], signature := body[2], value := body[3] }
    if body.isOfKind ``Command.example && !body[1][1].isNone then
      -- An example leaves no constant to audit, so it becomes a theorem.
      let name := mkNode ``Command.declId #[mkIdentFrom body[0] `_example, mkNullNode]
      let signature := mkNode ``Command.declSig #[body[1][0], body[1][1][0]]
      return { input, prefixes, isExpanded, modifiers, name, signature, value := body[2] }
  refuse .forbidden "expected one `theorem`, `lemma` or `example` of a proposition"

def Declaration.parse (state : Command.State) (text : String) : CheckM Declaration := do
  let input := mkInputContext text "proof"
  Declaration.ofCommand state input (← parseOneCommand state input)

def Declaration.toCommand (declaration : Declaration) : Syntax :=
  let { prefixes, modifiers, name, signature, value, .. } := declaration
  let body := mkNode ``Command.theorem #[mkAtomFrom name "theorem", name, signature, value]
  let command : Syntax := mkNode ``Command.declaration #[modifiers, body]
  prefixes.foldr (init := if declaration.isExpanded then mkNullNode #[command] else command) fun first rest =>
    mkNode ``Command.in #[first, mkAtom "in", rest]

def Declaration.statesSameAs (left right : Declaration) : Bool :=
  { left with value := .missing }.toCommand.structEq { right with value := .missing }.toCommand

/-- The term after `:=`, unless `where` or a termination hint follows it. -/
def Declaration.term? (declaration : Declaration) : Option Syntax := do
  let value := declaration.value
  guard (value.isOfKind ``Command.declValSimple && value[2].getPos?.isNone && value[3].isNone)
  return value[1]

/-- The top-level tactics of a plain `by` block. -/
def Declaration.steps? (declaration : Declaration) : Option (Array Syntax) := do
  let term ← declaration.term?
  guard (term.isOfKind ``Term.byTactic && term[1][0].isOfKind ``Tactic.tacticSeq1Indented)
  return term[1][0][0].getSepArgs

end StpChecker
