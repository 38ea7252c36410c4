/-
The fast road for plain tactic proofs: each runs from the statement's saved state, stops at its first
error, and reuses what earlier proofs of the statement found out.
-/
import StpChecker.Deferral
import StpChecker.Statement
import StpChecker.StepTree
import StpChecker.Watchdog

namespace StpChecker
open Lean Elab Tactic

/-- The proofs of one statement, as far as they have been run. -/
structure Search where
  root : Node
  tree : IO.Ref StepTree

def Search.new (statement : Statement) : IO Search := do
  let (root, tree) := StepTree.addNode {} statement.opening.snapshot
  return { root, tree := ← IO.mkRef tree }

/-- One proof's way through the tree. -/
private structure Walk extends Search where
  settings : Settings
  contexts : Contexts
  budget : Budget
  /-- Shared steps included, so that `maxHeartbeats` bounds the proof as it would in a file. -/
  heartbeats : IO.Ref Nat

private def Walk.lineOf (walk : Walk) (stx : Syntax) : Nat :=
  (walk.contexts.core.fileMap.toPosition (stx.getPos?.getD 0)).line

private def Walk.explain (walk : Walk) (node : Node) (error : MessageData) : IO String := do
  unless walk.settings.messages do return ""
  let message ← render error
  if node.snapshot.tactic.goals.isEmpty then return message
  let goals ← (← walk.tree.get).goals[node.likeness]?.getDM (node.snapshot.printGoals walk.contexts)
  walk.tree.modify fun tree => { tree with goals := tree.goals.insert node.likeness goals }
  -- Other goals in a message are a tactic's own, as when it has negated the target.
  if message == s!"unsolved goals\n{goals}" then return message
  return s!"{message}\n\ngoals before this step:\n{goals}"

/-- Runs `action` at a node. An exception or a logged error is a failure, located within `step`. -/
private def Walk.run {α : Type} (walk : Walk) (node : Node) (step : Syntax) (action : TacticM α) :
    IO (Except Failure (α × Snapshot)) := do
  -- Unlike `try`, this keeps the errors that were logged before the exception.
  let logged : TacticM (Option α) := tryCatchRuntimeEx (some <$> action) fun exception => do
    logException exception
    return none
  let fail (line : Nat) (error : MessageData) : IO (Except Failure (α × Snapshot)) :=
    return .error { refusal := ⟨.failed, ← walk.explain node error⟩, lineOffset := line - walk.lineOf step }
  let outcome ← ExceptT.run <| walk.budget.spend fun token => do
    let initHeartbeats := (← IO.getNumHeartbeats) - (← walk.heartbeats.get)
    let core := { walk.contexts.core with ref := step, cancelTk? := token, initHeartbeats }
    let result ← node.snapshot.resume { walk.contexts with core } logged
    walk.heartbeats.set ((← IO.getNumHeartbeats) - initHeartbeats)
    match result with
    | .error exception => fail 0 exception.toMessageData
    | .ok (result?, snapshot) =>
      match firstError? snapshot.core.messages, result? with
      | some error, _ => fail error.pos.line error.data
      | none, some result => return .ok (result, snapshot)
      | none, none => fail 0 "the tactic was aborted"
  return match outcome with
    | .ok result => result
    | .error refusal => .error { refusal }

private def Walk.refuse {α : Type} (walk : Walk) (step : Syntax) (failure : Failure) : CheckM α :=
  let { kind, message } := failure.refusal
  throw { kind, message := if message.isEmpty then "" else atLine (walk.lineOf step + failure.lineOffset) message }

private def constantCount (snapshot : Snapshot) : Nat :=
  snapshot.core.env.toKernelEnv.constants.foldStage2 (fun count _ _ => count + 1) 0

