/- The time and memory limits, kept by a thread of their own. -/
import Std.Sync.Mutex
import Std.Internal.UV.System
import StpChecker.Counters
import StpChecker.Protocol

namespace StpChecker

/-- Resident memory. On Linux it leaves out mapped files, so the import does not count. -/
def residentBytes : IO Nat := do
  if System.Platform.isOSX then
    return (← Std.Internal.UV.System.getrusage).maxRSS.toNat * 1024
  let status ← IO.FS.readFile "/proc/self/status"
  let kilobytes := (status.splitOn "RssAnon:").getLast!.trimAsciiStart.takeWhile Char.isDigit
  return kilobytes.toNat! * 1024

private structure Watch where
  /-- The reading of `Watchdog.clock` at which the proof's time is up. -/
  deadlineNanos : Nat
  timeoutMs : Nat
  processNanosAtStart : Nat
  memoryCeiling : Nat
  token : IO.CancelToken
  /-- Wall-clock time is counted in ticks, so that a suspended process loses none. -/
  waitedMs : Nat := 0
  cancelledMs : Nat := 0

structure Watchdog where
  private mk ::
  private settings : Settings
  /-- Of the thread that runs proofs. Lean builds the index for `exact?` on others, once, and no proof pays for it. -/
  private clock : CpuClock
  /-- Locked while the last reply is sent, so that a proof cannot be answered twice. -/
  private watch : Std.Mutex (Option Watch)
  /-- The latest reading of `residentBytes`. -/
  resident : IO.Ref Nat
  /-- Resident memory right after the latest import or index. -/
  baseline : IO.Ref Nat
  /-- How long a cancelled proof has to stop before the process ends. -/
  graceMs : IO.Ref Nat

private def tickMs : Nat := 20

private def overdue (timeoutMs : Nat) : Refusal :=
  { kind := .timeout, message := s!"over the time limit of {timeoutMs} ms" }

private def processNanos : BaseIO Nat := CpuClock.ofProcess >>= CpuClock.nanos

/-- A proof that sleeps uses no CPU time. One that gets a tenth of a core is not taken for it. -/
private def Watch.isAsleep (watch : Watch) : BaseIO Bool := do
  let workedMs := ((← processNanos) - watch.processNanosAtStart) / 1000000
  return watch.waitedMs > 10 * max watch.timeoutMs workedMs + 5000

private def Watchdog.inspect (watchdog : Watchdog) (send : Reply → IO Unit) : IO Unit := do
  let { settings, .. } := watchdog
  let resident ← residentBytes
  watchdog.resident.set resident
  watchdog.watch.atomically do
    let some watch ← get | return
    let now ← watchdog.clock.nanos
    let giveUp (refusal : Refusal) : IO Unit := do
      let ms := (now + watch.timeoutMs * 1000000 - watch.deadlineNanos) / 1000000
      send { refusal.toReply with ms := ms.toFloat, last := true }
      IO.Process.forceExit 0
    if resident > watch.memoryCeiling then
      giveUp { kind := .memory, message := s!"over the memory limit of {settings.memoryBytes / 2 ^ 20} MB" }
    if watch.cancelledMs > (← watchdog.graceMs.get) then
      giveUp (overdue watch.timeoutMs)
    if now > watch.deadlineNanos || (← watch.isAsleep) then
      watch.token.set
    let cancelledMs := if ← watch.token.isSet then watch.cancelledMs + tickMs else 0
    set (some { watch with waitedMs := watch.waitedMs + tickMs, cancelledMs })

/-- Call it on the thread that will run the proofs. -/
def Watchdog.start (settings : Settings) (send : Reply → IO Unit) : IO Watchdog := do
  let watchdog : Watchdog :=
    ⟨settings, ← CpuClock.ofThisThread, ← Std.Mutex.new none, ← IO.mkRef (← residentBytes), ← IO.mkRef 0,
      ← IO.mkRef 500⟩
  discard <| IO.asTask (prio := .dedicated) do
    repeat
      IO.sleep tickMs.toUInt32
      watchdog.inspect send
  return watchdog

def Watchdog.resetBaseline (watchdog : Watchdog) : IO Unit := do
  let resident ← residentBytes
  watchdog.resident.set resident
  watchdog.baseline.set resident

private def Watchdog.setWatch (watchdog : Watchdog) (watch? : Option Watch) : IO Unit :=
  watchdog.watch.atomically (set watch?)

/-- What some work took. -/
structure Cost where
  nanos : Nat := 0
  heartbeats : Nat := 0
  /-- See `sparedHeartbeats`. -/
  spared : Nat := 0

private def Cost.combine (operation : Nat → Nat → Nat) (left right : Cost) : Cost :=
  ⟨operation left.nanos right.nanos, operation left.heartbeats right.heartbeats, operation left.spared right.spared⟩

instance : Add Cost := ⟨.combine (· + ·)⟩

instance : Sub Cost := ⟨.combine (· - ·)⟩

/-- One proof's allowance. Steps that it shares with earlier proofs are charged as if it had run them. -/
structure Budget where
  private mk ::
  watchdog : Watchdog
  /-- Where the memory limit counts from. -/
  private memoryFloor : IO Nat
  spent : IO.Ref Cost
  timeoutMs : Nat

def Watchdog.budget (watchdog : Watchdog) : IO Budget := do
  let floor ← watchdog.resident.get
  return ⟨watchdog, pure floor, ← IO.mkRef {}, watchdog.settings.timeoutMs⟩

/--
A proof could use what earlier ones freed on top of its limit, so that counts from the import.
If what they still hold puts it over, the harness tries it again in a new process.
-/
def Watchdog.proofBudget (watchdog : Watchdog) : IO Budget :=
  return ⟨watchdog, watchdog.baseline.get, ← IO.mkRef {}, watchdog.settings.timeoutMs⟩

def Budget.atMost (budget : Budget) (timeoutMs : Nat) : Budget :=
  { budget with timeoutMs := min budget.timeoutMs timeoutMs }

def Budget.spentMs (budget : Budget) : IO Float :=
  return ((← budget.spent.get).nanos / 1000).toFloat / 1000

def Budget.isExhaustedBy (budget : Budget) (nanos : Nat) : IO Bool :=
  return (← budget.spent.get).nanos + nanos > budget.timeoutMs * 1000000

/-- Runs `action` on what is left of the budget. Once its token is set, its result is void. -/
def Budget.spend {α : Type} (budget : Budget) (action : IO.CancelToken → CheckM α) : CheckM α := do
  let { watchdog, memoryFloor, spent, timeoutMs } := budget
  let memoryCeiling := (← memoryFloor) + watchdog.settings.memoryBytes
  let read : IO Cost := return ⟨← watchdog.clock.nanos, ← IO.getNumHeartbeats, (← sparedHeartbeats).toNat⟩
  let token ← IO.CancelToken.new
  let start ← read
  let deadlineNanos := start.nanos + timeoutMs * 1000000 - (← spent.get).nanos
  watchdog.setWatch (some { deadlineNanos, timeoutMs, processNanosAtStart := ← processNanos, memoryCeiling, token })
  let result ← (action token).run.toBaseIO
  watchdog.setWatch none
  let stop ← read
  spent.modify (· + (stop - start))
  if ← token.isSet <||> budget.isExhaustedBy 0 then
    throw (overdue timeoutMs)
  match result with
  | .ok result => ExceptT.mk (pure result)
  | .error fault => refuse .failed (toString fault)

end StpChecker
