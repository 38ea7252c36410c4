/- Rule 6: every axiom that a proof rests on is allowed, by its full name. -/
import StpChecker.AddedConstants

namespace StpChecker
open Lean

/-- `native_decide` and `bv_decide` declare such an axiom after compiled code has evaluated its Boolean. -/
private def isNativeAxiom (info : ConstantInfo) : Bool :=
  info.name.components.contains `_native && info.type.eq?.any fun (_, _, value) => value.isConstOf ``true

/--
It walks the constants itself: `collectAxioms` relies on summaries stored with the imports,
which can miss an axiom behind an inductive type (leanprover/lean4#15226).
-/
def checkAxioms (settings : Settings) (header : Header) (added : AddedConstants) : CheckM Unit := do
  let audited ← header.library.audited.get
  let kernel := header.kernel
  let mut seen : Std.HashSet Name := {}
  let mut stack := added.safe.keys
  let mut unwanted := #[]
  repeat
    let name :: rest := stack | break
    stack := rest
    if audited.contains name || seen.contains name then continue
    seen := seen.insert name
    let some info := added[name]? <|> kernel.find? name | refuse .failed s!"unknown constant `{name}`"
    if info matches .axiomInfo _ then
      let allowed := if added.contains name then settings.allowsNative && isNativeAxiom info
        else settings.axioms.contains name.toString
      unless allowed do unwanted := unwanted.push name
    stack := (usedConstants info).toListAppend stack
    if let .inductInfo type := info then
      stack := type.ctors ++ type.all ++ stack
  if unwanted.contains ``sorryAx then
    refuse .sorry "the proof rests on `sorry`"
  if let some name := unwanted[0]? then
    refuse .forbidden s!"the proof rests on the axiom `{name}`, which is not in `verify.axioms`"
  header.library.audited.modify fun audited => seen.fold (init := audited) fun audited name =>
    if header.library.env.isImportedConst name then audited.insert name else audited

end StpChecker
