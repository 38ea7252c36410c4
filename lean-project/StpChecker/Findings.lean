/- What is reported of a snippet: Lean's messages, our own refusals as errors, and each `sorry` with its goal. -/
import StpChecker.Message
import StpChecker.Protocol

namespace StpChecker
open Lean Elab

structure Findings where
  messages : Array LeanMessage := #[]
  sorries : Array Sorry := #[]
  needsPlainLean : Bool := false

/-- Of messages, and of sorries. The first error is always kept. -/
private def maxFindings : Nat := 1000

/-- Far more than a verdict keeps, since a client may read a goal back as a statement. -/
private def clip (text : String) : String :=
  (text.trimAscii.take 20000).copy

def Findings.hasErrors (findings : Findings) : Bool :=
  findings.messages.any (·.severity == "error")

def Findings.addMessages (findings : Findings) (messages : List Message) : BaseIO Findings :=
  messages.foldlM (init := findings) fun findings message => do
    let hasRoom := findings.messages.size < maxFindings || (message.severity == .error && !findings.hasErrors)
    if message.isSilent || !hasRoom then return findings
    let severity := match message.severity with
      | .information => "info"
      | .warning => "warning"
      | .error => "error"
    let data := if message.severity == .error then withoutTraces message.data else message.data
    let text := clip (← data.toString)
    return { findings with
      messages := findings.messages.push { severity, start := message.pos, end? := message.endPos, text } }

private def spanOf (fileMap : FileMap) (stx : Syntax) : Position × Position :=
  (fileMap.toPosition (stx.getPos?.getD 0), fileMap.toPosition (stx.getTailPos?.getD 0))

def Findings.addError (findings : Findings) (fileMap : FileMap) (stx : Syntax) (text : String) : Findings :=
  let (start, stop) := spanOf fileMap stx
  { findings with messages := findings.messages.push { severity := "error", start, end? := stop, text } }

def Findings.addSorry (findings : Findings) (fileMap : FileMap) (stx : Syntax) (goal : String) : Findings :=
  let (start, stop) := spanOf fileMap stx
  let entry := { start, «end» := stop, goal := clip goal }
  if findings.sorries.contains entry then findings else { findings with sorries := findings.sorries.push entry }

private def sorryGoal? (context : ContextInfo) : Info → Option (IO Format)
  | .ofTacticInfo { stx, mctxBefore, goalsBefore := goal :: _, .. } => do
    guard (stx.isOfKind ``Parser.Tactic.tacticSorry)
    some ({ context with mctx := mctxBefore }.ppGoals [goal])
  | .ofTermInfo { stx, lctx, expectedType? := some type, .. } => do
    -- The tactic stands for a term, which is no second `sorry`.
    guard (stx.isOfKind ``Parser.Term.sorry && stx.getHeadInfo matches .original ..)
    some <| context.runMetaM lctx do Meta.ppGoal (← Meta.mkFreshExprMVar type).mvarId!
  | _ => none

def Findings.addSorries (findings : Findings) (fileMap : FileMap) (trees : List InfoTree) : IO Findings :=
  trees.foldlM (init := findings) fun findings => InfoTree.foldInfoM (init := findings) fun context info findings => do
    let some goal := (sorryGoal? context info).filter fun _ => findings.sorries.size < maxFindings | return findings
    return findings.addSorry fileMap info.stx (toString (← goal))

def Findings.toReply (findings : Findings) : Reply :=
  let { messages, sorries, needsPlainLean } := findings
  if findings.hasErrors then { verdict := "failed", messages, sorries }
  else { verdict := if sorries.isEmpty then "ok" else "sorry", messages, sorries, needsPlainLean }

end StpChecker
