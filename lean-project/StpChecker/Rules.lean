/- The seven families of rewrites. A rule's shape proposes a term; only a lemma that fits its types admits it. -/
import Lean

namespace StpChecker
open Lean Meta

/-- A rewrite at the top of a term. -/
structure Proposal where
  family : String
  result : Expr
  /-- Any of these may justify it. Those that the header lacks are passed over. -/
  lemmas : List Name
  /-- Whether the lemma reads from the result to the term. -/
  reversed : Bool := false

/-- An operation whose operands and result have one type. -/
private structure Operation where
  operator : Expr
  left : Expr
  right : Expr
  /-- The namespace of that type. -/
  home : Name

private def operation? (term : Expr) : MetaM (Option Operation) := do
  let .app (.app operator left) right := term | return none
  let .forallE _ first (.forallE _ second result _) _ ← whnfR (← inferType operator) | return none
  unless first == second && second == result do return none
  return some { operator, left, right, home := (← whnfR result).getAppFn.constName?.getD .anonymous }

private def Operation.on (operation : Operation) : Expr → Expr → Expr :=
  mkApp2 operation.operator

/-- What lemmas call it: `add` for `HAdd.hAdd`, `and` for `And`, `gcd` for `Nat.gcd`. -/
private def Operation.word (operation : Operation) : String :=
  match operation.operator.getAppFn with
  | .const (.str (.str _ owner) last) _ =>
    if owner == last.capitalize && owner.startsWith "H" then (last.drop 1).copy.decapitalize else last
  | .const (.str _ last) _ => last.decapitalize
  | _ => ""

/-- The type's own lemma, Mathlib's generic one, and those of the algebraic classes in core. -/
private def Operation.lemmas (operation : Operation) (name : String) : List Name :=
  [operation.home, .anonymous, `Lean.Grind.Semiring, `Lean.Grind.CommSemiring].map (·.str name)

private def regroupings (outer : Operation) (left? right? : Option Operation) : List Proposal :=
  let lemmas := outer.lemmas s!"{outer.word}_assoc" ++ [``Std.Associative.assoc]
  let same (inner? : Option Operation) := inner?.toList.filter (·.operator == outer.operator)
  let family := "associativity"
  (same left?).map (fun { left, right, .. } => { family, lemmas, result := outer.on left (outer.on right outer.right) }) ++
  (same right?).map fun { left, right, .. } =>
    { family, lemmas, result := outer.on (outer.on outer.left left) right, reversed := true }

/-- The lemmas that spread a factor on one side of `product` over `sum`. -/
private def spreading (product sum : Operation) (onLeft : Bool) : List Name :=
  let (p, s) := (product.word, sum.word)
  let names :=
    if p == "mul" then if onLeft then [s!"mul_{s}", "left_distrib"] else [s!"{s}_mul", "right_distrib"]
    else if onLeft then [s!"{p}_{s}_left"] else [s!"{s}_{p}_right"]
  if [("mul", "add"), ("mul", "sub"), ("and", "or"), ("or", "and")].contains (p, s) then names.flatMap product.lemmas else []

private def distributions (outer : Operation) (left? right? : Option Operation) : List Proposal :=
  let proposal result lemmas reversed : Proposal := { family := "distributivity", result, lemmas, reversed }
  let overRight := right?.toList.map fun sum =>
    proposal (sum.on (outer.on outer.left sum.left) (outer.on outer.left sum.right)) (spreading outer sum true) false
  let overLeft := left?.toList.map fun sum =>
    proposal (sum.on (outer.on sum.left outer.right) (outer.on sum.right outer.right)) (spreading outer sum false) false
  let factored := match left?, right? with
    | some first, some second =>
      if first.operator != second.operator then []
      else if first.left == second.left then
        [proposal (first.on first.left (outer.on first.right second.right)) (spreading first outer true) true]
      else if first.right == second.right then
        [proposal (first.on (outer.on first.left second.left) first.right) (spreading first outer false) true]
      else []
    | _, _ => []
  overRight ++ overLeft ++ factored

private def algebra (term : Expr) : MetaM (List Proposal) := do
  let some outer ← operation? term | return []
  let (left?, right?) := (← operation? outer.left, ← operation? outer.right)
  let lemmas := outer.lemmas s!"{outer.word}_comm" ++ [``Std.Commutative.comm]
  let swapped : Proposal := { family := "commutativity", result := outer.on outer.right outer.left, lemmas }
  return swapped :: regroupings outer left? right? ++ distributions outer left? right?

