/- The untrusted commands before a theorem. All are read, and refused if need be, before any declaration is elaborated. -/
import StpChecker.Definitions
import StpChecker.ForbiddenSyntax

namespace StpChecker
open Lean Elab Parser

structure LemmaCommand where
  /-- Which entry of `lemmas` it is in. -/
  index : Nat
  input : InputContext
  stx : Syntax
  scope : Command.Scope

structure Lemmas where
  commands : Array LemmaCommand := #[]
  /-- Their scopes and notation, without their declarations. It is enough to parse with. -/
  after : Command.State

private def inLemma {α : Type} (index : Nat) (action : CheckM α) : CheckM α :=
  action.adapt fun refusal => { refusal with message := s!"lemma {index + 1}: {refusal.message}" }

private def scopeKinds : Array Name := #[``Command.open, ``Command.namespace, ``Command.section, ``Command.end]

/-- If one of these changes the statement, rule 4 refuses the proof. -/
private def contextKinds : Array Name := #[
  ``Command.set_option, ``Command.universe, ``Command.variable, ``Command.include, ``Command.omit,
  ``Command.attribute, ``Command.moduleDoc]

private def declarationKinds : Array Name :=
  #[``Command.theorem, ``Command.definition, ``Command.abbrev, ``Command.instance]

private def refuseCommand (command : Syntax) : CheckM Unit := do
  let bare := command.rewriteBottomUp fun part => if part.isOfKind ``Command.docComment then .missing else part
  let keyword := (bare.find? (·.isAtom)).elim (toString command.getKind) (·.getAtomVal)
  refuse .forbidden s!"`{keyword}` is not allowed"

/-- An attribute that is not `local` outlasts its `in`. Lean makes that an error, but in a linter, and we run none. -/
private def setsLastingAttribute (command : Syntax) : Bool :=
  command.isOfKind ``Command.attribute && command[2].getArgs.any fun part =>
    part.isOfKind ``Term.attrInstance && (part[0].find? (·.isOfKind ``Term.local)).isNone

partial def checkKind (state : Command.State) (input : InputContext) (written : Syntax) : CheckM Unit := do
  let command ← expandLemma state input written
  let kind := command.getKind
  if kind == ``Command.in then
    let first := command[0]
    unless first.isOfKind ``Command.open || contextKinds.contains first.getKind do refuseCommand first
    if setsLastingAttribute first then refuse .forbidden "`attribute … in` without `local` is not allowed"
    checkKind state input command[2]
    if scopeKinds.contains command[2].getKind then refuseCommand command[2]
  else if kind == ``Command.mutual then
    for inner in command[1].getArgs do
      if scopeKinds.contains inner.getKind then refuseCommand inner
      checkKind state input inner
  else if kind == ``Command.declaration then
    let (modifiers, body) := (command[0], command[1])
    unless declarationKinds.contains body.getKind do refuseCommand body
    if let some modifier := modifiers.find? (#[``Command.partial, ``Command.meta].contains ·.getKind) then
      refuseCommand modifier
    if body.isOfKind ``Command.definition && !body[4].isNone then refuseCommand body[4]
  else if kind == ``Command.section && !command[0][3].isNone then
    refuseCommand command[0][3]
  else unless scopeKinds.contains kind || contextKinds.contains kind do
    refuseCommand command

/-- What the command means to the parser. A scope that is wrong fails later, when it is elaborated. -/
private def parserStateAfter (state : Command.State) (input : InputContext) (command : Syntax) :
    CheckM Command.State := do
  if scopeKinds.contains command.getKind then return ← elaborate state input command none
  let mut env := state.env
  for part in command.topDown do
    unless part.isOfKind ``Command.declId do continue
    -- A later `open` may name it beside a namespace that has notation.
    let mut name := (state.scopes.head!.currNamespace ++ part[0].getId).getPrefix
    while !name.isAnonymous do
      env := env.registerNamespace name
      name := name.getPrefix
  return { state with env }

private def Lemmas.add (settings : Settings) (header : Header) (lemmas : Lemmas) (index : Nat) (text : String) :
    CheckM Lemmas := do
  let input := mkInputContext text "proof"
  let mut { commands, after } := lemmas
  let blank := whitespace.run input (parserContext after) (getTokenTable after.env) (mkParserState text)
  let mut position := if blank.hasError then 0 else blank.pos
  while !input.atEnd position do
    let (stx, next) ← parseCommandAt after input position
    (checkKind after input stx).adapt fun refusal => { refusal with message := s!"{refusal.message} among the lemmas" }
    checkLemmaSyntax settings stx
    commands := commands.push { index, input, stx, scope := after.scopes.head! }
    after ← parserStateAfter after input stx
    if after.scopes.length < header.state.scopes.length then
      refuse .forbidden "`end` cannot close a scope of the header"
    position := next
  return { commands, after }

def Lemmas.parse (settings : Settings) (header : Header) (texts : Array String) : CheckM Lemmas :=
  texts.zipIdx.foldlM (init := { after := header.state }) fun lemmas (text, index) =>
    inLemma index (lemmas.add settings header index text)

/-- Their proofs and values, each with the scope that its names are read in. -/
def Lemmas.proofs (lemmas : Lemmas) : Array (Command.Scope × Syntax) :=
  let kinds := #[``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst]
  lemmas.commands.filterMap fun { scope, stx, .. } => (stx.find? (kinds.contains ·.getKind)).map (scope, ·)

/-- Each `maxHeartbeats` that it sets, in Lean's own units. -/
def heartbeatLimitsIn (command : Syntax) : List Nat := Id.run do
  let mut limits := []
  for part in command.topDown do
    if part.isOfKind ``Command.set_option && part[1].getId == `maxHeartbeats then
      limits := part[3].toNat * 1000 :: limits
  return limits

def elaborateCleanly (settings : Settings) (state : Command.State) (input : InputContext) (command : Syntax)
    (token : IO.CancelToken) : CheckM Command.State := do
  let state ← elaborateUntrusted settings state input command token
  if state.messages.hasErrors && !settings.messages then
    refuse .failed ""
  failOnError state.messages
  return state

/-- Each command was read alone. In the file, one could run on into the next. -/
def checkReadsAlike (alone inFile : Syntax) : CheckM Unit :=
  unless alone.structEq inFile do refuse .failed "Lean reads this otherwise beside the other commands"

/-- `file` is the lemmas and the theorem, joined. Returns the state that the theorem meets, and where it begins. -/
def Lemmas.elaborate (settings : Settings) (header : Header) (lemmas : Lemmas) (file : InputContext)
    (token : IO.CancelToken) : CheckM (Command.State × String.Pos.Raw) :=
  lemmas.commands.foldlM (init := (header.state, 0)) fun (before, position) { index, input, stx, .. } =>
    inLemma index do
      let (inFile, next) ← parseCommandAt before file position
      checkReadsAlike stx inFile
      return (← elaborateCleanly settings before input stx token, next)

end StpChecker
