import Lake
open Lake DSL System

package «stp-checker» where
  leanOptions := #[⟨`autoImplicit, false⟩]

lean_lib StpChecker where
  globs := #[.submodules `StpChecker]

def buildC (pkg : Package) (name : String) : FetchM (Job FilePath) := do
  let source ← inputTextFile (pkg.dir / "c" / s!"{name}.c")
  buildLeanO (pkg.buildDir / s!"{name}.o") source #[] #["-O2", "-DLEAN_EXPORTING"]

target allocator pkg : FilePath := buildC pkg "allocator"

target counters pkg : FilePath := buildC pkg "counters"

@[default_target]
lean_exe «stp-checker» where
  root := `StpChecker.Main
  moreLinkObjs := #[allocator, counters]
  -- The user's libraries, compiled or interpreted, look up Lean's own symbols.
  supportInterpreter := true