private def relations (term : Expr) : List Proposal :=
  let arguments := term.getAppArgs
  let turned (head : Expr) := mkAppN head (arguments.swapIfInBounds (arguments.size - 2) (arguments.size - 1))
  let swap (law : Name) : List Proposal := [{ family := "symmetry", result := turned term.getAppFn, lemmas := [law] }]
  let flip (other law : Name) (reversed : Bool) : List Proposal :=
    [{ family := "order", result := turned (.const other term.getAppFn.constLevels!), lemmas := [law], reversed }]
  if term.isAppOfArity ``Eq 3 then swap ``eq_comm
  else if term.isAppOfArity ``Ne 3 then swap ``ne_comm
  else if term.isAppOfArity ``Iff 2 then swap ``Iff.comm
  else if term.isAppOfArity ``GT.gt 4 then flip ``LT.lt ``gt_iff_lt false
  else if term.isAppOfArity ``LT.lt 4 then flip ``GT.gt ``gt_iff_lt true
  else if term.isAppOfArity ``GE.ge 4 then flip ``LE.le ``ge_iff_le false
  else if term.isAppOfArity ``LE.le 4 then flip ``GE.ge ``ge_iff_le true
  else []

/-- `p`, where the term is `¬ p` or a `≠`. -/
private def denied? (term : Expr) : Option Expr :=
  if term.isAppOfArity ``Ne 3 then some (mkAppN (.const ``Eq term.getAppFn.constLevels!) term.getAppArgs) else term.not?

private def deMorgan (term : Expr) : MetaM (List Proposal) := do
  let law (name : Name) (result : Expr) (reversed := false) : List Proposal :=
    [{ family := "de-morgan", result, lemmas := [name], reversed }]
  let denials? (connective : Name) := (term.app2? connective).bind fun (p, q) => return (← denied? p, ← denied? q)
  if let some (p, q) := denials? ``And then return law ``not_or (mkNot (mkOr p q)) true
  if let some (p, q) := denials? ``Or then return law ``Classical.not_and_iff_not_or_not (mkNot (mkAnd p q)) true
  if let some (_, .lam name type body info) := term.app2? ``Exists then
    return (denied? body).elim [] fun p => law ``Classical.not_forall (mkNot (.forallE name type p info)) true
  let some inner := term.not? | return []
  if let some (p, q) := inner.and? then return law ``Classical.not_and_iff_not_or_not (mkOr (mkNot p) (mkNot q))
  if let some (p, q) := inner.app2? ``Or then return law ``not_or (mkAnd (mkNot p) (mkNot q))
  if let some (_, .lam name type body info) := inner.app2? ``Exists then
    return law ``not_exists (.forallE name type (mkNot body) info)
  let .forallE name type body _ := inner | return []
  unless body.hasLooseBVars do return []
  return law ``Classical.not_forall (mkApp2 (.const ``Exists [← getLevel type]) type (.lam name type (mkNot body) .default))

/-- A hypothesis moves past the next binder, unless that one mentions it. -/
private def reordering (term : Expr) : MetaM (List Proposal) := do
  let .forallE _ first (.forallE _ second _ _) info := term | return []
  if second.hasLooseBVars || info.isInstImplicit || !(← isProp first) then return []
  let result ← forallBoundedTelescope term (some 2) fun binders body => mkForallFVars binders.reverse body
  return [{ family := "reordering", result, lemmas := [``forall_comm] }]

def proposals (term : Expr) : MetaM (List Proposal) := do
  let turned := relations term
  unless turned.isEmpty do return turned
  return (← reordering term) ++ (← deMorgan term) ++ (← algebra term)

/-- The text of a proof that `left = right` by this lemma, if it fits. -/
def justify? (law : Name) (left right : Expr) : MetaM (Option String) := withNewMCtxDepth do
  let (arguments, infos, conclusion) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels law))
  let some (source, target) := conclusion.iff? <|> conclusion.eq?.map (·.2) | return none
  unless ← approxDefEq (withReducibleAndInstances (isDefEq source left <&&> isDefEq target right)) do return none
  for argument in arguments, info in infos do
    if ← argument.mvarId!.isAssigned then continue
    unless info.isInstImplicit do return none
    let .some found ← trySynthInstance (← inferType argument) | return none
    argument.mvarId!.assign found
  let text := infos.foldl (fun text info => if info.isExplicit then text ++ " _" else text) law.toString
  return some (if conclusion.iff?.isSome then s!"propext ({text})" else text)

end StpChecker
