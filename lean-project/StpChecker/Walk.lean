/- One proof's way through the tree of its statement: it takes a step that is known, and runs one that is not. -/
import StpChecker.StepTree

namespace StpChecker
open Lean Elab Tactic

structure Walk where
  tree : IO.Ref StepTree
  opening : Opening
  contexts : Contexts
  budget : Budget
  /-- Whether a failure's message is formatted. -/
  messages : Bool
  /-- Spent on the idle steps that the proof has taken. -/
  idleHeartbeats : IO.Ref Nat
  /-- Lean's messages on the steps taken, placed in this proof's text. -/
  log : IO.Ref (Array Message)

/-- The thunk must not hold the walk: that holds the tree, which holds the node, and Lean frees no cycle. -/
@[noinline] private def nodeOf (opening : Snapshot) (index : Nat) (snapshot : Snapshot) : Node :=
  { index, snapshot, shape? := .mk fun _ => snapshot.shape? opening }

private def Walk.node (walk : Walk) : Nat → Snapshot → Node := nodeOf walk.opening.snapshot

def Walk.root (walk : Walk) : Node := walk.node 0 walk.opening.snapshot

/-- The same state, with those of `goals` in focus that are unsolved. -/
def Walk.focus (walk : Walk) (node : Node) (goals : List MVarId) : Node :=
  let goals := goals.filter (!node.snapshot.meta.mctx.eAssignment.contains ·)
  if goals == node.goals then node else walk.node node.index { node.snapshot with tactic.goals := goals }

/-- The statement's and shared steps' included, so that `maxHeartbeats` bounds the proof as it would in a file. -/
private def Walk.heartbeats (walk : Walk) : IO Nat :=
  return walk.opening.heartbeats + (← walk.budget.spent.get).heartbeats

private def tokenPositions (stx : Syntax) : Array (Option String.Pos.Raw) :=
  (tokensOf stx).map (·.getPos?)

private def Node.loggedUntil (node : Node) (later : Snapshot) : List Message :=
  later.core.messages.reportedPlusUnreported.toList.drop node.snapshot.core.messages.reportedPlusUnreported.size

private def Walk.explain (walk : Walk) (node : Node) (error : MessageData) : IO String := do
  unless walk.messages do return ""
  let message ← render error
  if node.goals.isEmpty then return message
  let shape? := node.shape?.get
  let goals ← (shape?.bind (← walk.tree.get).printedGoals.get?).getDM (node.snapshot.printGoals walk.contexts)
  if let some shape := shape? then
    walk.tree.modify fun tree => { tree with printedGoals := tree.printedGoals.insert shape goals }
  -- Other goals in a message are a tactic's own, as when it has negated the target.
  if message == s!"unsolved goals\n{goals}" then return message
  return s!"{message}\n\ngoals before this step:\n{goals}"

/-- Runs `action` at a node. An exception or a logged error is a failure, located within `step`. -/
def Walk.run {α : Type} (walk : Walk) (node : Node) (step : Step) (action : TacticM α) :
    IO (Except Failure (α × Snapshot)) := do
  -- Unlike `try`, this keeps the errors that were logged before the exception.
  let logged : TacticM (Option α) := tryCatchRuntimeEx (some <$> action) fun exception => do
    logException exception
    return none
  let fail (position? : Option Position) (error : MessageData) (messages : List Message := []) :
      IO (Except Failure (α × Snapshot)) := do
    let token? := (tokenPositions step.stx).idxOf? (position?.map walk.contexts.core.fileMap.ofPosition)
    return .error { refusal := ⟨.failed, ← walk.explain node error⟩, token := token?.getD 0, messages }
  let outcome ← ExceptT.run <| walk.budget.spend fun token => do
    let initHeartbeats := (← IO.getNumHeartbeats) - (← walk.heartbeats)
    let core := { walk.contexts.core with
      ref := step.stx, currRecDepth := step.depth, cancelTk? := token, initHeartbeats }
    match ← node.snapshot.resume { walk.contexts with core } logged with
    | .error exception => fail none exception.toMessageData
    | .ok (result?, snapshot) =>
      match firstError? snapshot.core.messages, result? with
      | some error, _ =>
        fail error.pos error.data ((node.loggedUntil snapshot).takeWhile (·.severity != .error) ++ [error])
      | none, some result => return .ok (result, snapshot)
      | none, none => fail none "the tactic was aborted"
  return match outcome with
    | .ok result => result
    | .error refusal => .error { refusal }

