/-
A whole untrusted file. Each command is screened before it runs, and what it added is audited before the next one can
use it. The snippets of a request share the commands that they start with, and the steps of their last theorem.
-/
import StpChecker.Findings
import StpChecker.Proof
import StpChecker.SnippetCommand

namespace StpChecker
open Lean Elab Parser

/-- Where a snippet stands after some commands. -/
structure Checkpoint where
  /-- Equal only after the same text, so that every position up to here is the same too. -/
  index : Nat
  state : Command.State
  commands : Array Syntax := #[]
  findings : Findings := {}
  /-- It took the stepwise path, so `state` lacks the last theorem. -/
  isFinal : Bool := false

/-- Each entry is found by a checkpoint and the text after it, and has the time that it took. -/
structure SharedWork where
  /-- 0 and 1 stand for the start of a snippet, without and with `allErrors`. -/
  lastIndex : Nat := 1
  checkpoints : Std.HashMap (Nat × String) (Checkpoint × Nat) := {}
  /-- `none` for a statement that the stepwise path cannot take. -/
  batches : Std.HashMap (Nat × String) (Option Batch × Nat) := {}

private structure Reading where
  settings : Settings
  header : Header
  shared : IO.Ref SharedWork
  budget : Budget
  input : InputContext
  allErrors : Bool

private def Reading.nanos (reading : Reading) : IO Nat :=
  return (← reading.budget.spent.get).nanos

/-- Time counts for the whole snippet, and heartbeats for each command. -/
private def Reading.resumeAt (reading : Reading) (nanos : Nat) : IO Unit :=
  reading.budget.spent.set { nanos }

private def Reading.parse (reading : Reading) (state : Command.State) (position : ModuleParserState) :
    CheckM (Syntax × ModuleParserState × MessageLog) :=
  reading.budget.spend fun _ => do return parseCommand reading.input (parserContext state) position {}

private def Reading.noteHeartbeats (reading : Reading) (before : Checkpoint) (command : Syntax) (spentElsewhere : Nat)
    (findings : Findings) : IO Findings := do
  let limits := Core.getMaxHeartbeats before.state.scopes.head!.opts :: heartbeatLimitsIn command
  return { findings with needsPlainLean := findings.needsPlainLean || (← reading.budget.mayExceed limits spentElsewhere) }

/-- The command as Lean would elaborate it in a file, and then rules 5 and 6. -/
private def Reading.ordinaryPath (reading : Reading) (before : Checkpoint) (command : Syntax) (indexing : Nat) :
    CheckM Checkpoint := do
  let { settings, budget, input, .. } := reading
  let header := { reading.header with state := before.state }
  let after ← budget.spend <| elaborateUntrusted settings
    { before.state with infoState := { enabled := mentionsSorry command } } input (exampleAsDefinition command)
  let mut findings ← budget.spend fun _ => do
    let findings ← before.findings.addMessages after.messages.reportedPlusUnreported.toList
    findings.addSorries input.fileMap after.infoState.trees.toList
  unless findings.hasErrors do
    let added := header.addedConstants after.env
    KernelCheck.run { header, certified := ← IO.mkRef {}, limits? := none, budget } added
    findings ← reading.noteHeartbeats before command indexing findings
    if let .error refusal ← ExceptT.lift (checkAxioms settings header added).run then
      unless refusal.kind matches .sorry do throw refusal
      -- `sorryAx` and a failed `apply?` leave no `sorry` in the text.
      if findings.sorries.isEmpty then findings := findings.addSorry input.fileMap command ""
  let state := if isExample command || isQuery command then before.state else { after with infoState := { enabled := false } }
  return { before with state, findings }

