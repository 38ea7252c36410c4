/- A goal in the middle of a proof, as the signature of a theorem that stands alone. -/
import StpChecker.RestsOnSorry

namespace StpChecker
open Lean Meta Elab

structure StatedGoal where
  /-- What follows a theorem's name, up to its `:=`. -/
  signature : String := ""
  /-- The names that it gives to the inaccessible variables, as `rename_i` takes them. -/
  hidden : Array String := #[]
  /-- Each `let` variable, with the name of the hypothesis that gives its value. -/
  values : Array (String × String) := #[]
  /-- What it leaves out, since that rests on a `sorry`. -/
  withheld : Array String := #[]
  deriving ToJson

/-- Gives each variable that no text can name a name of its own, and returns those. -/
private def withAllNamed (context : LocalContext) : LocalContext × Array String := Id.run do
  let mut (named, hidden, later) := (context, [], ({} : NameSet))
  for local_ in (context.decls.toList.filterMap id).reverse do
    if local_.isImplementationDetail then continue
    if local_.userName.hasMacroScopes || later.contains local_.userName then
      let base := local_.userName.eraseMacroScopes
      let name := named.getUnusedName (if base.isAtomic && !base.isInternal && base != `this then base else `h)
      (named, hidden) := (named.setUserName local_.fvarId name, name.toString :: hidden)
    later := later.insert local_.userName
  return (named, hidden.toArray)

/-- From the most readable to the most exact. -/
private def styles : List (List (Name × Bool)) :=
  let plain := [`pp.funBinderTypes, `pp.coercions.types, `pp.proofs, `pp.deepTerms].map (·, true)
  -- `k.succ` is no pattern.
  let prefixed := (`pp.fieldNotation, false) :: plain
  let typed := (`pp.numericTypes, true)
  [plain, typed :: plain, prefixed, typed :: prefixed, (`pp.analyze, true) :: prefixed, (`pp.all, true) :: plain]

private def printSignature (variables : Array Expr) (target : Expr) (hidden : Array String) : MetaM String := do
  let mut binders := #[]
  let locals ← variables.toList.mapM (·.fvarId!.getDecl)
  let isExact := getPPAll (← getOptions)
  for group in locals.splitBy (·.type == ·.type) do
    let type := group.head!.type
    let printed := Format.nest 2 (← ppExpr type)
    if (← isClass? type).isNone then
      binders := binders.push f!"({" ".intercalate (group.map (·.userName.toString))} : {printed})"
    else for local_ in group do
      let isNamed := isExact || !hidden.contains local_.userName.toString
      binders := binders.push (if isNamed then f!"[{local_.userName} : {printed}]" else f!"[{printed}]")
  let parts := Format.join (binders.toList.map (Format.line ++ ·)) ++ " :" ++ .line ++ (← ppExpr target)
  return (Format.group (.nest 4 parts)).pretty 100

private def readsBackAs (signature : String) (type : Expr) (levels : List Name) : MetaM Bool := do
  let .ok command := Parser.runParserCategory (← getEnv) `command s!"theorem goal{signature} := sorry" | return false
  let parts := command[1][2]
  let read : TermElabM Bool := Term.withoutErrToSorry <| Term.elabBinders parts[0].getArgs fun variables => do
    let target ← Term.elabType parts[1][1]
    Term.synthesizeSyntheticMVarsNoPostponing
    let read ← instantiateMVars (← mkForallFVars variables target)
    -- A `match` is read back as a definition of its own.
    pure !read.hasExprMVar <&&> withOptions (smartUnfolding.set · false) (isDefEq read type)
  tryCatchRuntimeEx (withLCtx {} #[] (read.run' { declName? := `goal } { levelNames := levels })) fun _ => pure false

/-- Section variables bring their own universes to each theorem, and these cannot be declared again. -/
private def withOwnLevels (declared : List Name) (term : Expr) : Expr :=
  term.replaceLevel fun
    | .param name => if declared.contains name then none else some (.param (name.appendAfter "'"))
    | _ => none