private def Walk.explore (walk : Walk) (node : Node) (step : Syntax) : IO Edge := do
  let (nanosBefore, heartbeatsBefore) := (← walk.budget.spentNanos.get, ← walk.heartbeats.get)
  let outcome ← match ← walk.run node step (evalTactic step *> pruneSolvedGoals) with
    | .error failure => pure (.error failure)
    | .ok (_, snapshot) => do
      let next ← walk.tree.modifyGet (·.addNode snapshot)
      -- A step such as `try simp` often changes nothing, and then the proof is where it was.
      let idle := next.likeness == node.likeness && snapshot.tactic.goals == node.snapshot.tactic.goals &&
        constantCount snapshot == constantCount node.snapshot
      pure (.ok (if idle then node else next))
  let nanos := (← walk.budget.spentNanos.get) - nanosBefore
  let edge := { step, outcome, nanos, heartbeatsBefore, heartbeats := (← walk.heartbeats.get) - heartbeatsBefore }
  walk.tree.modify (·.addEdge node edge)
  return edge

/-- Whether a step that another proof ran would end the same way on what is left of this proof's limits. -/
private def Walk.canReuse (walk : Walk) (edge : Edge) : IO Bool := do
  let (spent, limit) := (← walk.heartbeats.get, walk.contexts.core.maxHeartbeats)
  let unaffected := limit == 0 || max spent edge.heartbeatsBefore + edge.heartbeats < limit
  match edge.outcome with
  | .ok _ => return unaffected || spent ≤ edge.heartbeatsBefore
  | .error { refusal := { kind := .timeout, .. }, .. } => walk.budget.isExhaustedBy edge.nanos
  | .error _ => return unaffected || spent ≥ edge.heartbeatsBefore

private def Walk.take (walk : Walk) (node : Node) (step : Syntax) : CheckM Node := do
  let edge ← match ← (← walk.tree.get).findEdge? node step |>.filterM (m := IO) walk.canReuse with
    | some edge => do
      walk.budget.spentNanos.modify (· + edge.nanos)
      walk.heartbeats.modify (· + edge.heartbeats)
      pure edge
    | none => walk.explore node step
  match edge.outcome with
  | .ok next => return next
  | .error failure => walk.refuse step failure

/-- On one goal, `all_goals t` is `t`, and `s <;> t` is `s` and then `all_goals t`. Split so, they share more. -/
private partial def Walk.advance (walk : Walk) (node : Node) (step : Syntax) : CheckM Node := do
  let goalCount := node.snapshot.tactic.goals.length
  if goalCount ≤ 1 then
    if let `(tactic| all_goals $[$steps];*) := step then
      return ← if goalCount == 0 then pure node else steps.foldlM (walk.advance · ·.raw) node
  if goalCount == 1 then
    if let `(tactic| $first <;> $second) := step then
      let everywhere := Unhygienic.run <| withRef second `(tactic| all_goals $second:tactic)
      return ← walk.advance (← walk.advance node first) everywhere
  walk.take node step

/-- The finished proof as a closed term, or `none` if only the whole declaration can close it. -/
private def closeProof (statement : Statement) : TacticM (Option Expr) := do
  Term.synthesizeSyntheticMVars (postpone := .no)
  done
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
def elaborateStepwise (settings : Settings) (statement : Statement) (search : Search) (budget : Budget)
    (proof : Declaration) : CheckM (Option Additions) := do
  let some steps := proof.steps? | return none
  let some lastStep := steps.back? | return none
  let { contexts, heartbeats, .. } := statement.opening
  let core := { contexts.core with fileMap := proof.input.fileMap, options := withKernelDeferred contexts.core.options }
  let walk : Walk :=
    { search with settings, budget, contexts := { contexts with core }, heartbeats := ← IO.mkRef heartbeats }
  match ← walk.run (← steps.foldlM walk.advance search.root) lastStep (closeProof statement) with
  | .error failure => walk.refuse lastStep failure
  | .ok (value?, snapshot) =>
    let { name, levelParams, type } := statement.claim
    return value?.map fun value =>
      (statement.header.additions snapshot.core.env).insert name (.thmInfo { name, levelParams, type, value })

end StpChecker
