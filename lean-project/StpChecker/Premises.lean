/- The library lemmas that an accepted proof is about. -/
import StpChecker.AddedConstants

namespace StpChecker
open Lean

private def connectives : Array Name := #[
  ``Eq, ``HEq, ``Iff, ``And, ``Or, ``Not, ``True, ``False, ``Exists, ``Nonempty, ``ite, ``dite, ``Decidable.decide]

/--
A function or predicate of its own, such as `Nat.gcd` or `Even`. Every arithmetic statement has types, instances and
the operations of classes, and so have the lemmas that `linarith` and `omega` build their proofs from.
-/
private def isSubject (env : Environment) (name : Name) : Bool :=
  (env.find? name).any fun info =>
    let result := info.type.getForallBody
    let isType := result.isSort && !result.isProp
    let isInstance := result.getAppFn.constName?.any (isClass env)
    !(connectives.contains name || isType || isInstance || isClass env name || info.isCtor || info.isTheorem ||
      env.isProjectionFn name || getReducibilityStatusCore env name == .reducible)

private def tacticNamespaces : Array Name := #[`Lean, `Linear, `Internal, `Simproc, `Tactic, `Meta, `ToInt]

private def isTacticsOwn (name : Name) : Bool :=
  name.isInternalDetail || name.getPrefix.components.any tacticNamespaces.contains

/-- For each identifier, the constants that it may mean. -/
private def namedConstants (header : Header) (scope : Elab.Command.Scope) (proof : Syntax) :
    Array (List Name) := Id.run do
  let mut written : Std.HashSet Name := {}
  let mut names := #[]
  for part in proof.topDown do
    if part.isIdent && !written.contains part.getId then
      written := written.insert part.getId
      let resolved :=
        ResolveName.resolveGlobalName header.state.env scope.opts scope.currNamespace scope.openDecls part.getId
      names := names.push (resolved.map (·.1))
  return names

/--
Named lemmas come first, in the order of the text. Then, by name, those that tactics found and that speak of
a subject of the statement.
-/
def premises (header : Header) (claim : Expr) (proofs : Array (Elab.Command.Scope × Syntax)) (added : AddedConstants) :
    Array String :=
  let theorem? (name : Name) := (header.kernel.find? name).filter (·.isTheorem)
  let used := added.fold (init := NameSet.empty) fun constants _ info =>
    (info.value? (allowOpaque := true)).elim constants (·.foldConsts constants fun name set => set.insert name)
  -- Under `open Nat Real`, `mul_comm` may mean several lemmas, and the term tells which it did.
  let meant (candidates : List Name) := if candidates.length > 1 then candidates.filter used.contains else candidates
  let named := proofs.flatMap (namedConstants header).uncurry
    |>.toList.flatMap meant |>.filter (theorem? · |>.isSome)
  let subjects := claim.getUsedConstants.filter (isSubject header.state.env)
  let found := used.toArray.filter fun name => !isTacticsOwn name &&
    (theorem? name).any (·.type.getUsedConstants.any subjects.contains)
  (named ++ (found.qsort Name.lt).toList).eraseDups.toArray.map (·.toString)

def describeLemmas (header : Header) (names : Array String) : IO (Array Lemma) :=
  names.filterMapM fun name => do
    unless header.state.env.contains name.toName do return none
    let signature ← header.runMeta header.state.env (PrettyPrinter.ppSignature name.toName)
    return some { name, statement := s!"theorem {signature.fmt}" }

end StpChecker
