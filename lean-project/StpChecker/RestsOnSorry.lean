/- Which terms of a proof in progress rest on a `sorry`: directly, through a constant, or through a hypothesis. -/
import Lean

namespace StpChecker
open Lean Meta

structure Reliance where
  constants : NameMap Bool := {}
  /-- Each local variable is judged once, where it first appears. -/
  variables : FVarIdMap Bool := {}
  /-- The goals into which such a hypothesis was reverted. -/
  reverted : List MVarId := []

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

/-- Where the new variables of a local context come from. -/
structure Origin where
  /-- The step that made them rests on a `sorry`. -/
  isOpen : Bool := false
  /-- The open hypotheses before it. A step such as `induction` puts others of the same names in their place. -/
  earlier : List LocalDecl := []

/-- Judges the new variables of the local context, and returns the origin of those that come after them. -/
def judgeVariables (known : IO.Ref Reliance) (origin : Origin) : MetaM Origin := do
  let context ← getLCtx
  let replaced := origin.earlier.filter (!context.contains ·.fvarId) |>.map (·.userName)
  for local_ in context do
    if local_.isAuxDecl || (← known.get).variables.contains local_.fvarId then continue
    let parts := local_.type :: (local_.value? (allowNondep := true)).toList
    let isMadeOpen := origin.isOpen || replaced.contains local_.userName
    let isOpen ← (pure isMadeOpen <&&> isProp local_.type) <||> parts.anyM (restsOnSorry known)
    known.modify fun known => { known with variables := known.variables.insert local_.fvarId isOpen }
  let judged ← known.get
  return { origin with earlier := (context.decls.toList.filterMap id).filter (judged.isOpen ·.fvarId) }

/-- Judges the others of a `mutual`, `where` or `let rec` by what they became. Until then they are variables. -/
def judgeSiblings (known : IO.Ref Reliance) (own? : Option Name) (final : Environment) : MetaM Unit := do
  for local_ in ← getLCtx do
    let some name := (← getLCtx).auxDeclToFullName.get? local_.fvarId | continue
    let isOpen ← pure (own? != some name) <&&>
      (pure (!final.contains name) <||> withEnv final (constantRestsOnSorry known name))
    known.modify fun known => { known with variables := known.variables.insert local_.fvarId isOpen }

/-- Whether the goal's assignment gives `next` a hypothesis that rests on a `sorry`, as `revert` does. -/
def revertsOpen (known : IO.Ref Reliance) (goal next : MVarId) : MetaM Bool := do
  let some applied := (← instantiateMVars (.mvar goal)).find? (·.getAppFn == .mvar next) | return false
  applied.getAppArgs.anyM (restsOnSorry known)

end StpChecker
