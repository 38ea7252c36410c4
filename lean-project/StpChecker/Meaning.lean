/- A hash of what a type means: of the type, and of the definitions in its file that it rests on. -/
import StpChecker.TypeKey

namespace StpChecker
open Lean

/-- The state holds the meanings of the file's own constants. -/
abbrev MeaningM := ReaderT Environment (StateM Meanings)

mutual

/-- `unopened` are constants that go by their names, since the term is part of their own declaration. -/
partial def meaningOf (term : Expr) (unopened : List Name := []) : MeaningM Meaning := do
  let env ← read
  let mut own : NameMap Meaning := {}
  for name in term.getUsedConstants do
    unless env.isImportedConst name || unopened.contains name do
      own := own.insert name (← meaningOfConstant name)
  let opened := term.replace fun
    | .const name levels => (own.find? name).map fun meaning => .const (.mkSimple meaning.key) levels
    | _ => none
  return { key := typeKey opened, restsOnSorry := term.hasSorry || own.any fun _ => (·.restsOnSorry) }

/-- The name of a definition does not count, since Lean numbers those that it makes. Nor does a theorem's proof. -/
partial def meaningOfConstant (name : Name) : MeaningM Meaning := do
  let env ← read
  let some found := env.find? name | return { key := name.toString, restsOnSorry := false }
  if let some (known, meaning) := (← get).find? name then
    if unsafe ptrEq known found then return meaning
  let combine (label : Name) (parts : List Meaning) : Meaning :=
    { key := toString (hash (label, parts.map (·.key))), restsOnSorry := parts.any (·.restsOnSorry) }
  let meaning ← match found with
    | .thmInfo info => do
      pure (combine `theorem [← meaningOf info.type, { ← meaningOf info.value with key := "" }])
    | .defnInfo info => do
      let unopened := if info.safety == .safe then [] else name :: info.all
      pure (combine `def [← meaningOf info.type, ← meaningOf info.value unopened])
    | .inductInfo info => do
      let members := info.all.flatMap fun type => type :: (isInductiveCore? env type).elim [] (·.ctors)
      combine name <$> (members.filterMap env.find?).mapM (meaningOf ·.type members)
    | info => do pure (combine name [← meaningOf info.type])
  modify (·.insert name (found, meaning))
  return meaning

end

end StpChecker
