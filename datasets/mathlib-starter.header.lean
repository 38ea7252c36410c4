import Mathlib
set_option maxHeartbeats 400000
open Nat
