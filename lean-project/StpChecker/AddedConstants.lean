/-
The constants that a proof added, and rule 4: its theorem has the statement's type.
The audit (rules 4 to 6) takes these constants, and trusts nothing else in the environment that a proof left.
-/
import StpChecker.Header

namespace StpChecker
open Lean

/-- The constants that a proof added to its header. -/
abbrev AddedConstants := Std.HashMap Name ConstantInfo

def Header.kernel (header : Header) : Kernel.Environment :=
  header.state.env.toKernelEnv

def Header.addedConstants (header : Header) (env : Environment) : AddedConstants :=
  let known := header.kernel.constants
  env.toKernelEnv.constants.foldStage2 (s := {}) fun added name info =>
    if known.contains name then added else added.insert name info

/-- The compiler adds unsafe and partial twins of recursive definitions. The kernel refuses what rests on one. -/
def AddedConstants.safe (added : AddedConstants) : AddedConstants :=
  added.filter fun _ info => !info.isUnsafe && !info.isPartial

def usedConstants (info : ConstantInfo) : Array Name :=
  info.type.getUsedConstants ++ (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)

/--
Unfolds the added constants in a type, such as the matchers that a statement brings with it.
What is left means the same in any extension of the header, so two types can be compared as they stand.
-/
partial def unfoldAdded (added : AddedConstants) (type : Expr) : Expr :=
  if added.isEmpty then type else
  type.replace fun
    | .const name levels => do
      let info ← added[name]?
      guard (info.isTheorem || (info.isDefinition && !info.isUnsafe && !info.isPartial))
      let value ← info.value? (allowOpaque := true)
      return unfoldAdded (added.erase name) (value.instantiateLevelParams info.levelParams levels)
    | _ => none

/-- What a proof has to prove. Its type mentions no added constant. -/
structure Claim where
  name : Name
  levelParams : List Name
  type : Expr

/-- Rule 4. -/
def checkType (claim : Claim) (added : AddedConstants) : CheckM Unit := do
  let some (.thmInfo proved) := added[claim.name]?
    | refuse .forbidden s!"the theorem `{claim.name}` was not declared"
  unless proved.levelParams == claim.levelParams && unfoldAdded added proved.type == claim.type do
    refuse .forbidden "the proved type is not the statement's type"

end StpChecker
