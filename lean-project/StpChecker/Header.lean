/- Rule 1: the header elaborates. Headers share the imports, and the first commands, that they have in common. -/
import StpChecker.Message
import StpChecker.Protocol

namespace StpChecker
open Lean Elab

structure Library where
  imports : Array Import
  env : Environment
  /-- Imported constants that are known to rest on allowed axioms alone. -/
  audited : IO.Ref (Std.HashSet Name)
  /-- The tactics whose index of it has been built, with the heartbeats that each took. -/
  indexes : IO.Ref (List (String × Nat))
  /-- Why its compiled tactics did not load; empty if they did. -/
  notice : String

/-- See `Meaning.lean`. -/
structure Meaning where
  key : String
  restsOnSorry : Bool
  deriving Inhabited

/-- An entry holds wherever its name stands for that very object. -/
abbrev Meanings := NameMap (ConstantInfo × Meaning)

/-- One command of a header, and where things stand after it. -/
structure HeaderCommand where
  parsed : Syntax
  next : Parser.ModuleParserState
  state : Command.State
  /-- Of the constants of all the headers that share this command. -/
  meanings : IO.Ref Meanings
  /-- The commands so far that follow `untrustedMark`. -/
  untrusted : Array Syntax

structure Header where
  library : Library
  state : Command.State
  /-- It has set `warningAsError`, which is off in `state`. -/
  refusesWarnings : Bool
  /-- Last first. -/
  commands : List HeaderCommand

/-- What a server's client added to a header follows this comment. The harness has it too, in src/lean/header.ts. -/
private def untrustedMark : String := "\n-- What follows is untrusted.\n"

def Header.untrusted (header : Header) : Array Syntax :=
  header.commands.head?.elim #[] (·.untrusted)

/-- Elaborates the last of some untrusted commands, or refuses it. -/
abbrev Screen := Command.State → Parser.InputContext → Array Syntax → CheckM Command.State

/-- Older headers are forgotten, and elaborated again when next used. -/
def maxHeaders : Nat := 64

structure Headers where
  libraries : Array Library := #[]
  /-- Newest first. -/
  recent : List (String × Header) := []

private def defaultOptions : Options :=
  Options.empty |>.set `autoImplicit false |>.set `Elab.async false

