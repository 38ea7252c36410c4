/- Which terms of a proof in progress rest on a `sorry`: directly, through a constant, or through a hypothesis. -/
import Lean

namespace StpChecker
open Lean Meta

structure Reliance where
  constants : NameMap Bool := {}
  /-- Each local variable is judged once, where it first appears. -/
  variables : FVarIdMap Bool := {}

def constantRestsOnSorry (known : IO.Ref Reliance) (name : Name) : MetaM Bool := do
  if let some answer := (← known.get).constants.find? name then return answer
  let answer := (← collectAxioms name).contains ``sorryAx
  known.modify fun known => { known with constants := known.constants.insert name answer }
  return answer

def Reliance.isOpen (known : Reliance) (id : FVarId) : Bool :=
  known.variables.getD id false

def restsOnSorry (known : IO.Ref Reliance) (term : Expr) : MetaM Bool := do
  let term ← instantiateMVars term
  pure (term.hasSorry || (collectFVars {} term).fvarIds.any (← known.get).isOpen)
    <||> term.getUsedConstants.anyM (constantRestsOnSorry known)

/-- Judges the new variables of the local context. With `fromOpenStep`, the step that made them rests on a `sorry`. -/
def judgeVariables (known : IO.Ref Reliance) (fromOpenStep : Bool) : MetaM Unit := do
  for local_ in ← getLCtx do
    if local_.isImplementationDetail || (← known.get).variables.contains local_.fvarId then continue
    let parts := local_.type :: (local_.value? (allowNondep := true)).toList
    let isOpen ← (pure fromOpenStep <&&> isProp local_.type) <||> parts.anyM (restsOnSorry known)
    known.modify fun known => { known with variables := known.variables.insert local_.fvarId isOpen }

end StpChecker
