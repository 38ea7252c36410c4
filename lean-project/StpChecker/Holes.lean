/- The `sorry`s of a trusted file with their goals, and whether the proofs that have replaced others rest on one. -/
import StpChecker.GoalStatement
import StpChecker.Header

namespace StpChecker
open Lean Elab Parser

structure Hole extends Span where
  isTerm : Bool := false
  /-- Where its command starts. -/
  command : Position
  /-- What is in effect at the hole and not before its command, such as an `open … in`, as commands. -/
  scope : Array String := #[]
  /-- Several, where a combinator such as `<;>` runs it more than once. -/
  goals : Array StatedGoal := #[]
  /-- Whether other goals wait while it runs. -/
  hasOtherGoals : Bool := false
  /-- Why no proof can be asked for. -/
  obstacle? : Option String := none
  deriving ToJson

structure HoleReading where
  holes : Array Hole := #[]
  /-- The commands that have errors, or would have once those are left out. -/
  broken : Array Span := #[]
  /-- For each of the given proofs, whether it rests on a `sorry`. None for one that Lean did not run. -/
  areOpen : Array (Option Bool)
  deriving ToJson

private def spanOf? (source : FileMap) (stx : Syntax) : Option Span :=
  stx.getRange?.map fun range => ⟨source.toPosition range.start, source.toPosition range.stop⟩

private def Span.contains (outer inner : Span) : Bool :=
  !inner.start.lt outer.start && !outer.end.lt inner.end

private def isHole (stx : Syntax) : Bool :=
  [``Term.sorry, ``Tactic.tacticSorry, ``Tactic.tacticAdmit].contains stx.getKind

private partial def holesIn (source : FileMap) (command : Position) (scope : Array String) (stx : Syntax) : Array Hole :=
  let textOf (part : Syntax) := (part.getSubstring? false false).elim "" (·.toString)
  let below (scope : Array String) := stx.getArgs.flatMap (holesIn source command scope)
  if isHole stx then
    (spanOf? source stx).toArray.map ({ toSpan := ·, isTerm := stx.isOfKind ``Term.sorry, command, scope })
  else if stx.isQuot then #[]
  else match stx.getKind with
    | `choice => holesIn source command scope stx[0]
    | ``Command.in => below (scope.push (textOf stx[0]))
    | ``Tactic.open | ``Term.open => below (scope.push s!"open {textOf stx[1]}")
    | ``Parser.Tactic.classical => below (scope.push "open scoped Classical")
    | _ => below scope

/-- The walk through one command's info trees, in the order in which its steps ran. -/
private structure Visit where
  source : FileMap
  before : Command.State
  after : Environment
  proofs : Array Span
  known : IO.Ref Reliance
  reading : IO.Ref HoleReading

private def Visit.addGoal (visit : Visit) (span : Span) (target : Expr) (hasOtherGoals : Bool) : MetaM Unit := do
  let some index := (← visit.reading.get).holes.findIdx? (·.toSpan == span) | return
  let stated ← tryCatchRuntimeEx (stateGoal visit.known visit.before target).run
    fun fault => .error <$> render fault.toMessageData
  -- `theorem Foo.bar` is proved inside `Foo`.
  let inner := (← getCurrNamespace).replacePrefix visit.before.scopes.head!.currNamespace .anonymous
  let add (hole : Hole) : Hole := match stated with
    | .error obstacle => { hole with obstacle? := shorten obstacle }
    | .ok goal => if hole.goals.any (·.signature == goal.signature) then hole else { hole with
      goals := hole.goals.push goal, hasOtherGoals := hole.hasOtherGoals || hasOtherGoals
      scope := if inner.isAnonymous || !hole.goals.isEmpty then hole.scope else hole.scope.push s!"namespace {inner}" }
  visit.reading.modify fun reading => { reading with holes := reading.holes.modify index add }

/-- With all that is known of the goal at the end of its block, unless Lean has backtracked over it. -/
private def inGoal {α : Type} (context : ContextInfo) (step : TacticInfo) (goal : MVarId) (action : MetaM α) : IO α :=
  let mctx := [context.mctx, step.mctxAfter].find? (·.findDecl? goal |>.isSome) |>.getD step.mctxBefore
  { context with mctx }.runMetaM {} (goal.withContext action)

private def targetsOf? (stx : Syntax) : Option Syntax :=
  match stx.getKind with
  | ``Term.match | ``Tactic.match => stx[3]
  | ``Tactic.cases | ``Tactic.induction => stx[1]
  | _ => none

private def Visit.judge (visit : Visit) (context : ContextInfo) (origin : Origin) : MetaM Origin := do
  judgeSiblings visit.known context.parentDecl? visit.after
  judgeVariables visit.known origin

/-- Whether the node takes apart something that rests on a `sorry`, so that the hypotheses of its cases do too. -/
private def Visit.splitsOpen (visit : Visit) (context : ContextInfo) (stx : Syntax) (node : InfoTree) : IO Bool := do
  let some targets := targetsOf? stx | return false
  -- Not by their span: in the `match` that `let ⟨a, b⟩ := …` becomes, that covers the body too.
  let isTarget (term : Syntax) := (targets.find? fun part => part.getRange? == term.getRange? && part == term).isSome
  let terms := (InfoTree.context (.commandCtx context.toCommandContextInfo) node).foldInfo (init := []) fun
    | inner, .ofTermInfo term, terms => if isTarget term.stx && !term.isBinder then (inner, term) :: terms else terms
    | _, _, terms => terms
  terms.anyM fun (inner, term) => inner.runMetaM term.lctx do
    discard <| visit.judge context {}
    restsOnSorry visit.known term.expr

/-- Judges the hypotheses that a step has added to its goals. -/
private def Visit.afterStep (visit : Visit) (context : ContextInfo) (step : TacticInfo) (goal : MVarId)
    (origin : Origin) : IO Unit := do
  let { known, .. } := visit
  let first :: _ := step.goalsAfter | return
  let after := { context with mctx := step.mctxAfter }
  let wasReverted := (← known.get).reverted.contains goal
  -- With no `:=`, it takes apart the proof of its first goal.
  let awaitsProof := step.stx.isOfKind ``Parser.Tactic.obtain && step.stx[3].isNone
  let isOpen ← pure (origin.isOpen || wasReverted) <||> after.runMetaM {} (restsOnSorry known (.mvar goal))
    <||> (pure awaitsProof <&&> inGoal context step first (restsOnSorry known (.mvar first)))
  for next in step.goalsAfter.filter (!step.goalsBefore.contains ·) do
    discard <| inGoal context step next (visit.judge context { origin with isOpen })
    if ← pure wasReverted <||> after.runMetaM {} (revertsOpen known goal next) then
      known.modify fun known => { known with reverted := next :: known.reverted }

private partial def Visit.walk (visit : Visit) (context? : Option ContextInfo) (origin : Origin) : InfoTree → IO Unit
  | .hole _ => pure ()
  | .context inner tree => visit.walk (inner.mergeIntoOuter? context?) origin tree
  | node@(.node info children) => do
    let some context := context? | return
    let below (origin : Origin) : IO Unit := do
      let isOpen ← pure origin.isOpen <||> visit.splitsOpen context info.stx node
      children.forM (visit.walk context { origin with isOpen })
    -- The steps that a macro expands to are parts of the one that was written.
    let (.original .., some span) := (info.stx.getHeadInfo, spanOf? visit.source info.stx) | below origin
    match info with
    | .ofTermInfo term =>
      unless isHole term.stx || (targetsOf? term.stx).isSome do return ← below origin
      let origin ← context.runMetaM term.lctx (visit.judge context origin)
      unless isHole term.stx do return ← below origin
      context.runMetaM term.lctx do visit.addGoal span (← Meta.inferType term.expr) false
    | .ofTacticInfo step =>
      let goal :: others := step.goalsBefore | below origin
      let origin ← inGoal context step goal (visit.judge context origin)
      if isHole step.stx then
        return ← inGoal context step goal do visit.addGoal span (← goal.getType) !others.isEmpty
      if let some index := visit.proofs.findIdx? (·.contains span) then
        let isOpen ← inGoal context step goal (restsOnSorry visit.known (.mvar goal))
        return ← visit.reading.modify fun reading =>
          { reading with areOpen := reading.areOpen.modify index fun earlier => some (isOpen || earlier == some true) }
      below origin
      visit.afterStep context step goal origin
    | _ => below origin

/-- A `sorry` that a macro or a tactic such as `stop` puts in has no place of its own. -/
private def unwrittenHoles (command : Position) (log : MessageLog) : Array Hole :=
  let obstacle? := "the declaration uses a `sorry` that is not written out in it"
  (log.toList.find? (·.data.hasTag (· == `hasSorry))).toArray.map fun warning =>
    { start := warning.pos, «end» := warning.pos, command, obstacle? }

