/- A tactic proof, frozen between two steps so that it can be resumed any number of times. -/
import StpChecker.Message

namespace StpChecker
open Lean Elab Tactic

/-- What stays the same from step to step. -/
structure Contexts where
  core : Core.Context
  «meta» : Meta.Context
  term : Term.Context
  tactic : Tactic.Context

structure Snapshot where
  core : Core.State
  «meta» : Meta.State
  term : Term.State
  tactic : Tactic.State

private def takeSnapshot : TacticM Snapshot :=
  return { core := ← getThe Core.State, «meta» := ← getThe Meta.State, term := ← getThe Term.State, tactic := ← get }

def Snapshot.resume {α : Type} (snapshot : Snapshot) (contexts : Contexts) (action : TacticM α) :
    BaseIO (Except Exception (α × Snapshot)) :=
  let action : TacticM _ := return (← action, ← takeSnapshot)
  action contexts.tactic |>.run' snapshot.tactic |>.run' contexts.term snapshot.term
    |>.run' contexts.meta snapshot.meta |>.run' contexts.core snapshot.core |>.toBaseIO

def Snapshot.printGoals (snapshot : Snapshot) (contexts : Contexts) : BaseIO String :=
  let { options, currNamespace, openDecls, .. } := contexts.core
  -- With these types a goal can be read back as a statement.
  let options := pp.funBinderTypes.set (pp.coercions.types.set options true) true
  render <| .withNamingContext { currNamespace, openDecls } <|
    .withContext { env := snapshot.core.env, mctx := snapshot.meta.mctx, lctx := {}, opts := options } <|
      goalsToMessageData snapshot.tactic.goals

/-- Where a statement's proof begins. -/
structure Opening where
  contexts : Contexts
  snapshot : Snapshot
  /-- Spent on the statement. They count against each proof, as in a file. -/
  heartbeats : Nat

initialize latestOpening : IO.Ref (Option Opening) ← IO.mkRef none

private def captureKind : SyntaxNodeKind := `StpChecker.capture

/-- A proof that records its `Opening` and admits the goal. It has no parser, so no text can spell it. -/
def capturingProof : Syntax :=
  mkNode ``Parser.Term.byTactic #[mkAtom "by", mkNode captureKind #[]]

private def capture : Tactic := fun _ => do
  -- The proof's block stands where this tactic does, one level further out.
  let core := { ← readThe Core.Context with currRecDepth := (← readThe Core.Context).currRecDepth - 1 }
  let contexts : Contexts := {
    core, «meta» := ← readThe Meta.Context, term := ← readThe Term.Context, tactic := ← read }
  let heartbeats := (← IO.getNumHeartbeats) - contexts.core.initHeartbeats
  latestOpening.set (some { contexts, snapshot := ← takeSnapshot, heartbeats })
  admitGoal (← getMainGoal) (synthetic := false)

initialize tacticElabAttribute.addBuiltin captureKind ``capture capture

end StpChecker
