/- A hash of a statement's elaborated type, blind to the names and brackets of its variables. -/
import StpChecker.AddedConstants

namespace StpChecker
open Lean

/-- Universe variables count by their order of appearance. -/
private def levelKey (parameters : Array Name) : Level → UInt64
  | .zero | .mvar _ => 1
  | .succ level => mixHash 2 (levelKey parameters level)
  | .max left right => hash [3, levelKey parameters left, levelKey parameters right]
  | .imax left right => hash [4, levelKey parameters left, levelKey parameters right]
  | .param name => mixHash 5 (hash (parameters.idxOf name))

/-- `Expr.hash` keeps 32 bits, too few for millions of conjectures. -/
private partial def termKey (parameters : Array Name) (term : Expr) : StateM (Std.HashMap Expr UInt64) UInt64 := do
  if let some key := (← get)[term]? then return key
  let node (label : String) (parts : List Expr) :=
    return (hash (toString (label, ← parts.mapM (termKey parameters))))
  let key ← match term with
    | .mdata _ inner => termKey parameters inner
    | .bvar index => node s!"variable {index}" []
    | .sort level => node s!"sort {levelKey parameters level}" []
    | .const name levels => node s!"constant {name} {levels.map (levelKey parameters)}" []
    | .lit (.natVal value) => node s!"number {value}" []
    | .lit (.strVal value) => node s!"string {value}" []
    | .app function argument => node "application" [function, argument]
    | .lam _ type body _ => node "function" [type, body]
    | .forallE _ type body _ => node "quantifier" [type, body]
    | .letE _ type value body _ => node "definition" [type, value, body]
    | .proj name index inner => node s!"field {name} {index}" [inner]
    | .fvar _ | .mvar _ => node s!"open {term}" []
  modify (·.insert term key)
  return key

def typeKey (type : Expr) : String :=
  toString (Id.run ((termKey (collectLevelParams {} type).params type).run' {}))

/-- Where the whole type is `¬ p`, the key of `p`. -/
def negatedKey? (type : Expr) : Option String :=
  type.consumeMData.not?.map typeKey

end StpChecker
