/-
`omega` and `grind` send their proof to the kernel as soon as they have it, which often costs more than
finding it. The audit sends it there anyway, so on the stepwise path they leave that to the audit:
an accepted proof pays once, and one that fails at a later step not at all.
-/
import Lean

namespace StpChecker
open Lean Elab Tactic

/-- Holds the limits under which the audit runs. Where a proof has set others, its tactics do not defer. -/
private def deferralOption : Name := `stp.deferKernel

private def kernelLimits (options : Options) : String :=
  toString (maxHeartbeats.get options, maxRecDepth.get options)

def withKernelDeferred (options : Options) : Options :=
  options.set deferralOption (kernelLimits options)

/-- Neither looks at the kernel's answer. `decide +kernel` does, which is why the kernel is not simply off. -/
private def deferringTactics : List SyntaxNodeKind := [``Parser.Tactic.omega, ``Parser.Tactic.grind]

private def deferring (tactic : Tactic) : Tactic := fun stx => do
  let options ← getOptions
  if options.get deferralOption "" == kernelLimits options then
    withOptions (debug.skipKernelTC.set · true) (tactic stx)
  else
    tactic stx

initialize
  for kind in deferringTactics do
    tacticElabAttribute.tableRef.modify fun table =>
      table.insert kind <| (table.findD kind []).map fun entry => { entry with value := deferring entry.value }

end StpChecker
