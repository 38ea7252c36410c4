/-
One random walk over a type, which rewrites some of its terms. The proof grows with the walk: a rule's lemma where it
rewrote, congruence above that, and `rfl` elsewhere. It spells out no term, since the two sides determine them all.
-/
import StpChecker.Rules

namespace StpChecker
open Lean Meta

/-- The chance, in percent, that the walk rewrites a term that it meets. -/
def rewriteChance : Nat := 35

def maxRewrites : Nat := 32

structure RandomWalk where
  generator : StdGen
  /-- One for each rewrite so far. -/
  families : Array String := #[]

/-- It reads the header's environment, which alone may lend lemmas: the statement's own has the statement admitted. -/
abbrev WalkM := ReaderT Environment (StateRefT RandomWalk MetaM)

structure Rewritten where
  term : Expr
  /-- That the old term equals the new; `none` if nothing changed. -/
  proof? : Option String := none

private def Rewritten.argument (rewritten : Rewritten) : String :=
  rewritten.proof?.elim "rfl" (s!"({·})")

private def below (bound : Nat) : WalkM Nat :=
  modifyGet fun walk =>
    let (value, generator) := randNat walk.generator 0 (bound - 1)
    (value, { walk with generator })

private def admit? (term : Expr) (proposal : Proposal) : WalkM (Option Rewritten) := do
  let { result, lemmas, reversed, .. } := proposal
  if result == term then return none
  let (left, right) := if reversed then (result, term) else (term, result)
  let some proof ← (lemmas.filter (← read).contains).findSomeM? (justify? · left right) | return none
  return some { term := result, proof? := some (if reversed then s!"Eq.symm ({proof})" else proof) }

private def rewriteTop (term : Expr) : WalkM Rewritten := do
  if (← get).families.size ≥ maxRewrites || (← below 100) ≥ rewriteChance then return { term }
  let mut untried ← proposals term
  repeat
    let index ← below untried.length
    let some proposal := untried[index]? | break
    if let some rewritten ← admit? term proposal then
      modify fun walk => { walk with families := walk.families.push proposal.family }
      return rewritten
    untried := untried.eraseIdx index
  return { term }

private def joined (term : Expr) (congruence : String) (first second : Rewritten) : Rewritten :=
  { term, proof? := (first.proof? <|> second.proof?).map fun _ => s!"{congruence} {first.argument} {second.argument}" }

mutual

partial def rewrite (term : Expr) : WalkM Rewritten := do
  let top ← rewriteTop term
  let parts ← rewriteParts top.term
  if top.proof?.isSome && parts.proof?.isSome then return joined parts.term "Eq.trans" top parts
  return { term := parts.term, proof? := top.proof? <|> parts.proof? }

/-- What a later type depends on stays as it is, and so do proofs and implicit arguments. -/
partial def rewriteParts (term : Expr) : WalkM Rewritten := do
  match term with
  | .app function argument =>
    let .forallE _ _ result info ← whnf (← inferType function) | return { term }
    if result.hasLooseBVars then return { term }
    let function ← rewriteParts function
    let argument ← if info.isExplicit && !(← isProof argument) then rewrite argument else pure { term := argument }
    let term := Expr.app function.term argument.term
    if function.proof?.isSome then return joined term "congr" function argument
    return { term, proof? := argument.proof?.map (s!"congrArg _ ({·})") }
  | .lam name type body info => rewriteUnder "funext" name type body info (Expr.lam name type · info)
  | .forallE name type body info =>
    unless ← isProp term do return { term }
    if body.hasLooseBVars || info.isInstImplicit || !(← isProp type) then
      return ← rewriteUnder "forall_congr" name type body info (Expr.forallE name type · info)
    let (type, body) := (← rewrite type, ← rewrite body)
    return joined (.forallE name type.term body.term info) "implies_congr" type body
  | _ => return { term }

partial def rewriteUnder (congruence : String) (name : Name) (type body : Expr) (info : BinderInfo)
    (close : Expr → Expr) : WalkM Rewritten :=
  withLocalDecl name info type fun bound => do
    let { term, proof? } ← rewrite (body.instantiate1 bound)
    return { term := close (term.abstract #[bound]), proof? := proof?.map (s!"{congruence} fun _ => {·}") }

end

end StpChecker
