/- Rule 2: the statement is one proposition. It is elaborated once for all its proofs. -/
import StpChecker.CanonicalKey
import StpChecker.Definitions
import StpChecker.ForbiddenSyntax
import StpChecker.Meaning
import StpChecker.Snapshot

namespace StpChecker
open Lean Elab

structure Statement where
  header : Header
  text : String
  declaration : Declaration
  claim : Claim
  opening : Opening
  /-- The header's environment with the statement admitted. -/
  env : Environment

/-- Parses the statement with a placeholder for a proof, which must turn out to be the whole proof. -/
private def parseStatement (header : Header) (text : String) : CheckM Declaration := do
  -- On a line of its own, past any comment, and indented further than the statement can be.
  let declaration ← Declaration.parse header.state (text ++ "\n".pushn ' ' text.length ++ "sorry")
  let proof? := match declaration.steps? with
    | some steps => steps[0]?
    | none => declaration.term?
  unless (proof?.bind (·.getPos?)).any (·.byteIdx ≥ text.utf8ByteSize) do
    refuse .failed "a statement must end in `:=` or `:= by`"
  return declaration

/-- The declaration's syntax has been checked, and its proof is not looked at. -/
def Statement.ofDeclaration (header : Header) (text : String) (declaration : Declaration) (token : IO.CancelToken) :
    CheckM Statement := do
  latestOpening.set none
  let admitted := { declaration with value := declaration.value.setArg 1 capturingProof }
  let state ← StpChecker.elaborate header.state declaration.input admitted.toCommand token
  failOnError state.messages
  let some opening ← latestOpening.swap none | refuse .failed "the statement has no goal"
  let added := header.addedConstants state.env
  let some (.thmInfo info) := opening.contexts.term.declName?.bind (added[·]?)
    | refuse .failed "the statement declares no theorem"
  let type := unfoldAdded added info.type
  if type.hasSorry then
    refuse .failed "the statement contains `sorry`"
  if let some name := type.getUsedConstants.find? added.contains then
    refuse .failed s!"the statement rests on its own opaque constant `{name}`"
  let claim := { name := info.name, levelParams := info.levelParams, type }
  return { header, text, declaration, claim, opening, env := state.env }

def Statement.elaborate (settings : Settings) (header : Header) (text : String) (token : IO.CancelToken) :
    CheckM Statement := do
  let declaration ← parseStatement header text
  checkStatementSyntax settings declaration
  checkConfigurations settings (header.untrusted.push declaration.toCommand)
  Statement.ofDeclaration header text declaration token

def Statement.meaning (statement : Statement) : IO (Option String) := do
  let some info := statement.env.find? statement.claim.name | return none
  let shared ← statement.header.commands.head?.elim (IO.mkRef {} : BaseIO _) (pure ·.meanings)
  -- Only what belongs to the header is remembered.
  let (_, known) := (meaningOf statement.claim.type).run statement.env |>.run (← shared.get)
  shared.set known
  return (Id.run ((meaningOf info.type).run statement.env |>.run' known)).key

def Statement.printType (statement : Statement) : IO String :=
  statement.header.runMeta statement.env do
    return shorten (toString (← Meta.ppExpr (← getConstInfo statement.claim.name).type))

def Statement.canonicalKey (statement : Statement) : IO String :=
  statement.header.runMeta statement.header.state.env (StpChecker.canonicalKey statement.claim.type)

def Statement.helperKeys (statement : Statement) (added : AddedConstants) : IO (Array String) :=
  statement.header.runMeta statement.header.state.env (StpChecker.helperKeys statement.claim added)

end StpChecker
