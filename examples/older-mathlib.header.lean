import Mathlib
import Aesop
set_option maxHeartbeats 400000
open Real Nat Rat
section NotInPrompts
/- Notation and names of the Mathlib of 2024 and early 2025. See docs/older-mathlib.md. -/

-- A part of Mathlib may lack this namespace.
namespace Topology end Topology

-- The priority settles the choice on a Mathlib that still has the notation.
syntax (priority := high) "∑ " term:max (" : " term)? " in " term ", " term:67 : term
syntax (priority := high) "∏ " term:max (" : " term)? " in " term ", " term:67 : term
macro_rules
  | `(∑ $x $[: $t]? in $s, $f) => `(Finset.sum $s fun $x $[: $t]? ↦ $f)
  | `(∏ $x $[: $t]? in $s, $f) => `(Finset.prod $s fun $x $[: $t]? ↦ $f)

open Lean Elab Command in
run_cmd
  -- `old new`, with `new` sought in the namespace of `old` first. A name alone has gained `₀`. `!` is `protected`.
  let renamed := "
abs_add abs_add_le
add_eq_zero_iff add_eq_zero
add_left_eq_self add_eq_right
add_left_neg neg_add_cancel
add_neg_self add_neg_cancel
add_right_eq_self add_eq_left
add_right_neg add_neg_cancel
add_sub_cancel' add_sub_cancel_left
add_sub_cancel'_right add_sub_cancel
and_false_iff and_false
and_true_iff and_true
differentiable_id' differentiable_fun_id
differentiableAt_id' differentiableAt_fun_id
div_div_cancel' div_div_cancel₀
div_le_div
div_le_div_iff
div_le_div_left div_le_div_iff_of_pos_left
div_le_div_of_le_left div_le_div_of_nonneg_left
div_le_div_of_le_of_nonneg div_le_div_of_nonneg_right
div_le_div_right div_le_div_iff_of_pos_right
div_le_iff
div_le_iff' div_le_iff₀'
div_le_of_nonneg_of_le_mul div_le_of_le_mul₀
div_le_one_of_le
div_lt_div
div_lt_div' div_lt_div₀'
div_lt_div_iff
div_lt_div_left div_lt_div_iff_of_pos_left
div_lt_div_of_lt div_lt_div_of_pos_right
div_lt_div_of_lt_left div_lt_div_of_pos_left
div_lt_div_right div_lt_div_iff_of_pos_right
div_lt_iff
div_lt_iff' div_lt_iff₀'
eq_of_le_of_le eq_of_le_of_ge
false_and_iff false_and
false_or_iff false_or
gt_of_ge_of_gt lt_of_le_of_lt'
gt_of_gt_of_ge lt_of_lt_of_le'
gt_trans lt_trans'
iff_false_iff iff_false
iff_true_iff iff_true
inv_le inv_le_comm₀
inv_le_inv
inv_le_inv_of_le inv_anti₀
inv_le_of_inv_le
inv_le_one inv_le_one_of_one_le₀
inv_le_one_iff
inv_lt inv_lt_comm₀
inv_lt_inv
inv_lt_inv_of_lt inv_strictAnti₀
inv_lt_of_inv_lt
inv_lt_one inv_lt_one_of_one_lt₀
inv_lt_one_iff
inv_mul_le_iff
inv_mul_lt_iff
inv_pos_le_iff_one_le_mul inv_le_iff_one_le_mul₀
inv_pos_lt_iff_one_lt_mul inv_lt_iff_one_lt_mul₀
le_div_iff
le_div_iff' le_div_iff₀'
le_inv le_inv_comm₀
le_of_not_le le_of_not_ge
le_of_not_lt le_of_not_gt
le_of_pow_le_pow_left
le_or_lt le_or_gt
lt_div_iff
lt_div_iff' lt_div_iff₀'
lt_iff_le_not_le lt_iff_le_not_ge
lt_iff_not_le lt_iff_not_ge
lt_inv lt_inv_comm₀
lt_of_le_not_le lt_of_le_not_ge
lt_of_mul_self_lt_mul_self
lt_of_not_le lt_of_not_ge
lt_of_pow_lt_pow_left
lt_or_le lt_or_ge
lt_self_pow
mul_div_cancel' mul_div_cancel₀
mul_inv_le_iff mul_inv_le_iff₀'
mul_inv_le_iff' mul_inv_le_iff₀
mul_inv_lt_iff mul_inv_lt_iff₀'
mul_inv_lt_iff' mul_inv_lt_iff₀
mul_le_mul_left' mul_le_mul_right
mul_le_mul_right' mul_le_mul_left
mul_le_of_nonneg_of_le_div mul_le_of_le_div₀
mul_le_one
mul_left_eq_self mul_eq_right
mul_left_inv inv_mul_cancel
mul_right_eq_self mul_eq_left
mul_right_inv mul_inv_cancel
nat_sub_dvd_pow_sub_pow Nat.sub_dvd_pow_sub_pow
neg_add_self neg_add_cancel
not_le_of_lt not_le_of_gt
not_lt_of_le not_lt_of_ge
not_or_of_not not_or_intro
one_le_inv_iff
one_le_sq_iff
one_le_zpow_of_nonneg one_le_zpow₀
one_lt_inv_iff
one_lt_pow
one_lt_sq_iff
or_false_iff or_false
or_true_iff or_true
pow_eq_zero eq_zero_of_pow_eq_zero
pow_le_pow_iff_right
pow_le_pow_left
pow_le_pow_of_le_left pow_le_pow_left₀
pow_le_pow_right
pow_lt_one
pow_lt_pow_iff_left
pow_lt_pow_iff_right
pow_lt_pow_iff_right_of_lt_one
pow_lt_pow_left
pow_lt_pow_of_lt_left pow_lt_pow_left₀
pow_lt_pow_of_lt_one pow_lt_pow_right_of_lt_one₀
pow_lt_pow_right
pow_lt_pow_right_of_lt_one
pow_lt_self_of_lt_one
pow_right_inj
pow_right_injective
pow_right_mono
pow_right_strictMono
self_eq_add_left right_eq_add
self_eq_add_right left_eq_add
self_eq_mul_left right_eq_mul
self_eq_mul_right left_eq_mul
sq_eq_sq
sq_le_one_iff
sq_lt_one_iff
sub_add_cancel' sub_add_cancel_left
true_and_iff true_and
true_iff_iff true_iff
true_or_iff true_or
zpow_le_iff_le zpow_le_zpow_iff_right₀
zpow_le_of_le zpow_le_zpow_right₀
zpow_lt_iff_lt zpow_lt_zpow_iff_right₀
zpow_pos_of_pos zpow_pos
Finset.card_congr card_bij
Finset.card_insert_of_not_mem card_insert_of_notMem
Finset.eq_empty_iff_forall_not_mem eq_empty_iff_forall_notMem
Finset.eq_empty_of_forall_not_mem eq_empty_of_forall_notMem
Finset.erase_eq_of_not_mem erase_eq_of_notMem
Finset.nonempty_range_succ nonempty_range_add_one
Finset.not_mem_empty notMem_empty
Finset.not_mem_erase notMem_erase
Finset.not_mem_range_self notMem_range_self
Finset.not_mem_singleton notMem_singleton
Finset.range_succ range_add_one
Function.funext_iff funext_iff
Int.cast_natAbs Nat.cast_natAbs
Int.ceil_add_int ceil_add_intCast
Int.coe_nat_dvd natCast_dvd_natCast
Int.coe_nat_pos natCast_pos
Int.ediv_add_emod mul_ediv_add_emod
Int.ediv_add_emod' ediv_mul_add_emod
Int.emod_add_ediv emod_add_mul_ediv
Int.emod_add_ediv' emod_add_ediv_mul
Int.floor_add_int floor_add_intCast
Int.floor_add_nat floor_add_natCast
Int.floor_int_add floor_intCast_add
Int.floor_sub_int floor_sub_intCast
Int.floor_sub_nat floor_sub_natCast
Int.fract_add_int fract_add_intCast
Int.fract_int_add fract_intCast_add
Int.natAbs_ofNat natAbs_natCast
Int.ofNat_add natCast_add
Int.ofNat_eq_coe ofNat_eq_natCast
Int.ofNat_mul natCast_mul
Int.ofNat_pos natCast_pos
Int.ofNat_succ natCast_succ
Irrational.add_int add_intCast
Irrational.add_nat add_natCast
Irrational.add_rat add_ratCast
Irrational.mul_rat mul_ratCast
Irrational.rat_add ratCast_add
Irrational.rat_mul ratCast_mul
Irrational.sub_nat sub_natCast
Irrational.sub_rat sub_ratCast
LE.le.eq_or_gt eq_or_lt'
LE.le.lt_of_not_le lt_of_not_ge
LE.le.not_lt not_gt
List.length_eq_zero length_eq_zero_iff
List.length_pos length_pos_iff
LT.lt.not_le not_ge
LT.lt.not_lt not_gt
Nat.cast_eq_ofNat cast_ofNat
Nat.ceil_add_nat ceil_add_natCast
Nat.Coprime.mul mul_left
Nat.digits_len length_digits
!Nat.div_le_of_le_mul' div_le_of_le_mul
Nat.div_lt_iff_lt_mul' div_lt_iff_lt_mul
Nat.dvd_sub' dvd_sub
Nat.floor_add_nat floor_add_natCast
Nat.floor_div_nat floor_div_natCast
Nat.le_div_iff_mul_le' le_div_iff_mul_le
Nat.lt_succ lt_succ_iff
Nat.mem_factors mem_primeFactorsList
!Nat.mul_lt_mul mul_lt_mul_of_lt_of_le'
Nat.not_dvd_of_between_consec_multiples not_dvd_of_lt_of_lt_mul_succ
Nat.not_eq_zero_of_lt ne_zero_of_lt
Nat.not_prime_mul' not_prime_of_mul_eq
Nat.ord_proj_dvd ordProj_dvd
Nat.pow_le_iff_le_right pow_le_pow_iff_right
Nat.pow_le_pow_of_le_left pow_le_pow_left
Nat.pow_le_pow_of_le_right pow_le_pow_right
Nat.pow_lt_pow_of_lt_left pow_lt_pow_left
Nat.pow_lt_pow_of_lt_right pow_lt_pow_right
Nat.pow_two_pos two_pow_pos
Nat.prime_def_lt'' prime_def
Nat.prime_of_mem_factors prime_of_mem_primeFactorsList
Nat.prod_factors prod_primeFactorsList
Nat.succ_inj' succ_inj
Ne.lt_or_lt lt_or_gt
NNReal.sqrt_eq_iff_sq_eq sqrt_eq_iff_eq_sq
Prod.mk.inj_iff Prod.mk_inj
Real.arctan_lt_arctan arctan_strictMono
Real.exp_lt_exp_of_lt exp_strictMono
Real.pi_gt_314 pi_gt_d2
Real.pi_gt_31415 pi_gt_d4
Real.pi_gt_3141592 pi_gt_d6
Real.pi_lt_3141593 pi_lt_d6
Real.pi_lt_31416 pi_lt_d4
Real.pi_lt_315 pi_lt_d2
Real.rpow_add_int rpow_add_intCast
Real.rpow_add_nat rpow_add_natCast
Real.rpow_int_cast rpow_intCast
Real.rpow_le_rpow_of_exponent_nonpos rpow_le_rpow_of_nonpos
Real.rpow_lt_rpow_of_exponent_neg rpow_lt_rpow_of_neg
Real.rpow_nat_cast rpow_natCast
Real.rpow_sub_nat rpow_sub_natCast
Real.sin_nonpos_of_nonnpos_of_neg_pi_le sin_nonpos_of_nonpos_of_neg_pi_le
Set.eq_empty_iff_forall_not_mem eq_empty_iff_forall_notMem
Set.ncard_coe_Finset ncard_coe_finset
Set.not_mem_empty notMem_empty
StrictAntiOn.le_iff_le le_iff_ge
StrictAntiOn.lt_iff_lt lt_iff_gt
ZMod.int_cast_eq_int_cast_iff intCast_eq_intCast_iff
ZMod.int_cast_zmod_eq_zero_iff_dvd intCast_zmod_eq_zero_iff_dvd
ZMod.nat_cast_eq_nat_cast_iff natCast_eq_natCast_iff
ZMod.nat_cast_self natCast_self
ZMod.nat_cast_val natCast_val
ZMod.nat_cast_zmod_eq_zero_iff_dvd natCast_eq_zero_iff
ZMod.natCast_zmod_eq_zero_iff_dvd natCast_eq_zero_iff
ZMod.val_nat_cast val_natCast"
  -- What no lemma of today states in the old way. As text, since a library may lack even the notation.
  let restated := "
