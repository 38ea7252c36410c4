def sumOfOdds : Nat → Nat
  | 0 => 0
  | n + 1 => sumOfOdds n + (2 * n + 1)

theorem sumOfOdds_eq_square (n : Nat) : sumOfOdds n = n * n := by
  sorry