private def importLibrary (settings : Settings) (imports : Array Import) : CheckM Library := do
  let imported ← EIO.toBaseIO (ε := IO.Error) do
    unsafe enableInitializersExecution
    settings.dynlibs.forM loadDynlib
    let notice ← tryCatch (do settings.compiledTactics.forM loadDynlib; return "") (return toString ·)
    let env ← importModules imports defaultOptions (trustLevel := 1024) (leakEnv := true) (loadExts := true)
      (plugins := settings.plugins)
    return (env, notice)
  match imported with
  | .ok (env, notice) => return { imports, notice, env := env.setMainModule `_stdin, audited := ← IO.mkRef {}, indexes := ← IO.mkRef [] }
  | .error fault => refuse .failed (toString fault)

def failOnError (log : MessageLog) : CheckM Unit := do
  if let some error := firstError? log then
    refuse .failed (← renderError error)

def parserContext (state : Command.State) : Parser.ParserModuleContext :=
  let scope := state.scopes.head!
  { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }

/-- Elaborates one command, with no linters and no info trees. Errors are in the new state's messages. -/
def elaborate (state : Command.State) (input : Parser.InputContext) (command : Syntax)
    (token? : Option IO.CancelToken) : CheckM Command.State := do
  let context : Command.Context :=
    { fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := token? }
  match ← (Command.elabCommand command).run context |>.run { state with messages := {} } |>.toBaseIO with
  | .error exception => refuse .failed (← render exception.toMessageData)
  | .ok (_, state) =>
    -- A header can turn on `Elab.async`, and then errors arrive from other threads.
    let snapshots := state.snapshotTasks.flatMap (·.get.getAll)
    let messages := snapshots.foldl (· ++ ·.diagnostics.msgLog) state.messages
    return { state with messages, snapshotTasks := #[] }

private def commonBytes (left right : String) : Nat := Id.run do
  let (left, right) := (left.toUTF8, right.toUTF8)
  let mut count := 0
  while count < min left.size right.size && left[count]! == right[count]! do
    count := count + 1
  return count

/-- The commands of a recent header that this one starts with, last first. -/
private def sharedCommands (recent : List (String × Header)) (library : Library) (input : Parser.InputContext) :
    List HeaderCommand := Id.run do
  let mut (longest, shared) := (0, [])
  for (text, header) in recent do
    if text.utf8ByteSize ≤ longest || header.library.imports != library.imports then continue
    let common := commonBytes text input.inputString
    if common > longest then
      (longest, shared) := (common, header.commands.dropWhile (·.next.pos.byteIdx > common))
  -- What follows the last of them may be more of that command.
  let last :: before :: _ := shared | return []
  let (parsed, next, _) := Parser.parseCommand input (parserContext before.state) before.next {}
  return if parsed.structEq last.parsed && next.pos == last.next.pos then shared else shared.tail

private def elaborateBody (library : Library) (screen : Screen) (input : Parser.InputContext)
    (start : Parser.ModuleParserState) (shared : List HeaderCommand) : CheckM Header := do
  let trustedBytes := (input.inputString.splitOn untrustedMark).head!.utf8ByteSize
  let mut commands := shared
  let mut untrusted := shared.head?.elim #[] (·.untrusted)
  let meanings ← shared.head?.elim (IO.mkRef {} : BaseIO _) (pure ·.meanings)
  let mut state := shared.head?.elim { Command.mkState library.env {} defaultOptions with infoState.enabled := false } (·.state)
  let mut position := shared.head?.elim start (·.next)
  repeat
    let (command, next, messages) := Parser.parseCommand input (parserContext state) position {}
    failOnError messages
    if command.isOfKind ``Parser.Command.eoi then break
    if command.isOfKind ``Parser.Command.exit then refuse .failed "a header cannot contain `#exit`"
    if command.getTailPos?.any (·.byteIdx ≤ trustedBytes) then
      state ← elaborate state input command none
    else
      untrusted := untrusted.push command
      state ← screen state input untrusted
    failOnError state.messages
    position := next
    commands := { parsed := command, next, state, meanings, untrusted } :: commands
  -- A statement is elaborated with `sorry` for a proof, and that warning must not refuse it.
  let scopes := state.scopes.modifyHead fun scope =>
    { scope with opts := scope.opts |>.set `Elab.async false |>.set `warningAsError false }
  let refusesWarnings := warningAsError.get state.scopes.head!.opts
  return { library, state := { state with scopes }, refusesWarnings, commands }

def loadHeader (settings : Settings) (screen : Screen) (headers : IO.Ref Headers) (text : String) : CheckM Header := do
  if let some header := (← headers.get).recent.lookup text then
    return header
  let input := Parser.mkInputContext text "header"
  let (importSyntax, position, messages) ← Parser.parseHeader input
  failOnError messages
  let imports := headerToImports importSyntax
  let library ← match (← headers.get).libraries.find? (·.imports == imports) with
    | some library => pure library
    | none => do
      let library ← importLibrary settings imports
      headers.modify fun headers => { headers with libraries := headers.libraries.push library }
      pure library
  let header ← elaborateBody library screen input position (sharedCommands (← headers.get).recent library input)
  headers.modify fun headers => { headers with recent := ((text, header) :: headers.recent).take maxHeaders }
  return header

/-- Runs `action` where a statement would be elaborated. -/
def Header.runMeta {α : Type} (header : Header) (env : Environment) (action : MetaM α) : IO α := do
  let scope := header.state.scopes.head!
  let context : Core.Context := {
    fileName := "header", fileMap := default, options := scope.opts, maxHeartbeats := 0
    currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  return (← action.toIO context { env }).1

end StpChecker
