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

/-- Whether the node takes apart something that rests on a `sorry`, so that the hypotheses of its cases do too. -/
private def Visit.splitsOpen (visit : Visit) (context : ContextInfo) (stx : Syntax) (node : InfoTree) : IO Bool := do
  let some targets := targetsOf? stx >>= spanOf? visit.source | return false
  let terms := (InfoTree.context (.commandCtx context.toCommandContextInfo) node).foldInfo (init := []) fun
    | context, .ofTermInfo term, terms =>
      if (spanOf? visit.source term.stx).any targets.contains then (context, term) :: terms else terms
    | _, _, terms => terms
  terms.anyM fun (context, term) => context.runMetaM term.lctx do
    judgeVariables visit.known false
    restsOnSorry visit.known term.expr

private partial def Visit.walk (visit : Visit) (context? : Option ContextInfo) (inOpenCase : Bool) : InfoTree → IO Unit
  | .hole _ => pure ()
  | .context inner tree => visit.walk (inner.mergeIntoOuter? context?) inOpenCase tree
  | node@(.node info children) => do
    let some context := context? | return
    let { known, .. } := visit
    let below : IO Unit := do
      let inOpenCase ← pure inOpenCase <||> visit.splitsOpen context info.stx node
      children.forM (visit.walk context inOpenCase)
    -- The steps that a macro expands to are parts of the one that was written.
    let (.original .., some span) := (info.stx.getHeadInfo, spanOf? visit.source info.stx) | below
    match info with
    | .ofTermInfo term =>
      unless isHole term.stx do return ← below
      context.runMetaM term.lctx do
        judgeVariables known inOpenCase
        visit.addGoal span (← Meta.inferType term.expr) false
    | .ofTacticInfo step =>
      let goal :: others := step.goalsBefore | below
      inGoal context step goal (judgeVariables known inOpenCase)
      if isHole step.stx then
        return ← inGoal context step goal do visit.addGoal span (← goal.getType) !others.isEmpty
      if let some index := visit.proofs.findIdx? (·.contains span) then
        let isOpen ← inGoal context step goal (restsOnSorry known (.mvar goal))
        return ← visit.reading.modify fun reading =>
          { reading with areOpen := reading.areOpen.modify index fun earlier => some (isOpen || earlier == some true) }
      below
      if step.goalsAfter.isEmpty then return
      let isOpen ← { context with mctx := step.mctxAfter }.runMetaM {} (restsOnSorry known (.mvar goal))
      for next in step.goalsAfter do
        inGoal context step next (judgeVariables known (inOpenCase || isOpen))
    | _ => below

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
    let visit : Visit := { source, before, proofs, reading, known := ← IO.mkRef {} }
    for tree in state.infoState.trees do visit.walk none false tree
    let after ← clean?.elim (pure state) (elaborate · input command none)
    if isMisread || after.messages.hasErrors then
      addBroken whole
      clean? := clean?.getD before
    else if clean?.isSome then clean? := after
  reading.get

end StpChecker
