/- The commands that a snippet may have: those of a proof's lemmas, examples, and queries that only print. -/
import StpChecker.Lemmas

namespace StpChecker
open Lean Elab Parser

/-- Past any `open … in` and `set_option … in`. -/
private partial def innermost (command : Syntax) : Syntax :=
  if command.isOfKind ``Command.in then innermost command[2] else command

def isQuery (command : Syntax) : Bool :=
  #[``Command.check, ``Command.print, ``Command.printAxioms, ``Command.synth].contains (innermost command).getKind

def isExample (command : Syntax) : Bool :=
  (innermost command)[1].isOfKind ``Command.example

/-- An example leaves no constant to audit. Lean elaborates it as this definition, and then forgets that. -/
partial def exampleAsDefinition (command : Syntax) : Syntax :=
  if !isExample command then command
  else if command.isOfKind ``Command.in then command.modifyArg 2 exampleAsDefinition
  else command.modifyArg 1 fun body =>
    let name := mkNode ``Command.declId #[mkIdentFrom body[0] `_example (canonical := true), mkNullNode]
    -- A bare `rfl` would give a definition an attribute.
    let value := body[2].modifyArg 1 fun term =>
      if term.getId == `rfl then Unhygienic.run (withRef term `(($(⟨term⟩)))) else term
    mkNode ``Command.definition #[body[0], name, body[1], value, mkNullNode]

/-- What has to pass as a lemma. A command that only a snippet may have leaves its terms, in one that is allowed. -/
private partial def asLemma (command : Syntax) : Syntax :=
  if command.isOfKind ``Command.in then command.modifyArg 0 asLemma |>.modifyArg 2 asLemma
  else if isQuery command then mkNode ``Command.moduleDoc (command.getArgs.extract 1)
  else if command.isOfKind ``Command.set_option && command[1].getId matches `autoImplicit | `relaxedAutoImplicit then
    mkNode ``Command.moduleDoc #[]
  else exampleAsDefinition command

/-- The smallest part of refused syntax that is refused for the same reason. -/
private partial def refusedPart (settings : Settings) (reason : String) (stx : Syntax) : IO Syntax := do
  for part in stx.getArgs do
    if let .error refusal ← (checkLemmaSyntax settings part).run then
      if refusal.message == reason then return ← refusedPart settings reason part
  return stx

/-- Why the last of the commands may not run, and the part of it at fault. -/
def objectionToLast? (settings : Settings) (before : Command.State) (input : InputContext) (commands : Array Syntax) :
    IO (Option (String × Syntax)) := do
  let command := commands.back!
  let screened := asLemma command
  if let .error { message, .. } ← (checkKind before input screened).run then return some (message, command)
  if let .error { message, .. } ← (checkLemmaSyntax settings screened).run then
    return some (message, ← refusedPart settings message screened)
  if let .error { message, .. } ← (checkConfigurations settings commands).run then return some (message, command)
  return none

/-- For the untrusted end of a header, which notation before it can give another reading than it has alone. -/
def elaborateScreened (settings : Settings) : Screen := fun before input commands => do
  if let some (reason, _) ← objectionToLast? settings before input commands then refuse .forbidden reason
  elaborateUntrusted settings before input commands.back! (← IO.CancelToken.new)

private def hasKeyword (keywords : List String) (command : Syntax) : Bool :=
  (command.find? (keywords.contains ·.getAtomVal)).isSome

def mentionsSorry : Syntax → Bool := hasKeyword ["sorry", "admit", "stop"]

/-- What these print becomes a message only at the end of the whole command. -/
def mentionsTrace : Syntax → Bool := hasKeyword ["trace", "trace_state", "trace_target"]

end StpChecker
