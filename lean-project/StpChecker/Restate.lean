/-
Variants of a statement. Each is elaborated from its own text, and so is its equivalence, which counts only if its two
sides are exactly the statement's type and the variant's. The harness checks the proof, as it would any other.
-/
import StpChecker.Rewrite
import StpChecker.Statement
import StpChecker.TypeKey
import StpChecker.Watchdog
import StpChecker.Wording

namespace StpChecker
open Lean Meta

private partial def withoutAnnotations (term : Expr) : Expr :=
  term.replace fun
    | .mdata _ inner => some (withoutAnnotations inner)
    | _ => none

/-- `a > b` is `b < a` by definition, so a variant that only flips orders is barely one. -/
private partial def withOrdersUnflipped (term : Expr) : Expr :=
  term.replace fun part => do
    let (_, plain) ← [(``GT.gt, ``LT.lt), (``GE.ge, ``LE.le)].find? (part.isAppOfArity ·.1 4)
    return mkAppN (.const plain part.getAppFn.constLevels!) ((part.getAppArgs.map withOrdersUnflipped).swapIfInBounds 2 3)

private structure Job where
  settings : Settings
  statement : Statement
  /-- With the statement's own matchers still folded, so that they print as `match`. -/
  type : Expr
  token : IO.CancelToken

private def Job.runMeta {α : Type} (job : Job) (action : MetaM α) : IO α :=
  job.statement.header.runMeta job.statement.env <|
    withTheReader Core.Context ({ · with cancelTk? := some job.token }) action

/-- A plain theorem, so that it can be another's helper. -/
private def Job.theorem (job : Job) (name : Name) (signature : String) : String :=
  let { header, claim, .. } := job.statement
  let levels := claim.levelParams.filter (!header.state.scopes.head!.levelNames.contains ·) |>.map toString
  let universes := if levels.isEmpty then "" else s!".\{{", ".intercalate levels}}"
  s!"theorem {name}{universes}{signature} := by"

private def Job.readBack? (job : Job) (text : String) : IO (Option Expr) := do
  let statement ← (Statement.elaborate job.settings job.statement.header text job.token).run
  return statement.toOption.map (withoutAnnotations ·.claim.type)

/-- The first wording that reads back as a type that `fits`. -/
private def Job.firstWording? (job : Job) (wordings : List (IO String)) (fits : Expr → IO Bool) :
    IO (Option (String × Expr)) :=
  wordings.findSomeM? fun wording => do
    let text ← wording
    let some type ← job.readBack? text | return none
    return if ← fits type then some (text, type) else none

/-- How many of the type's binders stand before the statement's colon. -/
private def Job.binders (job : Job) : Nat :=
  let { «meta», tactic, .. } := job.statement.opening.snapshot
  let goal := (instantiateMVarsCore «meta».mctx («meta».mctx.getDecl tactic.goals.head!).type).1
  job.type.getNumHeadForalls - (withoutAnnotations goal).getNumHeadForalls

/-- All that the statement claims, in its own words. -/
private def Job.source (job : Job) : String :=
  let signature := job.statement.declaration.signature
  let text (part : Syntax) := (part.getSubstring? false false).elim "" (·.toString)
  if signature[0].getNumArgs == 0 then text signature[1][1] else s!"∀ {text signature[0]}, {text signature[1][1]}"

private partial def Job.freshName (job : Job) (suffix : String) : Name :=
  let { declaration, claim, header, .. } := job.statement
  if header.state.env.contains (claim.name.appendAfter suffix) then job.freshName (suffix ++ "'")
  else declaration.name[0].getId.appendAfter suffix

private structure Draft where
  type : Expr
  proof : String
  families : Array String

