/- A type as text. Printing can lose what a numeral or a coercion meant, so the caller reads each wording back. -/
import Lean

namespace StpChecker
open Lean Meta

/-- How many numerals show their type. -/
inductive Detail where
  | bare | leading | all

/-- The plainest first. -/
def details : List Detail := [.bare, .leading, .all]

/-- Marks the first numeral of each proposition that Lean would not take for a `Nat`. -/
private partial def markLeading (term : Expr) : StateM Bool Expr := do
  if term.isAppOfArity ``OfNat.ofNat 3 || term.isAppOfArity ``OfScientific.ofScientific 5 then
    if (← get) || term.getAppArgs[0]!.isConstOf ``Nat then return term
    set true
    return term.setOption `pp.numericTypes true
  match term with
  | .app .. =>
    if [``Eq, ``Ne, ``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``Dvd.dvd].any term.isAppOf then set false
    return mkAppN term.getAppFn (← term.getAppArgs.mapM markLeading)
  | .lam name type body info => return .lam name (← markLeading type) (← markLeading body) info
  | .forallE name type body info => return .forallE name (← markLeading type) (← markLeading body) info
  | _ => return term

def wordTerm (detail : Detail) (term : Expr) : MetaM String := do
  let shown := [`pp.funBinderTypes, `pp.coercions.types, `pp.letVarTypes, `pp.deepTerms, `pp.proofs]
  let detailed (options : Options) := (shown.foldl (·.set · true) options)
    |>.set `pp.numericTypes (detail matches .all) |>.set `pp.maxSteps 1000000
    -- A pattern such as `n.succ` does not parse.
    |>.set `pp.fieldNotation (detail matches .bare)
  let term := if detail matches .leading then (markLeading term).run' false else term
  return (← withOptions detailed (ppExpr term)).pretty (width := 1000000)

private def bracket (info : BinderInfo) (names type : String) : String :=
  match info with
  | .default => s!" ({names} : {type})"
  | .implicit => s!" \{{names} : {type}}"
  | .strictImplicit => s!" ⦃{names} : {type}⦄"
  | .instImplicit => s!" [{names} : {type}]"

/-- What follows a theorem's name, with the first `binders` of the type before the colon. -/
partial def wordSignature (detail : Detail) (binders : Nat) (type : Expr) (sharing := "") : MetaM String := do
  let (binders + 1, .forallE name domain body info) := (binders, type) | return s!" : {← wordTerm detail type}"
  let isHypothesis ← isProp domain
  let fallback := if info.isInstImplicit then `inst else if isHypothesis then `h else `x
  let name := (← getLCtx).getUnusedName (if name.hasMacroScopes then fallback else name)
  let sharesNext := binders > 0 && !info.isInstImplicit && body.isForall && body.binderInfo == info &&
    body.bindingDomain! == domain
  let own ← if sharesNext then pure "" else bracket info s!"{sharing}{name}" <$> wordTerm detail domain
  withLocalDecl name info domain fun bound =>
    (own ++ ·) <$> wordSignature detail binders (body.instantiate1 bound) (if sharesNext then s!"{sharing}{name} " else "")

end StpChecker
