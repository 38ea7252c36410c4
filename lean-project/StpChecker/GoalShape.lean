/- When two tactic states are the same but for the identifiers that their histories gave them. -/
import StpChecker.Snapshot

namespace StpChecker
open Lean Elab

/-- A goal with everything that a tactic can see of it. -/
structure GoalShape where
  names : Array (Name × Bool)
  binders : Array (BinderInfo × Nat × Bool × Bool)
  isOpaque : Bool
  terms : Array ExprStructEq
  deriving BEq, Hashable

/-- `none` if the goal has a hole, which may link it to others, or a constant whose meaning its proof chose. -/
private def goalShape? (mctx : MetavarContext) (isOwn : Expr → Bool) (goal : MVarId) : Option GoalShape := do
  let declaration ← mctx.findDecl? goal
  let locals := declaration.lctx.foldl Array.push #[]
  let terms := (locals.flatMap fun local_ => #[local_.type, (local_.value? true).getD (.sort 0)]).push declaration.type
  let terms := terms.map fun term => (instantiateMVarsCore mctx term).1
  guard (!terms.any fun term => term.hasMVar || (term.find? isOwn).isSome)
  let variables := locals.map (·.toExpr)
  return {
    names := (locals.map (·.userName)).push declaration.userName |>.map fun name =>
      (name.eraseMacroScopes, name.hasMacroScopes)
    binders := locals.map fun local_ =>
      (local_.binderInfo, local_.kind.ctorIdx, local_.isLet, declaration.localInstances.any (·.fvar == local_.toExpr))
    isOpaque := declaration.kind.isSyntheticOpaque
    terms := terms.map fun term => ⟨term.abstract variables⟩ }

abbrev Shape := List Name × List GoalShape

/--
States of one shape can differ only in holes and constants that no goal mentions, and in caches.
`opening` is where the statement's proofs begin.
-/
def Snapshot.shape? (snapshot opening : Snapshot) : Option Shape := do
  guard (snapshot.term.pendingMVars.isEmpty && snapshot.term.letRecsToLift.isEmpty)
  let isOwn (term : Expr) := term.isConst && !opening.core.env.contains term.constName!
  return (snapshot.term.levelNames, ← snapshot.tactic.goals.mapM (goalShape? snapshot.meta.mctx isOwn))

/-- Whether a step can reach what a shape leaves out: a hole such as `?a`, or a constant such as `t.match_1`. -/
def namesHistory (step : Syntax) : Bool :=
  Option.isSome <| step.find? fun part =>
    if part.isOfKind ``Parser.Term.syntheticHole then part[1].isIdent && !part[1].getId.hasMacroScopes
    else part.isIdent && part.getId.eraseMacroScopes.components.any (·.isInternalDetail)

end StpChecker
