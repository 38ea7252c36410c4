/- A hash of a statement's type up to the order of its binders and hypotheses, and the direction of its relations. -/
import StpChecker.Labelling
import StpChecker.TypeKey

namespace StpChecker
open Lean Meta

/-- Each with its converse. Both take the same arguments, of which the two sides are the last. -/
private def converses : List (Name × Name) :=
  [(``GT.gt, ``LT.lt), (``GE.ge, ``LE.le), (``Superset, ``HasSubset.Subset), (``SSuperset, ``HasSSubset.SSubset)]

private def symmetric : List Name := [``Eq, ``Iff, `Nat.ModEq, `Int.ModEq]

private structure Growing where
  nodes : Array TermNode := #[]
  /-- The numbers of bound variables and of universes. -/
  variables : Std.HashMap Name Nat := {}

private abbrev TreeM := StateRefT Growing MetaM

private def addNode (label : String) (children : Array Nat := #[]) (isOrdered := true) (name? : Option Name := none) :
    TreeM Nat :=
  modifyGet fun { nodes, variables } =>
    let variables := name?.elim variables (variables.insertIfNew · variables.size)
    let node := { label := hash label, children, isOrdered, variable? := name?.map (variables[·]!) }
    (nodes.size, { nodes := nodes.push node, variables })

private def addLevel : Level → TreeM Nat
  | .zero | .mvar _ => addNode "zero"
  | .succ level => do addNode "successor" #[← addLevel level]
  | .max left right => do addNode "max" #[← addLevel left, ← addLevel right] (isOrdered := false)
  | .imax left right => do addNode "imax" #[← addLevel left, ← addLevel right]
  | .param name => addNode "universe" (name? := name)

/-- `¬ p` is `p → False`, so that `p` counts as a hypothesis. -/
private def tidy (term : Expr) : Expr :=
  let refutes (claim : Expr) := Expr.forallE `h claim (.const ``False []) .default
  match term.cleanupAnnotations.headBeta with
  | .app (.const ``Not _) claim => refutes claim
  | mkApp3 (.const ``Ne levels) type left right => refutes (mkApp3 (.const ``Eq levels) type left right)
  | other => other

/-- Any two of one type are equal, and the one that Lean finds depends on the wording. -/
private def isIrrelevant (term : Expr) : MetaM Bool := do
  let type ← inferType term
  return type.isAppOf ``Decidable || type.isAppOf ``DecidablePred || (← isProp type)

mutual

private partial def addTerm (term : Expr) : TreeM Nat := withIncRecDepth do
  checkSystem "canonical key"
  let term := tidy term
  if ← isIrrelevant term then return ← addNode "proof"
  match term with
  | .fvar id => addNode "variable" (name? := id.name)
  | .sort level => addNode "sort" #[← addLevel level]
  | .const name levels => addNode s!"constant {name}" (← levels.toArray.mapM addLevel)
  | .lit (.natVal value) => addNode s!"number {value}"
  | .lit (.strVal value) => addNode s!"string {value}"
  | .proj name index inner => addNode s!"field {name} {index}" #[← addTerm inner]
  | .app .. =>
    if term.isAppOfArity ``Exists 2 then addNode "exists" (← addWitnesses term) (isOrdered := false)
    else addApplication term.getAppFn term.getAppArgs
  | .forallE _ type body _ =>
    if ← isProp term then addNode "for all" (← addAssumptions term) (isOrdered := false)
    else addNode "function type" (← addBinder type body (return #[← addTerm ·]))
  | .lam _ type body _ => addNode "function" (← addBinder type body (return #[← addTerm ·]))
  | .letE name type value body _ => withLetDecl name type value fun bound => do
    addNode "let" (← #[type, value, body.instantiate1 bound].mapM addTerm) (name? := bound.fvarId!.name)
  | _ => throwError "not a closed term"

private partial def addApplication (function : Expr) (arguments : Array Expr) : TreeM Nat := do
  let plain : TreeM Nat := do addNode "application" (← (#[function] ++ arguments).mapM addTerm)
  let .const name levels := function | plain
  unless arguments.size ≥ 2 && arguments.size == (← getConstInfo name).type.getForallArity do return ← plain
  let (parameters, sides) := (arguments.pop.pop, arguments.extract (arguments.size - 2))
  if let some converse := converses.lookup name then
    addApplication (.const converse levels) (parameters ++ sides.reverse)
  else if symmetric.contains name then
    let relation ← addTerm (mkAppN function parameters)
    addNode "symmetric" #[relation, ← addNode "sides" (← sides.mapM addTerm) (isOrdered := false)]
  else plain

/-- The binder, and then what `rest` makes of the body. -/
private partial def addBinder (type body : Expr) (rest : Expr → TreeM (Array Nat)) : TreeM (Array Nat) :=
  withLocalDeclD `x type fun bound => do
    let binder ← addNode "binder" #[← addTerm type] (name? := bound.fvarId!.name)
    return #[binder] ++ (← rest (body.instantiate1 bound))

/-- The binders, the hypotheses and the conclusion. A hypothesis `p ∧ q` counts as two. -/
private partial def addAssumptions (term : Expr) : TreeM (Array Nat) := withIncRecDepth do
  let .forallE _ type body _ := tidy term | return #[← addNode "conclusion" #[← addTerm term]]
  unless ← isProp type do return ← addBinder type body addAssumptions
  withLocalDeclD `h type fun proof =>
    return (← addConjuncts type (return #[← addTerm ·])) ++ (← addAssumptions (body.instantiate1 proof))

/-- The binders and conditions of `∃ x > 0, ∃ y, …`. -/
private partial def addWitnesses (term : Expr) : TreeM (Array Nat) :=
  addConjuncts term fun part => do
    let some (type, predicate) := part.app2? ``Exists | return #[← addTerm part]
    addBinder type (predicate.app (.bvar 0)) addWitnesses

private partial def addConjuncts (term : Expr) (add : Expr → TreeM (Array Nat)) : TreeM (Array Nat) :=
  withIncRecDepth do
    let some (left, right) := (tidy term).and? | add (tidy term)
    return (← addConjuncts left add) ++ (← addConjuncts right add)

end

/-- A type that is too large for these limits keeps its `typeKey`. -/
def canonicalKey (type : Expr) : MetaM String :=
  withTheReader Core.Context ({ · with maxHeartbeats := 20000 * 1000, maxRecDepth := 2000 }) <| withCurrHeartbeats <|
    tryCatchRuntimeEx
      (do
        let (_, { nodes, variables }) ← (addTerm type).run {}
        return toString (canonicalHash nodes variables.size))
      fun _ => return typeKey type

/-- The type, and what it is without its first binders. -/
private def tails : Expr → List Expr
  | type@(.forallE _ _ body _) => type :: tails body
  | type => [type]

/-- The keys of the theorems that a proof states beside its own. What a tactic splits off, as `name._proof_1`, is in no text. -/
def helperKeys (claim : Claim) (added : AddedConstants) : MetaM (Array String) := do
  let mut keys := #[]
  for (name, info) in added do
    let isNested := added.contains name.getPrefix
    if name == claim.name || (isNested && (name.updatePrefix .anonymous).isInternal) then continue
    let type := unfoldAdded added info.type
    if type.getUsedConstants.any added.contains || !(← isProp type) then continue
    -- One from `where` or `let rec` may begin with variables of the theorem around it.
    let written := if isNested then (tails type).filter (!·.hasLooseBVars) else [type]
    keys := keys ++ (← written.mapM canonicalKey)
  return keys.qsort

end StpChecker