theorem div_add_div_same {K} [DivisionSemiring K] (a b c : K) : a / c + b / c = (a + b) / c := (add_div a b c).symm
theorem div_le_div_of_le {K} [Semifield K] [LinearOrder K] [IsStrictOrderedRing K] {a b c : K} (hc : 0 ≤ c) (hab : a ≤ b) : a / c ≤ b / c := div_le_div_of_nonneg_right hab hc
theorem one_le_inv {K} [Semifield K] [LinearOrder K] [IsStrictOrderedRing K] {a : K} (h₁ : 0 < a) (h₂ : a ≤ 1) : 1 ≤ a⁻¹ := (one_le_inv₀ h₁).2 h₂
theorem one_lt_inv {K} [Semifield K] [LinearOrder K] [IsStrictOrderedRing K] {a : K} (h₁ : 0 < a) (h₂ : a < 1) : 1 < a⁻¹ := (one_lt_inv₀ h₁).2 h₂
theorem one_le_pow_of_one_le {R} [Semiring R] [PartialOrder R] [IsOrderedRing R] {a : R} (H : 1 ≤ a) (n : ℕ) : 1 ≤ a ^ n := one_le_pow₀ H
theorem pow_le_one {R} [Semiring R] [PartialOrder R] [IsOrderedRing R] {a : R} (n : ℕ) : 0 ≤ a → a ≤ 1 → a ^ n ≤ 1 := pow_le_one₀
theorem Nat.pos_pow_of_pos {n : ℕ} (m : ℕ) (h : 0 < n) : 0 < n ^ m := Nat.pow_pos h
theorem Nat.lt_two_pow (n : ℕ) : n < 2 ^ n := Nat.lt_two_pow_self
theorem Nat.one_eq_succ_zero : 1 = Nat.succ 0 := rfl
theorem Nat.even_iff_not_odd {n : ℕ} : Even n ↔ ¬Odd n := Nat.not_odd_iff_even.symm
theorem Nat.odd_iff_not_even {n : ℕ} : Odd n ↔ ¬Even n := Nat.not_even_iff_odd.symm
theorem Nat.Ico_succ_right (a b : ℕ) : Finset.Ico a b.succ = Finset.Icc a b := Finset.ext fun _ ↦ by simp only [Finset.mem_Ico, Finset.mem_Icc, Nat.lt_succ_iff]
abbrev Nat.factors := Nat.primeFactorsList
theorem Int.even_iff_not_odd {n : ℤ} : Even n ↔ ¬Odd n := Int.not_odd_iff_even.symm
theorem Int.odd_iff_not_even {n : ℤ} : Odd n ↔ ¬Even n := Int.not_even_iff_odd.symm
theorem Int.add_mul_emod_self {a b c : ℤ} : (a + b * c) % c = a % c := Int.add_mul_emod_self_right a b c
theorem Int.gcd_eq_one_iff_coprime {a b : ℤ} : Int.gcd a b = 1 ↔ IsCoprime a b := Int.isCoprime_iff_gcd_eq_one.symm
theorem ZMod.eq_iff_modEq_nat (n : ℕ) {a b : ℕ} : (a : ZMod n) = b ↔ a ≡ b [MOD n] := ZMod.natCast_eq_natCast_iff a b n
theorem Real.sqrt_eq_iff_sq_eq {x y : ℝ} (hx : 0 ≤ x) (hy : 0 ≤ y) : √x = y ↔ y ^ 2 = x := (Real.sqrt_eq_iff_eq_sq hx hy).trans eq_comm
noncomputable def Complex.abs : AbsoluteValue ℂ ℝ := ⟨⟨fun z ↦ √(normSq z), Complex.norm_mul⟩, Complex.norm_nonneg, fun _ ↦ Complex.norm_eq_zero_iff, Complex.norm_add_le'⟩
theorem Complex.abs_apply {z : ℂ} : Complex.abs z = √(normSq z) := rfl
theorem Complex.abs_def : (Complex.abs : ℂ → ℝ) = fun z ↦ √(normSq z) := rfl
theorem Complex.norm_eq_abs (z : ℂ) : ‖z‖ = Complex.abs z := norm_def z
theorem Complex.sq_abs (z : ℂ) : Complex.abs z ^ 2 = normSq z := Complex.sq_norm z
theorem Complex.normSq_eq_abs (z : ℂ) : normSq z = Complex.abs z ^ 2 := normSq_eq_norm_sq z
theorem Complex.abs_eq_sqrt_sq_add_sq (z : ℂ) : Complex.abs z = √(z.re ^ 2 + z.im ^ 2) := norm_eq_sqrt_sq_add_sq z
theorem Complex.abs_add_mul_I (x y : ℝ) : Complex.abs (x + y * I) = √(x ^ 2 + y ^ 2) := norm_add_mul_I x y
theorem Complex.abs_pow (z : ℂ) (n : ℕ) : Complex.abs (z ^ n) = Complex.abs z ^ n := Complex.norm_pow z n
@[simp] theorem Complex.abs_ofReal (r : ℝ) : Complex.abs r = |r| := norm_real r
@[simp] theorem Complex.abs_I : Complex.abs I = 1 := norm_I
@[simp] theorem Complex.abs_ofNat (n : ℕ) [n.AtLeastTwo] : Complex.abs ofNat(n) = ofNat(n) := Complex.norm_ofNat n"
  -- Today's `field_simp` also clears the denominators of an inequality, and old proofs go on to do that themselves.
  -- The old one was `simp` with these lemmas first and no simprocs. Where it fails, Lean tries today's.
  let fieldSimp := "open Meta Tactic in