/-- The `end`s and queries that finish the snippet, or `none` if more may follow. -/
private def Reading.closingCommands? (reading : Reading) (state : Command.State) (start : ModuleParserState) :
    CheckM (Option (Array Syntax)) := do
  let mut (commands, position) := (#[], start)
  repeat
    let (command, next, errors) ← reading.parse state position
    -- Past an `end`, the error may be of notation that has ended too.
    if errors.hasErrors then return Option.guard (·.isEmpty) commands
    if command.isOfKind ``Command.eoi then break
    unless command.isOfKind ``Command.end || isQuery command do return none
    (commands, position) := (commands.push command, next)
  return commands

private def Reading.batchFor? (reading : Reading) (before : Checkpoint) (start : String.Pos.Raw)
    (declaration : Declaration) : CheckM (Option Batch) := do
  let text := reading.input.extract start (declaration.value[1][0].getTailPos?.getD start)
  let began ← reading.nanos
  if let some (batch?, nanos) := (← reading.shared.get).batches[(before.index, text)]? then
    reading.resumeAt (began + nanos)
    return batch?.filter (declaration.statesSameAs ·.statement.declaration)
  let statement? ← reading.budget.spend fun token => do
    let header := { reading.header with state := before.state }
    return (← ExceptT.lift (Statement.ofDeclaration header text declaration token).run).toOption
  let batch? ← statement?.mapM (Batch.new { reading.settings with messages := false } ·)
  let nanos := (← reading.nanos) - began
  reading.shared.modify fun shared => { shared with batches := shared.batches.insert (before.index, text) (batch?, nanos) }
  return batch?

/-- For the last theorem only, since it leaves no state to go on from. `none` leaves it to the ordinary path. -/
private def Reading.stepwisePath (reading : Reading) (before : Checkpoint) (command : Syntax) (indexing : Nat)
    (start : String.Pos.Raw) (next : ModuleParserState) : CheckM (Option Findings) := do
  let { settings, budget, input, .. } := reading
  -- An example sees every variable, and a theorem only those of its statement.
  let seesMore := isExample command && !before.state.scopes.head!.varDecls.isEmpty
  if !settings.stepwise || reading.allErrors || seesMore then return none
  if mentionsSorry command || mentionsTrace command || defines command then return none
  let .ok declaration ← ExceptT.lift (Declaration.ofCommand before.state input command).run | return none
  if declaration.steps?.isNone then return none
  let some closing ← reading.closingCommands? before.state next | return none
  let some batch ← reading.batchFor? before start declaration | return none
  let { header, opening, .. } := batch.statement
  let log ← IO.mkRef opening.snapshot.core.messages.reportedPlusUnreported.toArray
  let report : CheckM Findings := budget.spend fun _ => do before.findings.addMessages (← log.get).toList
  reading.resumeAt (← reading.nanos)
  match ← ExceptT.lift (batch.stepwisePath budget declaration log).run with
  | .error refusal =>
    unless refusal.kind matches .failed do throw refusal
    return Option.guard (·.hasErrors) (← report)
  | .ok none => return none
  | .ok (some added) =>
    if closing.any isQuery || !(← ExceptT.lift (checkAxioms settings header added).run).isOk then return none
    reading.noteHeartbeats before command (opening.heartbeats + indexing) (← report)

private def Reading.run (reading : Reading) (before : Checkpoint) (command : Syntax) (start : String.Pos.Raw)
    (next : ModuleParserState) : CheckM Checkpoint := do
  let indexing ← warmUp reading.budget.watchdog reading.header.library #[command]
  let began ← reading.nanos
  if let some findings ← reading.stepwisePath before command indexing start next then
    return { before with findings, isFinal := true }
  reading.resumeAt began
  reading.ordinaryPath before command indexing

/-- Takes what an earlier snippet made of the same text, and is charged its time. -/
private def Reading.share (reading : Reading) (index : Nat) (text : String) (fits : Checkpoint → Bool)
    (work : CheckM Checkpoint) : CheckM Checkpoint := do
  let began ← reading.nanos
  if let some (known, nanos) := (← reading.shared.get).checkpoints[(index, text)]?.filter (fits ·.1) then
    reading.resumeAt (began + nanos)
    return known
  let after := { ← work with index := (← reading.shared.get).lastIndex + 1 }
  let nanos := (← reading.nanos) - began
  reading.shared.modify fun shared => { shared with
    lastIndex := after.index
    checkpoints := if after.isFinal then shared.checkpoints else shared.checkpoints.insert (index, text) (after, nanos) }
  return after

private def Reading.readFrom (reading : Reading) (first : Checkpoint) (start : ModuleParserState) : CheckM Findings := do
  let { input, .. } := reading
  let mut (before, position) := (first, start)
  while reading.allErrors || !before.findings.hasErrors do
    let (command, next, errors) ← reading.parse before.state position
    if let some error := firstError? errors then return ← before.findings.addMessages [error]
    if command.isOfKind ``Command.eoi then break
    let commands := before.commands.push command
    let objection? ← reading.budget.spend fun _ => do objectionToLast? reading.settings before.state input commands
    if let some (reason, part) := objection? then return before.findings.addError input.fileMap part reason
    let run := reading.run { before with commands } command position.pos next
    let fits (known : Checkpoint) := known.commands.back!.structEq command
    match ← ExceptT.lift (reading.share before.index (input.extract position.pos next.pos) fits run).run with
    | .ok after => (before, position) := (after, next)
    | .error refusal =>
      if refusal.kind matches .timeout | .memory then throw refusal
      return before.findings.addError input.fileMap command refusal.message
  return before.findings

def checkSnippet (settings : Settings) (header : Header) (shared : IO.Ref SharedWork) (budget : Budget)
    (snippet : Snippet) : CheckM Reply := do
  let input := mkInputContext snippet.text "snippet"
  let reading : Reading :=
    { settings, header, shared, budget := budget.atMost snippet.timeoutMs, input, allErrors := snippet.allErrors }
  let (imports, position, errors) ← parseHeader input
  if let some error := firstError? errors then return (← Findings.addMessages {} [error]).toReply
  if HeaderSyntax.isModule imports || (headerToImports imports).toList.eraseDups != header.library.imports.toList.eraseDups then
    return (Findings.addError {} input.fileMap imports "only plain `import` lines may open a snippet").toReply
  let first ← reading.share (if snippet.allErrors then 1 else 0) (input.extract 0 position.pos) (fun _ => true)
    (pure { index := 0, state := header.state })
  return (← reading.readFrom first position).toReply

end StpChecker
