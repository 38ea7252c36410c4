/- Every error in a refused proof, as plain `lean` goes on to find them. The text is as untrusted as any proof. -/
import StpChecker.Lemmas
import StpChecker.WarmUp

namespace StpChecker
open Lean Elab Parser

def maxErrors : Nat := 32

def placeErrors (errors : Array Message) : BaseIO (Array LeanError) :=
  errors.mapM fun error => return { start := error.pos, end? := error.endPos, text := ← render error.data }

def errorsIn (log : MessageLog) : Array Message :=
  log.reportedPlusUnreported.toArray.filter (·.severity == .error)

/-- Of a command that was read only in part, Lean reports these and no others. -/
private def outlivesParseError (error : Message) : Bool :=
  error.data.hasTag (· matches `Elab.synthPlaceholder | `Tactic.unsolvedGoals | `lean.inductionWithNoAlts._namedError)

/-- What may be elaborated for a command, under the rules for the theorem or under those for a lemma. -/
private def screen (settings : Settings) (state : Command.State) (input : InputContext) (earlier : Array Syntax)
    (isTheorem : Bool) (command : Syntax) : CheckM Syntax := do
  checkConfigurations settings (earlier.push command)
  unless isTheorem do
    checkKind state input command
    checkLemmaSyntax settings command
    return command
  let declaration ← Declaration.ofCommand state input command
  checkStatementSyntax settings declaration
  return declaration.toCommand

def listErrors (settings : Settings) (header : Header) (budget : Budget) (statement : String) (proof : Proof) :
    CheckM (Array LeanError) := do
  let lemmas := String.join (proof.lemmas.map (· ++ "\n\n")).toList
  let input := mkInputContext (lemmas ++ statement ++ proof.proof) "proof"
  let offsetAfter (text : String) := text.crlfToLf.utf8ByteSize
  let (statementStart, statementEnd) := (offsetAfter lemmas, offsetAfter (lemmas ++ statement))
  let mut (state, position) := (header.state, ({} : ModuleParserState))
  let mut (commands, errors, isMisread) := (#[], #[], false)
  while errors.size < maxErrors do
    let (parsed, next, log) ← budget.spend fun _ => do return parseCommand input (parserContext state) position {}
    (position, errors, isMisread) := (next, errors ++ errorsIn log, isMisread || log.hasErrors)
    if parsed.isOfKind ``Command.eoi then break
    let start := (parsed.getPos?.getD 0).byteIdx
    if start ≥ statementEnd && !isMisread then refuse .forbidden "only one command is allowed"
    let isTheorem := statementStart ≤ start && start < statementEnd
    let some command ← budget.spend fun _ =>
      try some <$> screen settings state input (header.untrusted ++ commands) isTheorem parsed
      -- Past a parse error, Lean may take any stray word for a command.
      catch refusal => if isMisread then pure none else throw refusal
      | break
    commands := commands.push command
    discard <| warmUp budget.watchdog header.library #[command]
    state ← budget.spend (elaborateUntrusted settings state input command)
    errors := errors ++ (errorsIn state.messages).filter (!parsed.hasMissing || outlivesParseError ·)
  budget.spend fun _ => placeErrors (errors.take maxErrors)

end StpChecker