@[tactic Mathlib.Tactic.FieldSimp.fieldSimp] def olderFieldSimp : Tactic := fun call ↦ withMainContext do
  let `(tactic| field_simp $[[$given,*]]? $[$place:location]?) := call | throwUnsupportedSyntax
  let fractions := [`inv_eq_one_div, `mul_div_assoc', `div_div_eq_mul_div, `div_div, `div_mul_eq_mul_div, `div_pow,
    `div_add_div_same, `add_div', `div_add', `neg_div', `div_sub_div, `sub_div', `div_sub',
    `div_eq_iff, `eq_div_iff, `div_eq_div_iff, `mul_ne_zero, `pow_ne_zero].foldlM (·.addConst ·) ({} : SimpTheorems)
  let asSimp ← `(tactic| simp (maxDischargeDepth := 7) $[[$given,*]]?)
  let {ctx, ..} ← mkSimpContext asSimp false (simpTheorems := fractions.run')
  let usual := [`one_div, `mul_eq_zero].foldl (·.eraseCore <| .decl ·) (← getSimpTheorems)
  discard <| simpLocation (ctx.setSimpTheorems (ctx.simpTheorems.push usual)) #[]
    Mathlib.Tactic.FieldSimp.discharge (expandOptLocation (mkOptionalNode place))"
  -- It used to be no error for `ring_nf` to change nothing.
  let ringNF := "@[macro Mathlib.Tactic.RingNF.ringNF] def olderRingNF : Macro := fun call ↦ do
  let `(tactic| ring_nf $[$place:location]?) := call | Macro.throwUnsupported
  `(tactic| ring_nf (ifUnchanged := $(mkCIdent ``Mathlib.Tactic.BehaviorIfUnchanged.silent)) $[$place:location]?)"
  let library ← getEnv
  let lines (text : String) := (text.splitOn "\n").drop 1
  -- A name must not compete with one that is visible already. Where `protected` cannot prevent that, it is left out.
  let declare (name : Name) (add : CommandElabM Unit) : CommandElabM Unit := do
    let short := [`Real, `Nat, `Rat].foldl (·.replacePrefix · .anonymous) name
    let competes := (← withEnv library (resolveGlobalName short)).any (·.2.isEmpty)
    unless library.contains name || competes && short == name do
      let before ← get
      modify ({ · with messages := {} })
      let added ← try add; pure !(← get).messages.hasErrors catch _ => pure false
      let env ← getEnv
      set { before with env := if !added then before.env else if competes then addProtected env name else env }
  -- On this thread, so that an error arrives while it can be undone.
  withScope (fun scope => { scope with opts := (scope.opts.setBool `Elab.async false).setBool `autoImplicit false }) do
    for line in lines renamed do
      let words := (line.replace "!" "").splitOn " "
      let name := words.head!.toName
      let new := (words.getD 1 (words.head! ++ "₀")).toName
      if let some target := library.find? (name.getPrefix ++ new) <|> library.find? new then
        declare name do
          let value := mkConst target.name (target.levelParams.map .param)
          liftCoreM <| addDecl <| .thmDecl { name, levelParams := target.levelParams, type := target.type, value }
          if line.startsWith "!" then modifyEnv (addProtected · name)
    for line in lines restated ++ [fieldSimp, ringNF] do
      if let .ok command := Parser.runParserCategory library `command line then
        declare (command.find? (·.isOfKind ``Parser.Command.declId)).get![0].getId (elabCommand command)
end NotInPrompts
open scoped Topology
