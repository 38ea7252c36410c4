/- The functions of `c/counters.c`. -/
namespace StpChecker

/-- CPU time, which a busy machine does not add to. -/
def CpuClock := UInt32

instance : Inhabited CpuClock := inferInstanceAs (Inhabited UInt32)

@[extern "stp_process_clock"] opaque CpuClock.ofProcess : BaseIO CpuClock

@[extern "stp_thread_clock"] opaque CpuClock.ofThisThread : BaseIO CpuClock

@[extern "stp_clock_nanos"] private opaque read (clock : CpuClock) : BaseIO UInt64

def CpuClock.nanos (clock : CpuClock) : BaseIO Nat :=
  UInt64.toNat <$> read clock

/-- The allocations that compiled tactics have left out, and that count as heartbeats in the interpreter. -/
@[extern "stp_read_spared_heartbeats"] opaque sparedHeartbeats : BaseIO UInt64

end StpChecker
