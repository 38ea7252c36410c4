/- Work that Lean does once in a process, done before the proof that would otherwise pay for it. -/
import StpChecker.Declaration
import StpChecker.Watchdog

namespace StpChecker
open Lean

/-- A tactic that builds an index of the library, and the keywords of those that use that index. -/
private def indexes : List (String × List String) :=
  [("exact?", ["exact?", "exact?%", "apply?", "try?", "observe", "hint"]), ("rw?", ["rw?"])]

/-- Returns the heartbeats that it took. -/
private def buildIndex (library : Library) (tactic : String) : IO Nat := do
  let start ← IO.getNumHeartbeats
  -- Without the header's own text, which may have set limits.
  let state := Elab.Command.mkState library.env {} (maxHeartbeats.set {} 0)
  discard <| ExceptT.run do
    let trial ← Declaration.parse state s!"theorem stp_warm_up (a b : Nat) : a + b = b + a := by {tactic}"
    elaborate state trial.input trial.toCommand none
  return (← IO.getNumHeartbeats) - start

/-- Builds the indexes that the commands use. Returns the heartbeats that a file would spend on them. -/
def warmUp (watchdog : Watchdog) (library : Library) (commands : Array Syntax) : IO Nat := do
  let mut total := 0
  for (tactic, keywords) in indexes do
    unless commands.any (·.find? (keywords.contains ·.getAtomVal) |>.isSome) do continue
    if ((← library.indexes.get).lookup tactic).isNone then
      let heartbeats ← buildIndex library tactic
      library.indexes.modify ((tactic, heartbeats) :: ·)
      watchdog.resetBaseline
    total := total + ((← library.indexes.get).lookup tactic).getD 0
  return total

end StpChecker
