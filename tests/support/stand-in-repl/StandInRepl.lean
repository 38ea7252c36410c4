/-
Speaks the command requests of the community REPL's protocol, on real Lean, for machines that lack that REPL.
Like it, this says nothing of a missing import.
-/
import Lean
open Lean Elab

structure Request where
  cmd : String
  env : Option Nat
  deriving FromJson

def describe (message : Message) : IO Json := do
  let severity := match message.severity with
    | .information => "info"
    | .warning => "warning"
    | .error => "error"
  return json% { severity: $severity, pos: $(message.pos), endPos: $(message.endPos), data: $(← message.data.toString) }

def answer (states : IO.Ref (Array Command.State)) (request : Request) : IO Json := do
  let input := Parser.mkInputContext request.cmd "request"
  let (position, before?) ← match request.env with
    | some number => pure ({}, (← states.get)[number]?)
    | none => do
      unsafe enableInitializersExecution
      let (imports, position, log) ← Parser.parseHeader input
      pure (position, some (Command.mkState (← processHeader imports {} log input).1))
  let some before := before? | return json% { message: "Unknown environment." }
  let after := (← IO.processCommands input position before).commandState
  let number ← states.modifyGet fun all => (all.size, all.push after)
  return json% { env: $number, messages: $(← after.messages.toList.mapM describe) }

def main : IO Unit := do
  initSearchPath (← findSysroot)
  let (requests, replies, states) := (← IO.getStdin, ← IO.getStdout, ← IO.mkRef #[])
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    discard requests.getLine
    let reply ← answer states (← IO.ofExcept (Json.parse line >>= fromJson?))
    replies.putStr s!"{reply.pretty}\n\n"
    replies.flush
