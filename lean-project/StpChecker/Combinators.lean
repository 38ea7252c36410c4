/-
Takes apart the tactics that only arrange others, so that a proof stops and shares inside them too.
Each case follows the elaborator in `Lean.Elab.Tactic.BuiltinTactic`, one level of `maxRecDepth` included.
None of them takes back an error, so the first one is final.
-/
import StpChecker.Walk

namespace StpChecker
open Lean Elab Tactic

/-- A library can give one of Lean's tactics another meaning. -/
private def isLeansOwn (env : Environment) (kind : SyntaxNodeKind) : Bool :=
  let isFromInit (name : Name) :=
    (env.getModuleIdxFor? name).any fun index => env.header.modules[index]!.module.getRoot == `Init
  (tacticElabAttribute.getEntries env kind).all (·.isBuiltin) &&
    (macroAttribute.getEntries env kind).all (isFromInit ·.declName)

private def Walk.expand? (walk : Walk) (node : Node) (stx : Syntax) : BaseIO (Option Syntax) := do
  let expand := withRef stx <| liftMacroM (Macro.expandMacro? stx)
  let core := { walk.contexts.core with maxHeartbeats := 0 }
  return (← node.snapshot.resume { walk.contexts with core } expand).toOption.bind (·.1)

/-- The steps of `focus (first; second)`. -/
private def focusedPair? (stx : Syntax) : Option (Syntax × Syntax) := do
  let `(tactic| focus $first:tactic; $second:tactic) := stx | none
  return (first, second)

/-- This near to `maxRecDepth`, Lean runs a tactic whole, and so meets the limit where it would in a file. -/
private def depthMargin : Nat := 8

partial def Walk.advance (walk : Walk) (depth : Nat) (node : Node) (stx : Syntax) : CheckM Node := do
  let whole (_ : Unit) := walk.take node { stx, depth }
  let kind := stx.getKind
  unless depth + depthMargin < walk.contexts.core.maxRecDepth && isLeansOwn node.snapshot.core.env kind do
    return ← whole ()
  let inner := walk.advance (depth + 1)
  let focusing (node : Node) (action : Node → CheckM Node) : CheckM Node := do
    let goal :: others := node.goals | whole ()
    let after ← action (walk.focus node [goal])
    return walk.focus after (after.goals ++ others)
  let closing (head block : Syntax) (node : Node) : CheckM Node := do
    let after ← inner node block
    if after.goals.isEmpty then return after
    walk.take after { stx := mkNode ``Parser.Tactic.done #[head, mkAtomFrom block ""], depth } done
  match kind with
  | ``Parser.Tactic.skip => return node
  | ``Parser.Tactic.tacticSeq => inner node stx[0]
  | ``Parser.Tactic.tacticSeq1Indented => stx[0].getSepArgs.foldlM inner node
  | ``Parser.Tactic.paren => inner node stx[1]
  | ``Parser.Tactic.withAnnotateState => inner node stx[2]
  | ``Parser.Tactic.focus => focusing node (inner · stx[1])
  | ``Lean.cdot => focusing node (closing stx[0] stx[1])
  | ``Parser.Tactic.case =>
    let `(tactic| case $tag $names* =>%$arrow $block:tacticSeq1Indented) := stx | whole ()
    let enter : TacticM Unit := do
      evalTactic (← `(tactic| case' $tag $names* => skip))
      (← getMainGoal).setTag .anonymous
    focusing (← walk.take node { stx := stx.setArg 3 .missing, depth } enter) (closing arrow stx[3])
  | ``Parser.Tactic.allGoals =>
    let (after, left) ← node.goals.foldlM (init := (node, [])) fun (node, left) goal => do
      let focused := walk.focus node [goal]
      if focused.goals.isEmpty then return (node, left)
      let after ← inner focused stx[1]
      return (after, left ++ after.goals)
    return walk.focus after left
  | ``Parser.Tactic.«tactic_<;>_» | ``Parser.Tactic.«tacticNext_=>_» =>
    let some expansion ← walk.expand? node stx | whole ()
    inner node expansion
  | ``Parser.Tactic.tacticHave__ =>
    let some expansion ← walk.expand? node stx | whole ()
    let some (statement, _) := focusedPair? expansion | whole ()
    -- Where the statement does not elaborate alone, `have` goes on to another macro.
    let (before, logged) := (← walk.budget.spent.get, ← walk.log.get)
    let stated ← ExceptT.lift (focusing node (walk.advance (depth + 4) · statement)).run
    walk.budget.spent.set before
    walk.log.set logged
    if stated.isOk then inner node expansion else whole ()
  | _ => whole ()

end StpChecker
