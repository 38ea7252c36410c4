/-
The fast path for plain tactic proofs: each runs from the statement's saved state, stops at its first
error, and reuses what earlier proofs of the statement found out.
-/
import StpChecker.Combinators
import StpChecker.Deferral
import StpChecker.Statement

namespace StpChecker
open Lean Elab Tactic

/-- The finished proof as a closed term, or `none` if only the whole declaration can close it. -/
private def closeProof (statement : Statement) (block : Syntax) : TacticM (Option Expr) := do
  Term.synthesizeSyntheticMVars (postpone := .no)
  withRef block done
  let [goal] := statement.opening.snapshot.tactic.goals | return none
  goal.withContext do
    let parameters := (← getLCtx).foldl (init := #[]) fun parameters local_ =>
      if local_.isAuxDecl then parameters else parameters.push local_.toExpr
    let value ← instantiateMVars (← Meta.mkLambdaFVars parameters (← instantiateMVars (.mvar goal)))
    let ownLevels := (collectLevelParams {} value).params.all statement.claim.levelParams.contains
    -- The theorem itself and each `let rec` are free variables at this point.
    if value.hasFVar || value.hasMVar || !ownLevels || !(← getThe Term.State).letRecsToLift.isEmpty then
      return none
    return some (ShareCommon.shareCommon' value)

/-- The constants that the proof adds, unaudited, or `none` if it needs the whole declaration. -/
def elaborateStepwise (settings : Settings) (statement : Statement) (tree : IO.Ref StepTree) (budget : Budget)
    (proof : Declaration) (log : IO.Ref (Array Message)) : CheckM (Option AddedConstants) := do
  let some lastStep := proof.steps?.bind (·.back?) | return none
  let { opening, .. } := statement
  let core := { opening.contexts.core with
    fileMap := proof.input.fileMap, options := withKernelDeferred opening.contexts.core.options }
  let walk : Walk := {
    tree, opening, budget, contexts := { opening.contexts with core }, messages := settings.messages
    idleHeartbeats := ← IO.mkRef 0, log }
  let finished ← walk.advance core.currRecDepth walk.root proof.value[1][1]
  match ← walk.run finished { stx := lastStep, depth := core.currRecDepth } (closeProof statement proof.value[1]) with
  | .error failure =>
    log.modify (· ++ failure.messages)
    walk.refuse lastStep failure
  | .ok (value?, snapshot) =>
    let { name, levelParams, type } := statement.claim
    return value?.map fun value =>
      (statement.header.addedConstants snapshot.core.env).insert name (.thmInfo { name, levelParams, type, value })

end StpChecker
