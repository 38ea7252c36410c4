/- What a statement's proofs have found out so far: the states they reached, and what each step did there. -/
import StpChecker.GoalShape
import StpChecker.Layout
import StpChecker.Watchdog

namespace StpChecker
open Lean Elab

structure Node where
  /-- Nodes of one index differ at most in which goals are in focus. -/
  index : Nat
  snapshot : Snapshot
  shape? : Thunk (Option Shape)

def Node.goals (node : Node) : List MVarId := node.snapshot.tactic.goals

/-- A tactic, without its comments and layout. -/
structure Step where
  stx : Syntax
  /-- It counts against `maxRecDepth`, so a step can fail for how deeply it is nested. -/
  depth : Nat

private partial def hashSyntax : Syntax → UInt64
  | .node _ kind parts => parts.foldl (mixHash · <| hashSyntax ·) (hash kind)
  | .atom _ text => hash text
  | .ident _ _ name _ => hash name
  | .missing => 0

instance : Hashable Step := ⟨fun step => mixHash (hash step.depth) (hashSyntax step.stx)⟩

instance : BEq Step := ⟨fun left right => left.depth == right.depth && left.stx.structEq right.stx⟩

structure Failure where
  refusal : Refusal
  /-- The index of the step's token at which it lies, since proofs that share a step may lay it out differently. -/
  token : Nat := 0
  /-- What the step logged, up to its first error. -/
  messages : List Message := []

structure Edge where
  outcome : Except Failure Node
  /-- A step such as `try simp` often changes nothing but caches. -/
  isIdle : Bool
  cost : Cost
  /-- What the proof that ran the step had spent before it. -/
  heartbeatsBefore : Nat
  /-- What the step logged, placed in `origin`. -/
  messages : List Message
  origin : Layout

structure StepTree where
  size : Nat := 1
  edges : Std.HashMap (Nat × List MVarId × Step) Edge := {}
  /-- A failure carries over to any state of the same shape, whereas a success holds a term of its own prefix. -/
  failures : Std.HashMap Step (List (Node × Edge)) := {}
  printedGoals : Std.HashMap Shape String := {}

def Node.hasShapeOf (left right : Node) : Bool :=
  left.shape?.get.isSome && left.shape?.get == right.shape?.get

def StepTree.addEdge (tree : StepTree) (node : Node) (step : Step) (edge : Edge) : StepTree :=
  let tree := { tree with edges := tree.edges.insert (node.index, node.goals, step) edge }
  if edge.outcome.isOk || namesHistory step.stx then tree
  else { tree with failures := tree.failures.alter step fun known? => (node, edge) :: known?.getD [] }

def StepTree.findEdge? (tree : StepTree) (node : Node) (step : Step) : Option Edge :=
  tree.edges[(node.index, node.goals, step)]? <|>
    ((tree.failures.getD step []).find? (·.1.hasShapeOf node)).map (·.2)

end StpChecker
