/- A trusted file as Lean reads it: what each theorem in it means, and which of its proofs hold. -/
import StpChecker.Meaning
import StpChecker.Watchdog

namespace StpChecker
open Lean Elab Parser

private def isTheorem (node : Syntax) : Bool :=
  ["theorem", "lemma", "example"].any node[0].isToken

/-- A theorem in a macro's quotation declares nothing, so only these are looked into. -/
private def holdsTheorems (node : Syntax) : Bool :=
  [``Command.in, ``Command.mutual, ``Command.declaration, nullKind].contains node.getKind || isTheorem node[1]

private partial def replaceTheorems {m} [Monad m] (replace : Syntax → m Syntax) (node : Syntax) : m Syntax :=
  if isTheorem node then replace node
  else if holdsTheorems node then node.setArgs <$> node.getArgs.mapM (replaceTheorems replace)
  else pure node

/-- Commands such as `#eval` declare nothing, and may take long. -/
private partial def withoutQueries (command : Syntax) : Syntax :=
  if command.isOfKind ``guardMsgsCmd then withoutQueries command.getArgs.back!
  else if command.isOfKind ``Command.in then command.setArg 2 (withoutQueries command[2])
  else if command[0].getAtomVal.startsWith "#" then mkNullNode
  else command

/-- The theorem with `sorry` for a proof, and its line and name. One whose name is missing or taken gets another. -/
private def admit (state : Command.State) (input : InputContext) (node : Syntax) :
    StateM (Array (Nat × List Name)) Syntax := do
  let line := (input.fileMap.toPosition (node.getPos?.getD 0)).line
  let fullNames (name : Name) :=
    let full := if rootNamespace.isPrefixOf name then name.replacePrefix rootNamespace .anonymous
      else state.scopes.head!.currNamespace ++ name
    [full, mkPrivateName state.env full]
  let isExample := node[0].isToken "example"
  let written := if isExample then `_example else node[1][0].getId
  let name := if isExample || (fullNames written).any state.env.contains then written.appendIndexAfter line else written
  modify (·.push (line, fullNames name))
  let value := Unhygienic.run `(Command.declValSimple| := sorry)
  unless isExample do
    return node.setArgs #[node[0], node[1].setArg 0 (mkIdentFrom node[1] name), node[2], value]
  let id := mkNode ``Command.declId #[mkIdentFrom node name, mkNullNode]
  let signature := mkNode ``Command.declSig #[node[1][0], node[1][1][0]]
  return mkNode ``Command.theorem #[mkAtomFrom node "theorem", id, signature, value]

private structure Progress where
  state : Command.State
  meanings : Meanings := {}

/-- The meaning of a part of each theorem that the command declares. -/
private def Progress.declare (before : Progress) (watchdog : Watchdog) (input : InputContext) (command : Syntax)
    (names : Array (List Name)) (part : ConstantInfo → Expr) : IO (Except Refusal (Progress × Array Meaning)) :=
  ExceptT.run <| do (← watchdog.budget).spend fun token => do
    let scopes := before.state.scopes
    let lenient := scopes.modifyHead fun scope => { scope with opts := scope.opts.set `warningAsError false }
    let state ← elaborate { before.state with scopes := lenient } input command token
    failOnError state.messages
    let some theorems := names.mapM (·.findSome? state.env.find?) | refuse .failed "it declares no theorem"
    let (found, meanings) := (theorems.mapM (meaningOf <| part ·) : MeaningM _).run state.env |>.run before.meanings
    return ({ state := { state with scopes }, meanings }, found)

/--
Sends a reply for each command that states theorems, and a second if one of them is on a line of `proved`: only those
proofs are run. As in `lean`, an error ends only its own command.
-/
def readSourceFile (watchdog : Watchdog) (send : Reply → IO Unit) (imports : Header) (text : String)
    (proved : Array Nat) : IO Unit := do
  let input := mkInputContext text "file"
  let proved := Std.HashSet.ofArray proved
  let mut position := (← parseHeader input).2.1
  let mut progress : Progress := { state := imports.state }
  repeat
    let (parsed, next, _) := parseCommand input (parserContext progress.state) position {}
    position := next
    if isTerminalCommand parsed then break
    let command := withoutQueries parsed
    let (admitted, theorems) := (replaceTheorems (admit progress.state input) command).run #[]
    let (lines, names) := theorems.unzip
    if lines.isEmpty then
      if let .ok state ← elaborate progress.state input command none |>.run then
        progress := { progress with state }
      continue
    let before := progress
    match ← before.declare watchdog input admitted names (·.type) with
    | .error refusal => send { refusal.toReply with lines }
    | .ok (after, meanings) =>
      progress := after
      send { lines, meanings := meanings.map fun { key, restsOnSorry } => if restsOnSorry then none else key }
    unless lines.any proved.contains do continue
    match ← before.declare watchdog input command names (.const ·.name []) with
    | .error refusal => send refusal.toReply
    | .ok (after, meanings) =>
      progress := after
      send { verdict := if meanings.any (·.restsOnSorry) then "sorry" else "ok" }
  send {}

end StpChecker
