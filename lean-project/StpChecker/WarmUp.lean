/- Work that Lean does once in a process, done before the proof that would otherwise pay for it. -/
import StpChecker.Declaration

namespace StpChecker

/-- A tactic that builds an index of the library, and the words of those that use that index. -/
private def indexes : List (String × List String) :=
  [("exact?", ["exact?", "apply?", "try?", "observe"]), ("rw?", ["rw?"])]

/-- Returns whether it built an index. -/
def warmUp (header : Header) (proof : Proof) : IO Bool := do
  let built ← header.library.indexes.get
  let wanted := indexes.filter fun (tactic, words) =>
    !built.contains tactic && words.any fun word => (proof.lemmas.push proof.proof).any (·.contains word)
  for (tactic, _) in wanted do
    header.library.indexes.modify (tactic :: ·)
    -- Without the header's own text, which may have set limits.
    let state := Lean.Elab.Command.mkState header.library.env {} (Lean.maxHeartbeats.set {} 0)
    discard <| ExceptT.run do
      let trial ← Declaration.parse state s!"theorem stp_warm_up (a b : Nat) : a + b = b + a := by {tactic}"
      elaborate state trial.input trial.toCommand none
  return !wanted.isEmpty

end StpChecker
