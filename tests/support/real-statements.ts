/** Signatures whose truth turns on how Lean reads arithmetic, or on where a search looks. */

const POSITIVE = "(a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c)";

export const FALSE_OVER_REALS = [
  ": (1 : ℝ) / 3 = 0.33",
  "(x : ℝ) : x / x = 1",
  "(x : ℝ) : x * x⁻¹ = 1",
  "(x : ℝ) (h : 0 < x) : (x + 1)⁻¹ > 1 / 2",
  "(x : ℝ) (h : 1 < x) : (x ^ 3) ^ (1 / 3) = x",
  "(x : ℝ) (h : 0 < x) : x ^ (-2 : ℤ) ≤ 4",
  "{x y : ℝ} : |x - y| ≤ |(|x| - |y|)|",
  "(x y : ℝ) (h : abs (x - 1 / 3) < 0.1) : min x y + max x (y / 2) = x + y",
  ": ∀ x : ℝ, x ∈ Set.Icc 0 (1 / 2) → x * (1 - x) < 1 / 4",
  ": ∀ x ∈ Set.Ioi (2 : ℝ), x ∉ Set.Ico (3 : ℝ) 4",
  "(x : ℝ) (h : 4 - x / 2013 = x / 671) : x = 2012",
  "(x : ℝ) : x ^ 2 = 4 ↔ x = 2",
  "(x : ℝ) (h : x > 2010 ∧ x ≠ 2011) : ¬ (x < 2012 ∨ x = 0)",
  `${POSITIVE} (h : a + b + c = 17 / 13) : a * b * c ≥ 1 / 100`,
  `${POSITIVE} (h : a * b * c = 1) : a + b + c ≤ 500`,
  `${POSITIVE} (h : 1 / (a + 2) + 2 / (b + 2) = 1 / 31) : a + 2 * b ≥ 300 + c`,
  `${POSITIVE} : a / (b + c) + b / (c + a) + c / (a + b) > 3 / 2`,
  `${POSITIVE} : a / (a + b) + b / (b + c) + c / (c + a) > 1.1`,
  "(n : ℕ) (x : ℝ) (h : 0 < x) : (1 + x) ^ n ≤ 1 + n * x",
  "(n : ℕ) : ((n - 1 : ℕ) : ℝ) = n - 1",
  "(k : ℤ) (x : ℝ) (h : k % 2 = 1) (hx : x = k / 2) : x = (k / 2 : ℤ)",
  "(p q : ℚ) (h : p + 3 * q = 1 / 7) : |p| * q⁻¹ ≤ 2.5",
];

export const TRUE_OVER_REALS = [
  "(x : ℝ) : x / 0 = 0⁻¹",
  "(x : ℝ) : x ^ (1 / 3) = 1",
  "(x : ℝ) : x * 0.1 + x * 0.2 = x * 0.3",
  "(x y : ℝ) : |x + y| ≤ |x| + |y|",
  "(x y : ℝ) : (x + y) ^ 5 - x ^ 5 - y ^ 5 - 5 * x * y * (x + y) * (x ^ 2 + x * y + y ^ 2) = 0",
  "(x : ℝ) (h : x ∈ Set.Ioo 0 1) : x ^ 2 < x",
  "(x : ℝ) (h : 1 / 2 = 0) : x < x + 1 / 2",
  "(n : ℕ) (x : ℝ) (h : x = n - 1) : x + 1 = n",
  "(k : ℤ) : ((k % -2 : ℤ) : ℝ) ≥ 0",
  "(x : ℝ) (h : 0 < x) : ∀ x : ℝ, x ≤ 0 → x < 1",
  `${POSITIVE} (h : a * b * c = 1) : a + b + c ≥ 3`,
  `${POSITIVE} : a / (b + c) + b / (c + a) + c / (a + b) ≥ 3 / 2`,
];
