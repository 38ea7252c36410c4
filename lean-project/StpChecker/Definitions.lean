/-
A proof's own definitions are compiled, as in a file, so no tactic may get to run one. A tactic runs its
configuration, and constants of Lean's own types: a rule's tactic, the syntax of a default argument, a parser.
-/
import StpChecker.AddedConstants

namespace StpChecker
open Lean Parser

private def definingKinds : Array Name :=
  #[``Command.definition, ``Command.abbrev, ``Command.instance, ``Term.letRecDecl]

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
def checkConfigurations (settings : Settings) (lemmas : Array Syntax) (last : Syntax) : CheckM Unit := do
  unless settings.syntaxCheck && !lemmas.isEmpty do return
  let words := lemmas.toList.flatMap definedWords
  let hasInstance := lemmas.any (·.find? (·.isOfKind ``Command.instance) |>.isSome)
  let isOwn (part : Syntax) := part.isIdent && part.getId.components.any words.contains
  let isRefused (part : Syntax) := (part.isOfKind ``Tactic.valConfigItem || part.isOfKind ``Term.valConfigItem) &&
    (hasInstance || (part[3].find? isOwn).isSome)
  if (lemmas.push last).any (·.find? isRefused |>.isSome) then
    refuse .forbidden "a tactic configuration cannot rest on the proof's own definitions or instances"

private def isForPrograms (env : Environment) (name : Name) : Bool :=
  name matches ``Syntax | ``TSyntax | ``ParserDescr || (env.getModuleIdxFor? name).any fun index =>
    let module := env.header.modules[index.toNat]!.module
    module.getRoot == `Lean || (`Init.System).isPrefixOf module

/-- Refuses a definition that has to do with input, output, syntax or Lean's own workings, under any type's name. -/
def checkDefinitions (settings : Settings) (header : Header) (command : Syntax) (before after : Environment) :
    CheckM Unit := do
  unless settings.syntaxCheck && (command.find? (definingKinds.contains ·.getKind)).isSome do return
  let mut stack := (header.addedConstants after).values.flatMap fun info =>
    if info.isTheorem || before.contains info.name then [] else (usedConstants info).toList
  let mut seen : NameSet := {}
  repeat
    let name :: rest := stack | break
    stack := rest
    if seen.contains name then continue
    seen := seen.insert name
    if isForPrograms after name then
      refuse .forbidden s!"a definition cannot be a program, and so cannot use `{name}`"
    if let some (.defnInfo info) := after.find? name then
      let result := info.type.getForallBody
      if result.isSort && !result.isProp then stack := info.value.getUsedConstants.toListAppend stack

end StpChecker