def Walk.refuse {α : Type} (walk : Walk) (stx : Syntax) (failure : Failure) : CheckM α :=
  let { kind, message } := failure.refusal
  let position := ((tokenPositions stx)[failure.token]?.join <|> stx.getPos?).getD 0
  let line := (walk.contexts.core.fileMap.toPosition position).line
  throw { kind, message := if message.isEmpty then "" else atLine line message }

private def constantCount (node : Node) : Nat :=
  node.snapshot.core.env.toKernelEnv.constants.foldStage2 (fun count _ _ => count + 1) 0

private def isIdle (before after : Node) (step : Step) : Bool :=
  after.goals == before.goals && !namesHistory step.stx && after.hasShapeOf before &&
    constantCount after == constantCount before

private def Walk.explore (walk : Walk) (node : Node) (step : Step) (action : TacticM Unit) : IO Edge := do
  let (before, heartbeatsBefore) := (← walk.budget.spent.get, ← walk.heartbeats)
  let outcome ← match ← walk.run node step (action *> pruneSolvedGoals) with
    | .error failure => pure (.error failure)
    | .ok (_, snapshot) => do
      let index ← walk.tree.modifyGet fun tree => (tree.size, { tree with size := tree.size + 1 })
      pure (.ok (walk.node index snapshot))
  let isIdle := outcome.toOption.any (isIdle node · step)
  let messages := match outcome with
    | .ok next => node.loggedUntil next.snapshot
    | .error failure => failure.messages
  let edge := {
    outcome, isIdle, cost := (← walk.budget.spent.get) - before, heartbeatsBefore, messages
    origin := ⟨step.stx, walk.contexts.core.fileMap⟩ }
  walk.tree.modify (·.addEdge node step edge)
  return edge

/-- Whether a step that another proof ran would end the same way on what is left of this proof's limits. -/
private def Walk.canReuse (walk : Walk) (edge : Edge) : IO Bool := do
  let (spent, limit) := (← walk.heartbeats, walk.contexts.core.maxHeartbeats)
  let unaffected := limit == 0 || max spent edge.heartbeatsBefore + edge.cost.heartbeats < limit
  match edge.outcome with
  | .ok _ => return unaffected || spent ≤ edge.heartbeatsBefore
  | .error { refusal := { kind := .timeout, .. }, .. } => walk.budget.isExhaustedBy edge.cost.nanos
  | .error _ => return unaffected || spent ≥ edge.heartbeatsBefore

/--
After an idle step the proof can go on from where it was, and share more. That loses the caches that the step
filled, so that later ones cost more than in a file, by at most what the idle steps took.
-/
private def Walk.canStay (walk : Walk) (edge : Edge) : IO Bool := do
  unless edge.isIdle do return false
  let limit := walk.contexts.core.maxHeartbeats
  walk.idleHeartbeats.modify (· + edge.cost.heartbeats)
  return 50 * (← walk.idleHeartbeats.get) < if limit == 0 then Core.getMaxHeartbeats {} else limit

/-- The node after `step`, which stands for `action`. -/
def Walk.take (walk : Walk) (node : Node) (step : Step) (action := evalTactic step.stx) : CheckM Node := do
  let edge ← match ← (← walk.tree.get).findEdge? node step |>.filterM (m := IO) walk.canReuse with
    | some edge => do
      walk.budget.spent.modify (· + edge.cost)
      pure edge
    | none => walk.explore node step action
  walk.log.modify (· ++ edge.messages.map (edge.origin.move ⟨step.stx, walk.contexts.core.fileMap⟩))
  match edge.outcome with
  | .ok next => return if ← walk.canStay edge then node else next
  | .error failure => walk.refuse step.stx failure

end StpChecker