/-- As in `lean`, an error ends only its own command. `text` is what follows the header. -/
def findHoles (header : Header) (text : String) (proofs : Array Span) : CheckM HoleReading := do
  let input := mkInputContext text "file"
  let source := input.fileMap
  let reading ← IO.mkRef ({ areOpen := proofs.map fun _ => none } : HoleReading)
  let addHoles (holes : Array Hole) := reading.modify fun reading => { reading with holes := reading.holes ++ holes }
  let addBroken (span : Span) := reading.modify fun reading => { reading with broken := reading.broken.push span }
  let mut (state, position) := (header.state, ({} : ModuleParserState))
  -- Once a command is broken, the state without those that are.
  let mut clean? : Option Command.State := none
  repeat
    let (command, next, log) := parseCommand input (parserContext state) position {}
    if isTerminalCommand command then break
    let whole : Span := ⟨source.toPosition (command.getPos?.getD position.pos), source.toPosition next.pos⟩
    -- The parser has skipped what it could not read.
    if position.recovering || log.hasErrors then addBroken ⟨source.toPosition position.pos, whole.start⟩
    position := next
    let holes := holesIn source whole.start #[] command
    let scopes := state.scopes.modifyHead fun scope => { scope with opts := scope.opts.set `Elab.async false }
    let before := { state with scopes, infoState := { enabled := false } }
    let isWalked := !holes.isEmpty || proofs.any whole.contains
    state ← elaborate { before with infoState.enabled := isWalked } input command none
    let isMisread := next.recovering || log.toList.any (whole.start.lt ·.pos)
    addHoles holes
    if holes.isEmpty && !isMisread && !state.messages.hasErrors then addHoles (unwrittenHoles whole.start state.messages)
    let visit : Visit := { source, before, after := state.env, proofs, reading, known := ← IO.mkRef {} }
    for tree in state.infoState.trees do visit.walk none {} tree
    let after ← clean?.elim (pure state) (elaborate · input command none)
    if isMisread || after.messages.hasErrors then
      addBroken whole
      clean? := clean?.getD before
    else if clean?.isSome then clean? := after
  reading.get

end StpChecker
