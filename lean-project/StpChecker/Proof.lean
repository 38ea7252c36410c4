/- One proof, from its text to its verdict. -/
import StpChecker.Axioms
import StpChecker.Kernel
import StpChecker.Premises
import StpChecker.Stepwise
import StpChecker.WarmUp

namespace StpChecker
open Lean Elab

private def parseLemma (settings : Settings) (header : Header) (text : String) : CheckM Declaration := do
  let declaration ← Declaration.parse header.state text
  unless declaration.prefixes.isEmpty && declaration.name[0].getId != `_example do
    refuse .forbidden "a lemma must be one plain `theorem` or `lemma`"
  checkSyntax settings declaration.toCommand
  return declaration

private def parseProof (settings : Settings) (statement : Statement) (text : String) : CheckM Declaration := do
  let declaration ← Declaration.parse statement.header.state (statement.text ++ text)
  unless declaration.statesSameAs statement.declaration do
    refuse .forbidden "the proof's text changes the statement"
  checkSyntax settings declaration.value
  return declaration

private def elaborateWhole (settings : Settings) (state : Command.State) (declaration : Declaration)
    (token : IO.CancelToken) : CheckM Command.State := do
  let state ← elaborate state declaration.input declaration.toCommand token
  if state.messages.hasErrors && !settings.messages then
    refuse .failed ""
  failOnError state.messages
  return state

/-- A compiled definition could be handed to a tactic in a later proof, which would then run it. -/
private def checkLemmaCode (settings : Settings) (header : Header) (declaration : Declaration)
    (env : Environment) : CheckM Unit := do
  let defines := (declaration.value.find? (·.isOfKind ``Parser.Term.letRecDecl)).isSome
  let isCode (name : Name) := (IR.findEnvDecl env name).isSome && !Meta.isMatcherCore env name
  if settings.syntaxCheck && defines && (header.addedConstants env).keys.any isCode then
    refuse .forbidden "a lemma cannot define a program"

private def inLemma {α : Type} (index : Nat) (action : CheckM α) : CheckM α :=
  action.adapt fun refusal => { refusal with message := s!"lemma {index + 1}: {refusal.message}" }

/-- The ordinary path: the lemmas and the theorem as Lean would elaborate them in a file. -/
private def elaborateAll (settings : Settings) (header : Header) (lemmas : Array Declaration)
    (proof : Declaration) (token : IO.CancelToken) : CheckM AddedConstants := do
  let mut state := header.state
  for (declaration, index) in lemmas.zipIdx do
    state ← inLemma index do
      let state ← elaborateWhole settings state declaration token
      checkLemmaCode settings header declaration state.env
      return state
  return header.addedConstants (← elaborateWhole settings state proof token).env

/-- What the proofs of one statement share. -/
structure Batch where
  settings : Settings
  statement : Statement
  tree : IO.Ref StepTree
  certified : IO.Ref Certified

def Batch.new (settings : Settings) (statement : Statement) : IO Batch :=
  return { settings, statement, tree := ← IO.mkRef {}, certified := ← IO.mkRef {} }

private def Batch.checkKernel (batch : Batch) (budget : Budget) (limits? : Option Options)
    (added : AddedConstants) : CheckM Unit :=
  KernelCheck.run { header := batch.statement.header, certified := batch.certified, limits?, budget } added

/-- `none` leaves the proof to the ordinary path. -/
private def Batch.stepwisePath (batch : Batch) (budget : Budget) (proof : Declaration) :
    CheckM (Option AddedConstants) := do
  let { settings, statement, tree, .. } := batch
  let some added ← elaborateStepwise settings statement tree budget proof | return none
  try
    batch.checkKernel budget statement.opening.contexts.core.options added
    return added
  catch refusal =>
    -- The proof may have raised the kernel's limits for one of its steps.
    if refusal.kind matches .failed then return none else throw refusal

private def Batch.ordinaryPath (batch : Batch) (budget : Budget) (lemmas : Array Declaration)
    (proof : Declaration) : CheckM AddedConstants := do
  budget.spent.set {}
  let added ← budget.spend (elaborateAll batch.settings batch.statement.header lemmas proof)
  batch.checkKernel budget none added
  return added

/--
Plain `lean` counts more heartbeats than we do, since it interprets tactics and keeps info trees,
and it runs linters, whose warnings a header can make errors.
-/
private def Batch.needsPlainLean (batch : Batch) (budget : Budget) (indexing : Nat) : IO Bool := do
  let { header, opening, .. } := batch.statement
  let limits := [opening.contexts.core.maxHeartbeats, Core.getMaxHeartbeats header.state.scopes.head!.opts]
  let { heartbeats, spared, .. } ← budget.spent.get
  -- What compiled tactics spared is tallied closely. The rest is not, so it gets a wide margin.
  let atMost := 2 * (opening.heartbeats + indexing + heartbeats) + spared + spared / 8
  return header.refusesWarnings || limits.any fun limit => limit != 0 && atMost > limit

/-- Accepts the proof, or refuses it. -/
def Batch.check (batch : Batch) (budget : Budget) (proof : Proof) : CheckM Reply := do
  let { settings, statement, .. } := batch
  let (lemmas, declaration) ← budget.spend fun _ => do
    let lemmas ← proof.lemmas.mapIdxM fun index text => inLemma index (parseLemma settings statement.header text)
    return (lemmas, ← parseProof settings statement proof.proof)
  -- Lean counts no heartbeats for parsing.
  budget.spent.modify ({ · with heartbeats := 0 })
  let indexing ← warmUp budget.watchdog statement.header.library (lemmas.push declaration)
  let added? ← if settings.stepwise && lemmas.isEmpty then batch.stepwisePath budget declaration else pure none
  let added ← added?.getDM (batch.ordinaryPath budget lemmas declaration)
  checkType statement.claim added
  -- Not charged to the proof: the first walk through a large library takes seconds, and is then remembered.
  checkAxioms settings statement.header added
  let helperKeys ← (← budget.watchdog.budget).spend fun _ => statement.helperKeys added
  return {
    helperKeys
    premises := premises statement.header statement.claim.type (lemmas.push declaration) added
    needsPlainLean := ← batch.needsPlainLean budget indexing }

end StpChecker
