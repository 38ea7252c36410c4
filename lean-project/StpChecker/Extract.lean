/-
The theorems of a library's source file, with their premises. The file's own module is imported, so its
proofs are parsed and never run: what they use is read from the compiled terms.
-/
import StpChecker.Declaration
import StpChecker.Premises

namespace StpChecker
open Lean Elab Parser

private def scopeKinds : Array SyntaxNodeKind := #[
  ``Command.namespace, ``Command.section, ``Command.end, ``Command.open, ``Command.variable, ``Command.universe,
  ``Command.include, ``Command.omit]

/-- All other syntax came with the import. -/
private def definesLocalSyntax (command : Syntax) : Bool :=
  !command.isOfKind ``Command.declaration && (command.find? (·.isOfKind ``Term.local)).isSome

private def between (input : InputContext) (start stop : Option String.Pos.Raw) : String :=
  String.Pos.Raw.extract input.inputString (start.getD 0) (stop.getD 0)

private def constantOf? (state : Command.State) (module : Name) (declaration : Declaration) : Option ConstantInfo :=
  let written := declaration.name[0].getId
  let name := if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous
    else state.scopes.head!.currNamespace ++ written
  state.env.find? (mkPrivateNameCore module name) <|> state.env.find? name

/-- Tactics such as `omega` put their proof in a constant named after the theorem. -/
private def withAuxiliaries (env : Environment) (info : ConstantInfo) : AddedConstants :=
  let isOwn (name : Name) := (privateToUserName info.name).isPrefixOf (privateToUserName name)
  .ofList <| (info :: ((usedConstants info).filter isOwn).toList.filterMap env.find?).map fun own => (own.name, own)

/-- `none` for a proof by equations or `where`, which no statement that ends in `:=` can take. -/
private def describe? (header : Header) (module : Name) (scope : String) (declaration : Declaration) :
    Option Extracted := do
  let { input, name, value, .. } := declaration
  guard (value.isOfKind ``Command.declValSimple)
  let info ← constantOf? header.state module declaration
  let cut := (if value[1].isOfKind ``Term.byTactic then value[1][0] else value[0]).getTailPos?
  let added := withAuxiliaries header.state.env info
  let isForeign (premise : String) := !added.contains premise.toName && !isPrivateName premise.toName
  return {
    id := (privateToUserName info.name).toString
    header := scope
    statement := "theorem " ++ between input name.getPos? cut
    proof := between input cut value.getTailPos?
    premises := (premises header info.type #[(header.state.scopes.head!, declaration.value)] added).filter isForeign }

def extract (header : Header) (module : Name) (source : String) : CheckM (Array Extracted) := do
  let input := mkInputContext source module.toString
  let mut position := (← parseHeader input).2.1
  let mut state := header.state
  -- The commands that are still in effect, each with the depth of its scope.
  let mut inEffect : Array (Nat × String) := #[]
  let mut theorems := #[]
  repeat
    let (command, next, messages) := parseCommand input (parserContext state) position {}
    position := next
    if isTerminalCommand command then break
    if messages.hasErrors then continue
    if scopeKinds.contains command.getKind || definesLocalSyntax command then
      state ← elaborate state input command none
      inEffect := inEffect.filter (·.1 ≤ state.scopes.length)
      unless command.isOfKind ``Command.section || command.isOfKind ``Command.end do
        inEffect := inEffect.push (state.scopes.length, between input command.getPos? command.getTailPos?)
    else
      let declaration? ← try some <$> Declaration.ofCommand state input command catch _ => pure none
      let scope := "\n".intercalate (inEffect.map (·.2)).toList
      theorems := theorems ++ (declaration?.bind (describe? { header with state } module scope)).toArray
  return theorems

end StpChecker
