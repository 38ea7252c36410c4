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
private def styles : List (List Name) :=
  let plain := [`pp.funBinderTypes, `pp.coercions.types, `pp.proofs, `pp.deepTerms]
  [plain, `pp.numericTypes :: plain, `pp.analyze :: plain, `pp.all :: plain]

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
    pure !read.hasExprMVar <&&> isDefEq read type
  tryCatchRuntimeEx (withLCtx {} #[] (read.run' {} { levelNames := levels })) fun _ => pure false

/-- The goal is `target` in the local context, whose variables have been judged. An error says why it cannot be stated. -/
def stateGoal (known : IO.Ref Reliance) (declaredLevels : List Name) (target : Expr) :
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
  withLCtx context ((← getLocalInstances).filter (context.containsFVar ·.fvar)) do
    let type ← mkForallFVars context.getFVars target
    let levels := (collectLevelParams {} type).params.toList
    let own := levels.filter (!declaredLevels.contains ·) |>.map toString
    let universes := if own.isEmpty then "" else ".{" ++ ", ".intercalate own ++ "}"
    for style in styles do
      let signature ← withOptions (style.foldl (·.set · true)) (printSignature context.getFVars target hidden)
      if ← readsBackAs signature type levels then return { stated with signature := universes ++ signature }
    throwThe String s!"its goal cannot be stated outside its proof: {← ppExpr target}"

end StpChecker
