/-
A proof's own definitions are compiled, as in a file, so no tactic may get to run one. A tactic runs its
configuration, and constants of Lean's own types: a rule's tactic, the syntax of a default argument, a parser.
-/
import StpChecker.AddedConstants

namespace StpChecker
open Lean Elab Parser

private def definingKinds : Array Name :=
  #[``Command.definition, ``Command.abbrev, ``Command.instance, ``Term.letRecDecl]

def defines (command : Syntax) : Bool :=
  (command.find? (definingKinds.contains ·.getKind)).isSome

/-- The parts of the names by which later text can reach what the command defines. -/
private def definedWords (command : Syntax) : List Name := Id.run do
  let mut names := []
  for part in command.topDown do
    if part.isOfKind ``Command.openRenamingItem then
      names := part[2].getId :: names
    else if definingKinds.contains part.getKind then
      let declared := if part.isOfKind ``Term.letRecDecl then part[2] else part
      names := (declared.find? (·.isIdent)).toList.map (·.getId) ++ names
  return names.flatMap (·.components)

/-- An instance needs no name to get into a configuration: it can give a numeral its meaning. -/
def checkConfigurations (settings : Settings) (commands : Array Syntax) : CheckM Unit := do
  unless settings.syntaxCheck && commands.any defines do return
  let words := commands.toList.flatMap definedWords
  let hasInstance := commands.any (·.find? (·.isOfKind ``Command.instance) |>.isSome)
  let isOwn (part : Syntax) := part.isIdent && part.getId.components.any words.contains
  let isRefused (part : Syntax) := (part.isOfKind ``Tactic.valConfigItem || part.isOfKind ``Term.valConfigItem) &&
    (hasInstance || (part[3].find? isOwn).isSome)
  if commands.any (·.find? isRefused |>.isSome) then
    refuse .forbidden "a tactic configuration cannot rest on definitions or instances that came with the proof"

private def isForPrograms (env : Environment) (name : Name) : Bool :=
  name matches ``Syntax | ``TSyntax | ``ParserDescr || (env.getModuleIdxFor? name).any fun index =>
    let module := env.header.modules[index.toNat]!.module
    module.getRoot == `Lean || (`Init.System).isPrefixOf module

/-- A new definition must not have to do with input, output, syntax or Lean's own workings, under any type's name. -/
private def programObjection? (before after : Environment) : Option String := Id.run do
  let mut stack := after.toKernelEnv.constants.foldStage2 (s := []) fun used name info =>
    if info.isTheorem || info.isAxiom || before.contains name then used else (usedConstants info).toListAppend used
  let mut seen : NameSet := {}
  repeat
    let name :: rest := stack | break
    stack := rest
    if seen.contains name then continue
    seen := seen.insert name
    if isForPrograms after name then return s!"a definition cannot be a program, and so cannot use `{name}`"
    if let some (.defnInfo info) := after.find? name then
      let result := info.type.getForallBody
      if result.isSort && !result.isProp then stack := info.value.getUsedConstants.toListAppend stack
  return none

initialize beforeCommand : IO.Ref (Option Environment) ← IO.mkRef none

/-- Wraps a termination hint's term or tactic, which runs once its command has compiled its other definitions. -/
private def hintKind : SyntaxNodeKind := `StpChecker.hint

private def throwOnProgram : CoreM Unit := do
  let after ← getEnv
  if let some objection := (← beforeCommand.get).bind (programObjection? · after) then throwError objection

private def hintTerm : Elab.Term.TermElab := fun stx type? => do throwOnProgram; Elab.Term.elabTerm stx[0] type?
private def hintTactic : Elab.Tactic.Tactic := fun stx => do throwOnProgram; Elab.Tactic.evalTactic stx[0]

initialize
  Elab.Term.termElabAttribute.addBuiltin hintKind ``hintTerm hintTerm
  Elab.Tactic.tacticElabAttribute.addBuiltin hintKind ``hintTactic hintTactic

private def wrapHint (stx : Syntax) : Syntax :=
  let wrapLast (parent : Syntax) := parent.modifyArg (parent.getNumArgs - 1) (mkNode hintKind #[·])
  match stx.getKind with
  | ``Termination.terminationBy | ``Termination.decreasingBy => wrapLast stx
  | ``Termination.partialFixpoint | ``Termination.coinductiveFixpoint | ``Termination.inductiveFixpoint =>
    stx.modifyArg 1 wrapLast
  | _ => stx

/-- As `elaborate`, but refuses a definition that is a program before any text that could run it. -/
def elaborateUntrusted (settings : Settings) (before : Command.State) (input : InputContext) (command : Syntax)
    (token : IO.CancelToken) : CheckM Command.State := do
  unless settings.syntaxCheck && defines command do return ← elaborate before input command token
  beforeCommand.set before.env
  let after ← elaborate before input (command.rewriteBottomUp wrapHint) token
  if let some objection := programObjection? before.env after.env then refuse .forbidden objection
  return after

end StpChecker