private def Job.variant? (job : Job) (number : Nat) (draft : Draft) : IO (Option Variant) := do
  let { header, env, claim, .. } := job.statement
  let meant := withoutAnnotations (unfoldAdded (header.addedConstants env) draft.type)
  -- Lean may try to evaluate two terms that differ, such as a large power at two types, and run out of depth.
  let isMeant (type : Expr) := job.runMeta <|
    tryCatchRuntimeEx (withReducibleAndInstances (isDefEq type meant)) fun _ => return false
  let wordings := details.map fun detail =>
    job.theorem (job.freshName s!"_v{number}") <$> job.runMeta (wordSignature detail job.binders draft.type)
  let some (statement, type) ← job.firstWording? wordings isMeant | return none
  let words (type : Expr) := details.map fun detail => job.runMeta (wordTerm detail type)
  let equivalences := (pure job.source :: words job.type).flatMap fun left => (words draft.type).map fun right =>
    return job.theorem (job.freshName s!"_v{number}_iff") s!" :\n    ({← left}) ↔\n    ({← right})"
  let sides := mkIff (withoutAnnotations claim.type) type
  let some (equivalence, _) ← job.firstWording? equivalences (return · == sides) | return none
  let families := draft.families.toList.eraseDups.toArray
  return some { statement, typeKey := typeKey type, families, equivalence, proof := s!"\n  exact Iff.of_eq ({draft.proof})" }

private structure Progress where
  generator : StdGen
  /-- Walks that it may still take. -/
  walks : Nat
  /-- The keys of the types met so far, as they stand and with their orders unflipped. -/
  seen : List String
  seenUnflipped : List String
  /-- Drafts that differ from an earlier one by flipped orders alone. They come last. -/
  reserve : Array Draft := #[]
  variants : Array Variant := #[]

private partial def Job.nextDraft? (job : Job) : StateT Progress IO (Option Draft) := do
  let progress ← get
  if progress.walks == 0 then
    set { progress with reserve := progress.reserve.drop 1 }
    return progress.reserve[0]?
  let ({ term, proof? }, { generator, families }) ←
    job.runMeta (rewrite job.type |>.run job.statement.header.state.env |>.run { generator := progress.generator })
  let progress := { progress with generator, walks := progress.walks - 1 }
  set progress
  let (key, unflipped) := (typeKey term, typeKey (withOrdersUnflipped term))
  if progress.seen.contains key then return ← job.nextDraft?
  let draft : Draft := { type := term, proof := proof?.getD "rfl", families }
  if progress.seenUnflipped.contains unflipped then
    set { progress with seen := key :: progress.seen, reserve := progress.reserve.push draft }
    job.nextDraft?
  else
    set { progress with seen := key :: progress.seen, seenUnflipped := unflipped :: progress.seenUnflipped }
    return some draft

/-- Adds a variant if the next draft can be worded. False once there is no draft. -/
private def Job.advance (job : Job) : StateT Progress IO Bool := do
  let some draft ← job.nextDraft? | return false
  let { variants, .. } ← get
  if let some variant ← job.variant? (variants.size + 1) draft then
    unless variant.typeKey == typeKey job.statement.claim.type || variants.any (·.typeKey == variant.typeKey) do
      modify ({ · with variants := variants.push variant })
  return true

/-- There are at most `2 * count` drafts. Each has the limits of one proof, and one that passes them is the last. -/
def restate (settings : Settings) (watchdog : Watchdog) (statement : Statement) (count seed : Nat) :
    CheckM (Array Variant) := do
  let type := withoutAnnotations ((statement.env.find? statement.claim.name).elim statement.claim.type (·.type))
  let mut progress : Progress := {
    generator := mkStdGen seed, walks := 64 + 16 * count
    seen := [typeKey type], seenUnflipped := [typeKey (withOrdersUnflipped type)] }
  for _ in [0:2 * count] do
    let before := progress
    let step := (← watchdog.budget).spend fun token => (Job.advance { settings, statement, type, token }).run before
    let (drafted, after) ← tryCatch step fun refusal =>
      if before.variants.isEmpty then throw refusal else pure (false, before)
    progress := after
    if !drafted || progress.variants.size == count then break
  return progress.variants

end StpChecker
