/- The checker process: requests on standard input, replies on standard output. -/
import StpChecker.Errors
import StpChecker.Extract
import StpChecker.Holes
import StpChecker.Proof
import StpChecker.Restate
import StpChecker.Snippet
import StpChecker.SourceFile

namespace StpChecker
open Lean

structure Server where
  settings : Settings
  send : Reply → IO Unit
  watchdog : Watchdog
  headers : IO.Ref Headers

/-- Answers one stage of a request, and goes on only if it passed. -/
private def Server.stage {α : Type} (server : Server) (action : CheckM (α × Reply)) : OptionT IO α := do
  match ← action.run with
  | .ok (result, reply) => server.send reply; return result
  | .error refusal => server.send refusal.toReply; failure

private def Server.header (server : Server) (text : String) : OptionT IO Header := server.stage do
  let start ← IO.monoMsNow
  let libraries := (← server.headers.get).libraries.size
  let header ← loadHeader server.settings (elaborateScreened server.settings) server.headers text
  if (← server.headers.get).libraries.size > libraries then
    -- Waiting for a cancelled proof pays for as long as a new import would take.
    let importMs := (← IO.monoMsNow) - start
    server.watchdog.graceMs.modify (max importMs)
    server.watchdog.resetBaseline
  return (header, { message := header.library.notice })

private def Server.statement (server : Server) (header : Header) (text : String) (describesType : Bool) :
    OptionT IO Statement := server.stage do
  (← server.watchdog.budget).spend fun token => do
    let statement ← Statement.elaborate server.settings header text token
    unless describesType do return (statement, {})
    let type := statement.claim.type
    return (statement, {
      message := ← statement.printType, typeKey? := typeKey type, negatedKey? := negatedKey? type
      canonicalKey? := some (← statement.canonicalKey), meanings := #[← statement.meaning] })

/-- A process that keeps much of what earlier proofs took is retired, before a later one has to be tried twice. -/
private def Server.isBloated (server : Server) : IO Bool :=
  return (← server.watchdog.resident.get) > (← server.watchdog.baseline.get) + server.settings.memoryBytes * 3 / 4

private def Server.checkEach {α : Type} (server : Server) (items : Array α) (check : Budget → α → CheckM Reply) :
    IO Unit := do
  for item in items do
    let budget ← server.watchdog.proofBudget
    let reply : Reply := match ← check budget item |>.run with
      | .ok reply => reply
      | .error refusal => refusal.toReply
    let last ← server.isBloated
    server.send { reply with ms := ← budget.spentMs, last }
    if last then IO.Process.forceExit 0

private def Server.answer (server : Server) : Request → OptionT IO Unit
  | .verify header statement proofs => do
    let batch ← Batch.new server.settings (← server.statement (← server.header header) statement false)
    server.checkEach proofs batch.check
  | .checkStatement header statement => do
    discard <| server.statement (← server.header header) statement true
  | .listErrors header statement proof => do
    let header ← server.header header
    server.stage do
      return ((), { errors := ← listErrors server.settings header (← server.watchdog.proofBudget) statement proof })
  | .describeLemmas header names => do
    server.send { lemmas := ← describeLemmas (← server.header header) names }
  | .extract header module source => do
    let header ← server.header header
    server.stage do return ((), { theorems := ← extract header module.toName source })
  | .readFile imports text proved => do
    readSourceFile server.watchdog server.send (← server.header imports) text proved
  | .checkSnippets header snippets => do
    server.checkEach snippets (checkSnippet server.settings (← server.header header) (← IO.mkRef {}))
  | .findHoles header text proofs => do
    let header ← server.header header
    server.stage do return ((), { holes? := toJson (← findHoles header text proofs) })
  | .rewrite header statement count seed => do
    let statement ← server.statement (← server.header header) statement false
    server.stage do return ((), { variants := ← restate server.settings server.watchdog statement count seed })

private def decode {α : Type} [FromJson α] (text : String) : IO α :=
  IO.ofExcept (Json.parse text >>= fromJson?)

def serve (settings : Settings) : IO Unit := do
  let requests ← IO.getStdin
  let replies ← IO.getStdout
  let send (reply : Reply) : IO Unit := do
    replies.putStr s!"\n{settings.replyTag}{(toJson reply).compress}\n"
    replies.flush
  -- Tactics see an empty input and write to nowhere.
  let nowhere := IO.FS.Stream.ofHandle (← IO.FS.Handle.mk "/dev/null" .readWrite)
  for redirect in [IO.setStdin, IO.setStdout, IO.setStderr] do
    discard <| redirect nowhere
  initSearchPath (← findSysroot)
  let server : Server :=
    { settings, send, watchdog := ← Watchdog.start settings send, headers := ← IO.mkRef {} }
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    discard <| server.answer (← decode line) |>.run

end StpChecker

/-- The status for a fault of the checker's own, which the harness does not hold against the proof. -/
def faultStatus : UInt8 := 70

def main (arguments : List String) : IO Unit := do
  let errors ← IO.getStderr
  try
    StpChecker.serve (← StpChecker.decode (arguments.headD ""))
    IO.Process.forceExit 0
  catch fault =>
    errors.putStrLn (toString fault)
    IO.Process.forceExit faultStatus
