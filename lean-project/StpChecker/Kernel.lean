/- Rule 5: every constant that a proof added passes the kernel, on top of the header and nothing else. -/
import StpChecker.AddedConstants
import StpChecker.Watchdog

namespace StpChecker
open Lean

/--
Theorems that the kernel accepted on top of one header and no added constant, with what each took.
Different proofs often end in the same such term, and its name makes no difference to the kernel; its limits do.
-/
abbrev Certified := Std.HashMap (Bool × List Name × Expr × Expr) Cost

structure KernelCheck where
  header : Header
  certified : IO.Ref Certified
  /-- The source of the kernel's heartbeat and recursion limits; without it, only the proof's budget bounds it. -/
  limits? : Option Options
  budget : Budget

private def toDeclaration : ConstantInfo → CheckM Lean.Declaration
  | .thmInfo info => pure (.thmDecl info)
  | .defnInfo info => pure (.defnDecl info)
  | .opaqueInfo info => pure (.opaqueDecl info)
  | .axiomInfo info => pure (.axiomDecl info)
  | info => refuse .forbidden s!"a proof cannot declare the type `{info.name}`"

private def KernelCheck.add (check : KernelCheck) (kernel : Kernel.Environment) (info : ConstantInfo)
    (standsAlone : Bool) : CheckM Kernel.Environment := do
  let declaration ← toDeclaration info
  let key? := match info with
    | .thmInfo { levelParams, type, value, .. } =>
      if standsAlone then some (check.limits?.isSome, levelParams, type, value) else none
    | _ => none
  let orRefuse (result : Except Kernel.Exception Kernel.Environment) : CheckM Kernel.Environment :=
    match result with
    | .ok kernel => pure kernel
    | .error exception => do refuse .failed (← render (exception.toMessageData {}))
  if let some cost := key?.bind (← check.certified.get).get? then
    check.budget.spent.modify (· + cost)
    return ← check.budget.spend fun _ => orRefuse (kernel.addDeclWithoutChecking declaration)
  let (heartbeats, depth) := check.limits?.elim (0, 0) fun options =>
    (Core.getMaxHeartbeats options, maxRecDepth.get options)
  let before ← check.budget.spent.get
  let kernel ← check.budget.spend fun token =>
    orRefuse (kernel.addDeclCore heartbeats.toUSize depth.toUSize declaration token)
  if let some key := key? then
    let cost := (← check.budget.spent.get) - before
    check.certified.modify (·.insert key cost)
  return kernel

private structure Replay where
  kernel : Kernel.Environment
  pending : AddedConstants

private partial def KernelCheck.replay (check : KernelCheck) (added : AddedConstants) (name : Name) :
    StateT Replay CheckM Unit := do
  let some info := (← get).pending[name]? | return
  modify fun state => { state with pending := state.pending.erase name }
  let needed := (usedConstants info).filter added.contains
  needed.forM (check.replay added)
  let kernel ← check.add (← get).kernel info needed.isEmpty
  modify ({ · with kernel })

def KernelCheck.run (check : KernelCheck) (added : AddedConstants) : CheckM Unit := do
  let pending := added.safe
  (pending.keys.forM (check.replay added)).run' { kernel := check.header.kernel, pending }

end StpChecker
