/- What the harness and the checker say to each other: one JSON object a line. -/
import Lean.Data.Json
import Lean.Data.Position
import Lean.Setup

namespace StpChecker
open Lean

/-- Fixed for the life of the process; its only argument. -/
structure Settings where
  /-- Starts every reply line. A proof cannot know it, so nothing that it prints passes for a reply. -/
  replyTag : String
  axioms : Array String
  /-- A proof that runs longer is cancelled; if it does not stop, the process ends. -/
  timeoutMs : Nat
  /-- A proof that takes more ends the process. -/
  memoryBytes : Nat
  /-- Whether a failure's message is formatted. -/
  messages : Bool
  /-- Whether tactic proofs share their first steps. Off, every proof is elaborated whole. -/
  stepwise : Bool
  /-- Off only in tests, which show that the audit holds without it. -/
  syntaxCheck : Bool
  dynlibs : Array System.FilePath
  plugins : Array Plugin
  /-- The library's tactics as machine code, after what that calls. If one does not load, they are interpreted. -/
  compiledTactics : Array System.FilePath
  deriving FromJson

/-- Whether compiled code may decide a goal. Lean gives each such use an axiom of its own. -/
def Settings.allowsNative (settings : Settings) : Bool :=
  settings.axioms.contains "Lean.ofReduceBool"

structure Proof where
  proof : String
  lemmas : Array String
  deriving FromJson

/-- A whole file, all of it untrusted. -/
structure Snippet where
  text : String
  /-- It counts only where it is under that of the settings. -/
  timeoutMs : Nat
  /-- Whether checking goes on after an error. -/
  allErrors : Bool
  deriving FromJson

structure Span where
  start : Position
  «end» : Position
  deriving BEq, FromJson, ToJson

inductive Request where
  /-- Answered by `header`, `statement`, and a `proof` for each proof. -/
  | verify (header statement : String) (proofs : Array Proof)
  /-- Answered by `header` and `statement`, with the statement's type as its message, and its keys. -/
  | checkStatement (header statement : String)
  /-- Answered by `header` and `errors`. -/
  | listErrors (header statement : String) (proof : Proof)
  /-- Answered by `header` and `lemmas`. -/
  | describeLemmas (header : String) (names : Array String)
  /-- Answered by `header` and `theorems`. The header imports the module that has this source. -/
  | extract (header module source : String)
  /-- Answered by `header`, for the file's imports, and then as `readSourceFile` says. -/
  | readFile (imports text : String) (proved : Array Nat)
  /-- Answered by `header`, which has the imports of them all, and `messages` and `sorries` for each snippet. -/
  | checkSnippets (header : String) (snippets : Array Snippet)
  /-- Answered by `header` and `holes`. The `proofs` are those that have replaced holes of the text. -/
  | findHoles (header text : String) (proofs : Array Span)
  /-- Answered by `header`, `statement`, and at most `count` `variants`. -/
  | rewrite (header statement : String) (count seed : Nat)
  deriving FromJson

inductive RefusalKind where
  | failed | «sorry» | forbidden | timeout | memory

def RefusalKind.toString : RefusalKind → String
  | .failed => "failed"
  | .sorry => "sorry"
  | .forbidden => "forbidden"
  | .timeout => "timeout"
  | .memory => "memory"

structure Refusal where
  kind : RefusalKind
  message : String

abbrev CheckM := ExceptT Refusal IO

def refuse {α : Type} (kind : RefusalKind) (message : String) : CheckM α :=
  throw { kind, message }

structure LeanError where
  start : Position
  end? : Option Position
  text : String
  deriving ToJson

structure Lemma where
  name : String
  statement : String
  deriving ToJson

structure LeanMessage where
  severity : String
  start : Position
  end? : Option Position
  text : String
  deriving ToJson

structure Sorry where
  start : Position
  «end» : Position
  goal : String
  deriving ToJson, BEq

structure Extracted where
  id : String
  header : String
  statement : String
  proof : String
  premises : Array String
  deriving ToJson

/-- A statement in other words, with the theorem that the two are equivalent. Its proof is not yet checked. -/
structure Variant where
  statement : String
  typeKey : String
  families : Array String
  equivalence : String
  proof : String
  deriving ToJson

/-- The outcome of one stage of a request. A refused header or statement ends the request. -/
structure Reply where
  verdict : String := "ok"
  message : String := ""
  premises : Array String := #[]
  /-- The proof stands only if plain `lean` accepts it too. -/
  needsPlainLean : Bool := false
  typeKey? : Option String := none
  negatedKey? : Option String := none
  canonicalKey? : Option String := none
  helperKeys : Array String := #[]
  /-- Where the theorems of a file's command start. -/
  lines : Array Nat := #[]
  /-- Of each of those, or of the statement. None for one that rests on `sorry`. -/
  meanings : Array (Option String) := #[]
  lemmas : Array Lemma := #[]
  messages : Array LeanMessage := #[]
  sorries : Array Sorry := #[]
  theorems : Array Extracted := #[]
  variants : Array Variant := #[]
  errors : Array LeanError := #[]
  /-- A `HoleReading`. -/
  holes? : Option Json := none
  ms : Float := 0
  /-- The process ends after this reply. -/
  last : Bool := false
  deriving ToJson

def Refusal.toReply (refusal : Refusal) : Reply :=
  { verdict := refusal.kind.toString, message := refusal.message }

end StpChecker