/-- Lean makes theorems of the proofs inside a declaration's statement. Outside it, each becomes a first hypothesis. -/
private partial def withAuxiliariesBound (outside : Environment) (type : Expr) (count : Nat) : MetaM (Expr × Nat) := do
  let env ← getEnv
  let isAuxiliary (name : Name) := !outside.contains name && (env.find? name).any (·.isTheorem)
  let some auxiliary := type.find? (·.constName?.any isAuxiliary) | return (type, count)
  withLocalDeclD ((`aux).appendIndexAfter count) (← inferType auxiliary) fun bound => do
    let type := type.replace fun part => if part == auxiliary then bound else none
    withAuxiliariesBound outside (← mkForallFVars #[bound] type) (count + 1)

/-- The first `count` binders of the closed type are the signature's own. -/
private def signatureOf? (outside : Command.State) (type : Expr) (count : Nat) (hidden : Array String) :
    MetaM (Option String) := withLCtx {} #[] do
  let declared := outside.scopes.head!.levelNames
  let (type, count) ← withAuxiliariesBound outside.env type count
  let used := declared ++ (collectLevelParams {} type).params.toList
  let type := withOwnLevels declared ((← getMCtx).levelMVarToParam used.contains (fun _ => false) type).expr
  let levels := (collectLevelParams {} type).params.toList
  let own := levels.filter (!declared.contains ·) |>.map toString
  let universes := if own.isEmpty then "" else ".{" ++ ", ".intercalate own ++ "}"
  styles.findSomeM? fun style => do
    let signature ← withOptions (style.foldl fun options (name, isOn) => options.set name isOn) <|
      forallBoundedTelescope type count (printSignature · · hidden)
    return if ← readsBackAs signature type levels then some (universes ++ signature) else none

/-- The goal is `target` in the local context, whose variables have been judged. An error says why it cannot be stated. -/
def stateGoal (known : IO.Ref Reliance) (outside : Command.State) (target : Expr) :
    ExceptT String MetaM StatedGoal := do
  let target := (← instantiateMVars target).cleanupAnnotations
  if target.getAppFn.isMVar then throwThe String "Lean cannot tell its type"
  unless ← isProp target do throwThe String s!"it is data, of the type `{← ppExpr target}`, and not a proof"
  if ← restsOnSorry known target then throwThe String "its goal rests on a `sorry`"
  if target.hasExprMVar then throwThe String s!"its goal is not yet determined: {← ppExpr target}"
  let (named, hidden) := withAllNamed (← getLCtx)
  let mut (context, stated) := (LocalContext.empty, ({ hidden } : StatedGoal))
  for local_ in named do
    let (name, type) := (local_.userName, (← instantiateMVars local_.type).cleanupAnnotations)
    let isClosed (term : Expr) := !term.hasExprMVar && !term.hasAnyFVar (!context.contains ·)
    if local_.isImplementationDetail then continue
    if (← known.get).isOpen local_.fvarId then
      stated := { stated with withheld := stated.withheld.push name.toString }
    else if isClosed type then
      let value? ← local_.value?.mapM instantiateMVars
      let value? := if ← isProp type then none else value?.filter isClosed
      context := context.mkLocalDecl local_.fvarId name type
      let some value := value? | continue
      let equation := named.getUnusedName (name.appendAfter "_def")
      context := context.mkLocalDecl (← mkFreshFVarId) equation (← mkEq local_.toExpr value)
      stated := { stated with values := stated.values.push (name.toString, equation.toString) }
  if target.hasAnyFVar (!context.contains ·) then
    throwThe String "its goal speaks of the declaration that it is part of"
  let some signature ← signatureOf? outside (context.mkForall context.getFVars target) context.size hidden
    | throwThe String s!"its goal cannot be stated outside its proof: {← ppExpr target}"
  return { stated with signature }

end StpChecker
