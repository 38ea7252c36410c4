/- One proof, from its text to its verdict. -/
import StpChecker.Axioms
import StpChecker.Kernel
import StpChecker.Lemmas
import StpChecker.Premises
import StpChecker.Stepwise
import StpChecker.WarmUp

namespace StpChecker
open Lean Elab

/-- A proof with its lemmas, all read and checked for forbidden syntax before any is elaborated. -/
private structure Sample where
  lemmas : Lemmas
  declaration : Declaration
  /-- What follows the header in the exported file. -/
  file : Parser.InputContext

private def Sample.parse (settings : Settings) (statement : Statement) (proof : Proof) : CheckM Sample := do
  let lemmas ← Lemmas.parse settings statement.header proof.lemmas
  let text := statement.text ++ proof.proof
  let declaration ← Declaration.parse lemmas.after text
  unless declaration.statesSameAs statement.declaration do
    if lemmas.commands.isEmpty then refuse .forbidden "the proof's text changes the statement"
    -- Notation that a lemma opened may give the same type other syntax. Rule 4 decides.
    checkStatementSyntax settings declaration
  checkSyntax settings declaration.value
  checkConfigurations settings (statement.header.untrusted ++ (lemmas.commands.map (·.stx)).push declaration.toCommand)
  return { lemmas, declaration, file := Parser.mkInputContext ("\n\n".intercalate (proof.lemmas.push text).toList) "proof" }

/-- The ordinary path: the lemmas and the theorem as Lean would elaborate them in a file. -/
private def Sample.elaborate (settings : Settings) (header : Header) (sample : Sample) (token : IO.CancelToken) :
    CheckM AddedConstants := do
  let { lemmas, declaration, file } := sample
  let (state, position) ← lemmas.elaborate settings header file token
  unless lemmas.commands.isEmpty do
    let (command, _) ← parseCommandAt state file position
    checkReadsAlike declaration.toCommand (← Declaration.ofCommand state file command).toCommand
  return header.addedConstants (← elaborateCleanly settings state declaration.input declaration.toCommand token).env

/-- A namespace that the lemmas leave open is part of the theorem's name. -/
private def Sample.claim (sample : Sample) (statement : Statement) : Claim :=
  let { claim, header, .. } := statement
  let written := sample.declaration.name[0].getId
  let inner := sample.lemmas.after.scopes.head!.currNamespace
  if inner == header.state.scopes.head!.currNamespace || written.getRoot == `_root_ then claim else
  let name := inner ++ written
  { claim with name := if isPrivateName claim.name then mkPrivateName header.state.env name else name }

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
def Batch.stepwisePath (batch : Batch) (budget : Budget) (proof : Declaration) (log : IO.Ref (Array Message)) :
    CheckM (Option AddedConstants) := do
  let { settings, statement, tree, .. } := batch
  let some added ← elaborateStepwise settings statement tree budget proof log | return none
  try
    batch.checkKernel budget statement.opening.contexts.core.options added
    return added
  catch refusal =>
    -- The proof may have raised the kernel's limits for one of its steps.
    if refusal.kind matches .failed then return none else throw refusal

private def Batch.ordinaryPath (batch : Batch) (budget : Budget) (sample : Sample) : CheckM AddedConstants := do
  budget.spent.set {}
  let added ← budget.spend (sample.elaborate batch.settings batch.statement.header)
  batch.checkKernel budget none added
  return added

/-- Plain `lean` counts more heartbeats than we do, since it interprets tactics and keeps info trees. -/
def Budget.mayExceed (budget : Budget) (limits : List Nat) (spentElsewhere : Nat) : IO Bool := do
  let { heartbeats, spared, .. } ← budget.spent.get
  -- What compiled tactics spared is tallied closely. The rest is not, so it gets a wide margin.
  let atMost := 2 * (spentElsewhere + heartbeats) + spared + spared / 8
  return limits.any fun limit => limit != 0 && atMost > limit

/-- Plain `lean` also runs linters, whose warnings a header can make errors. -/
private def Batch.needsPlainLean (batch : Batch) (budget : Budget) (lemmas : Lemmas) (indexing : Nat) : IO Bool := do
  let { header, opening, .. } := batch.statement
  let limits := [opening.contexts.core.maxHeartbeats, Core.getMaxHeartbeats header.state.scopes.head!.opts]
    ++ lemmas.commands.toList.flatMap (heartbeatLimitsIn ·.stx)
  return header.refusesWarnings || (← budget.mayExceed limits (opening.heartbeats + indexing))

/-- Accepts the proof, or refuses it. -/
def Batch.check (batch : Batch) (budget : Budget) (proof : Proof) : CheckM Reply := do
  let { settings, statement, .. } := batch
  let sample ← budget.spend fun _ => Sample.parse settings statement proof
  let { lemmas, declaration, .. } := sample
  let proofs := lemmas.proofs.push (lemmas.after.scopes.head!, declaration.value)
  -- Lean counts no heartbeats for parsing.
  budget.spent.modify ({ · with heartbeats := 0 })
  let indexing ← warmUp budget.watchdog statement.header.library ((lemmas.commands.map (·.stx)).push declaration.value)
  let added? ←
    if settings.stepwise && lemmas.commands.isEmpty then batch.stepwisePath budget declaration (← IO.mkRef #[])
    else pure none
  let added ← added?.getDM (batch.ordinaryPath budget sample)
  let statement := { statement with claim := sample.claim statement }
  checkType statement.claim added
  -- Not charged to the proof: the first walk through a large library takes seconds, and is then remembered.
  checkAxioms settings statement.header added
  let helperKeys ← (← budget.watchdog.budget).spend fun _ => statement.helperKeys added
  return {
    helperKeys
    premises := premises statement.header statement.claim.type proofs added
    needsPlainLean := ← batch.needsPlainLean budget lemmas indexing }

end StpChecker
