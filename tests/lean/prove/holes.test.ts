/** `stp prove` on core Lean, with a scripted policy. */
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Policy } from "../../../src/core/policy.js";
import type { Verifier } from "../../../src/core/verifier.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { fillWith } from "../../support/prove.js";

const config = configWith({ verify: { workers: 1 } });
let verifier: Verifier;
beforeAll(async () => void (verifier = await openVerifier(config, quiet)));
afterAll(() => verifier.close());

const fill = (text: string, samples: Parameters<typeof fillWith>[2] = ["omega"]) =>
  fillWith({ config, verifier }, text, samples);

/** `⟦hole|proof⟧` is a hole that must become that proof. Everything else must stay. */
async function expectFilled(marked: string, samples?: Parameters<typeof fillWith>[2]) {
  const version = (part: string) => marked.replace(/⟦(\w+)\|([^⟧]*)⟧/g, part);
  const result = await fill(version("$1"), samples);
  expect(result.text, result.reasons.join("\n")).toBe(version("$2"));
  return result;
}

describe("finding holes", () => {
  it("fills terms and tactics, wherever they stand in a proof", async () => {
    const { left, errors } = await expectFilled(`-- sorry
/-- sorry -/
def word := "sorry"
macro "later" : tactic => \`(tactic| sorry)
theorem term (a : Nat) : a ≤ a + 1 := ⟦sorry|by omega⟧
example (a : Nat) : a ≤ a + 2 := by ⟦admit|omega⟧ -- sorry
example (a : Nat) : a < a + 3 ∧ 0 + a = a := by
  refine ⟨?_, ⟦sorry|by omega⟧⟩
  · calc a < a + 1 := by ⟦sorry|omega⟧
      _ ≤ a + 3 := Nat.le_of_lt ⟦sorry|(by omega)⟧
example (a : Nat) : a ≤ a ∧ 0 + a = a := by constructor <;> ⟦sorry|omega⟧
theorem arms : ∀ n : Nat, n < n + 1
  | 0 => ⟦sorry|by omega⟧
  | n + 1 => by ⟦sorry|omega⟧
def index : Fin 3 := ⟨1, ⟦sorry|by omega⟧⟩
def down (n : Nat) : Nat := if h : n = 0 then 0 else down (n - 1)
termination_by n
decreasing_by ⟦sorry|omega⟧
`);
    expect([left, errors]).toEqual([[], []]);
  });

  it("lists what no proof can fill, and asks for none", async () => {
    const { reasons, asked } = await expectFilled(`def size : Nat := sorry
theorem same : size = size := sorry
example : True := by have := sorry; trivial
example : 1 = 1 := by rfl <;> sorry
theorem stopped : 1 = 1 := by stop rfl`);
    expect(asked).toEqual([]);
    expect(reasons).toEqual([
      "1: it is data, of the type `Nat`, and not a proof",
      "2: its goal rests on a `sorry`",
      "3: Lean cannot tell its type",
      expect.stringMatching(/^4: Lean does not reach it/),
      expect.stringMatching(/^5: .* not written out/),
    ]);
  });

  it("goes on past errors, and reports them", async () => {
    const { errors, reasons } = await expectFilled(
      `theorem wrong : 1 = 2 := by exact absent
theorem unread : 1 = 1 := (rfl]
theorem after : unread = unread := rfl
) def two := 2
example (a : Nat) : a < a + 2 ∧ two = 3 := ⟨⟦sorry|by omega⟧, absent⟩
example : 0 < two := ⟦sorry|by decide⟧
example : 1 = 2 := sorry`,
      ["omega", "decide", "exact wrong"],
    );
    expect(errors.map(({ line }) => line)).toEqual([1, 2, 4, 5]);
    expect(reasons).toEqual([expect.stringMatching(/^7: no proof in 3 samples[^]*omega could not prove/)]);
  });
});

describe("stating goals", () => {
  it("carries universes, instances, variables and scopes", async () => {
    const { asked } = await expectFilled(
      `universe u
variable {α : Type u} {β : Type _} [Inhabited α] (xs : List α)
theorem first (b : β) : (xs ++ [], b) = (xs, b) := by ⟦sorry|simp⟧
theorem auto : k + 0 = (k : Int) := by ⟦sorry|simp⟧
theorem numerals : (2 : Int) - 3 < 0 := by ⟦sorry|simp⟧
namespace Outer
def Inner.one := 1
open List in
theorem Inner.own : length [one] = one := by ⟦sorry|rw [length_singleton, one]⟧
example : Inner.one = 1 := by open Inner in ⟦sorry|rw [one]⟧
end Outer`,
      ["simp", "rw [length_singleton, one]", "rw [one]"],
    );
    expect(asked.slice(0, 3)).toEqual([
      ".{u_1'} (α : Type u) (β : Type u_1') [Inhabited α] (xs : List α) (b : β) : (xs ++ [], b) = (xs, b)",
      "(k : Int) : k + 0 = k",
      ": (2 : Int) - (3 : Int) < (0 : Int)",
    ]);
  });

  it("states a goal that holds proofs, or a `match`, of its own declaration", async () => {
    await expectFilled(
      `theorem item (xs : List Nat) (i : Nat) (h : i + 1 < xs.length) : xs[i] ∈ xs := ⟦sorry|by simp⟧
theorem split (n : Nat) : (match n with | 0 => 1 | k + 1 => k + 2) > 0 := by
  ⟦sorry|split <;> omega⟧`,
      ["simp", "split <;> omega"],
    );
  });

  it("names what is inaccessible, and gives a `let` its value as a hypothesis", async () => {
    const { asked } = await expectFilled(
      `example : ∀ a b : Nat, a < b → a ≤ b := by
  intros
  ⟦sorry|rename_i a
  exact Nat.le_of_lt a⟧
example (a : Nat) : a < a + 1 := by
  let y := a + 1
  show a < y
  ⟦sorry|clear_value (y_def : y = _)
  simp [y_def]⟧`,
      ["exact Nat.le_of_lt a", "simp [y_def]"],
    );
    expect(asked).toEqual([
      "(a_1 b : Nat) (a : a_1 < b) : a_1 ≤ b",
      "(a y : Nat) (y_def : y = a + 1) : a < y",
    ]);
  });
});

describe("no proof rests on an open hole", () => {
  it("uses an earlier theorem only once that is closed, also through simp", async () => {
    const { reasons, asked } = await expectFilled(
      `def Good (n : Nat) := n < 5
@[simp] theorem big : Good 7 := sorry
example : Good 7 ∧ True := sorry
@[simp] theorem small : Good 1 := ⟦sorry|by unfold Good <;> omega⟧
example : Good 1 ∧ True := ⟦sorry|by simp⟧`,
      ({ statement }) => [statement.includes("True") ? "simp" : "unfold Good <;> omega"],
    );
    expect(reasons[1]).toBe("3: the proofs that were found rest on a `sorry` that is still open");
    expect(asked).toHaveLength(4);
  });

  it("withholds an open `have`, and all that comes of it", async () => {
    const { reasons } = await expectFilled(`example (n : Nat) : n = 2 := by
  have h : n = 2 ∧ True := sorry
  obtain ⟨k, hk⟩ : ∃ k, n = k ∧ k = 2 := sorry
  replace hk := hk.1.trans hk.2
  cases h with
  | intro left right => sorry
example (n : Nat) : n = 2 :=
  have h : n = 2 ∧ True := by sorry
  match h with
  | ⟨left, _⟩ => sorry
example (n : Nat) : n = 2 := by
  suffices h : n + 1 = 3 by sorry
  sorry`);
    expect(reasons[2]).toMatch(/^6: without what rests on a `sorry` \(.*hk.*left.*\), no proof/);
  });

  it("follows an open hypothesis through patterns, `revert`, `induction` and `mutual`", async () => {
    const { errors } = await expectFilled(
      `opaque P : Nat → Prop
theorem both : P 1 ∧ P 2 := sorry
example : P 1 := let ⟨a, _⟩ := both; sorry
example : P 1 := by
  have ⟨a, _⟩ : P 1 ∧ P 2 := both
  sorry
example : P 1 := by
  obtain ⟨a, _⟩ : P 1 ∧ P 2
  · sorry
  sorry
example : P 1 := by
  have h : P 1 := sorry
  revert h
  intro k
  sorry
example (n : Nat) : P n := by
  have h : P n := sorry
  cases n with
  | zero => sorry
  | succ k => sorry
example (n : Nat) : P n :=
  have h : P n := sorry
  match n with
  | 0 => sorry
  | k + 1 => sorry
mutual
theorem one : P 3 := sorry
theorem other : P 3 := by
  have k := one
  sorry
end
theorem helped (n : Nat) (given : P n ∧ True) : P n := by
  have ⟨a, _⟩ := given
  have k := helper a
  clear a given
  ⟦sorry|assumption⟧
where helper (h : P n) : P n := ⟦sorry|by assumption⟧
theorem recursive : ∀ n : Nat, P (0 * 0)
  | 0 => sorry
  | n + 1 => by have ih := recursive n; ⟦sorry|assumption⟧`,
      ["assumption"],
    );
    expect(errors).toEqual([]);
  });

  it("gives a later hole the `have`s that were closed, and keeps the cases of a proof apart", async () => {
    const { asked } = await expectFilled(
      `example (a : Nat) : 0 < a * a + 1 := by
  have step : 0 ≤ a * a := by ⟦sorry|exact Nat.zero_le _⟧
  ⟦sorry|exact Nat.lt_succ_of_le step⟧
example (n : Nat) : n < 0 + n := by
  induction n with
  | zero => sorry
  | succ k ih => ⟦sorry|exact Nat.succ_lt_succ ih⟧`,
      ["exact Nat.zero_le _", "exact Nat.lt_succ_of_le step", "exact Nat.succ_lt_succ ih"],
    );
    expect(asked).toHaveLength(4);
  });

  it("clears an open hypothesis that the proof would pick up in the file", async () => {
    await expectFilled(
      `example (a : Nat) : a = a := by
  have open_one : a = a ∧ a = 5 := sorry
  have same := open_one.1
  ⟦sorry|clear open_one same
  first | assumption | exact Eq.refl a⟧`,
      ["first | assumption | exact Eq.refl a"],
    );
  });

  it("writes no `sorry` of the model's, reached or not, and nothing forbidden", async () => {
    await expectFilled("example : 1 = 1 := sorry", ["first | rfl | sorry", "native_decide", "rfl\n#eval 1"]);
  });
});

describe("a proof stays inside its hole", () => {
  it.each([
    "omega\nwhere size : Nat := 5",
    "let rec val : Nat := 7\nomega",
    "let/- -/rec val : Nat := 7\nomega",
  ])("declares nothing that the file would see: %j", async (sample) => {
    const { reasons } = await expectFilled(
      `def size := 1
def index : Fin 9 := by
  refine ⟨size % 9, ?_⟩
  sorry`,
      [sample],
    );
    expect(reasons).toEqual([expect.stringContaining("cannot stay inside the hole")]);
  });

  it("leaves alone the goals that wait", async () => {
    await expectFilled(
      `def pair : PProd (1 = 1) Bool := by
  constructor
  ⟦sorry|· repeat constructor⟧
  all_goals exact true`,
      ["repeat constructor"],
    );
  });
});

describe("writing proofs", () => {
  it("indents several lines to fit their place", async () => {
    await expectFilled(
      `theorem term (p : Prop) : p → p := ⟦sorry|by
  intro x
  exact x -- done⟧
example (p : Prop) : (p → p) ∧ (p → p) ∧ (p → p) ∧ (p → p) := by
  refine ⟨?_, ?_, ?_, id ⟦sorry|(by intro x
                             exact x -- done
                          )⟧⟩
  · have h : p → p := by ⟦sorry|
      intro x
      exact x -- done⟧
    exact h
  ⟦sorry|· intro x
    exact x -- done⟧
  · ⟦sorry|intro x
    exact x -- done⟧`,
      ["\n    intro x\n    exact x -- done\n"],
    );
  });

  it("joins the proofs of a hole's several goals", async () => {
    await expectFilled(
      `example : True ∧ 1 = 1 := by
  constructor
  all_goals ⟦sorry|(solve
             | (exact True.intro)
             | (exact rfl))⟧`,
      ["exact True.intro", "exact rfl"],
    );
  });

  it("turns a reply's lemmas into steps, so that the rest of the file cannot see them", async () => {
    const lemmas = [
      "open Nat",
      "def twice (n : Nat) := n + n",
      "@[simp] theorem helper (n : Nat) :\n    n ≤ twice n := le_add_right n n",
    ];
    await expectFilled(
      `example (a : Nat) : a ≤ a + a := by
  ⟦sorry|open Nat in
  let twice (n : Nat) := n + n
  have helper (n : Nat) :
      n ≤ twice n := le_add_right n n
  exact helper a⟧
theorem helper : True := trivial`,
      [{ proof: " exact helper a", lemmas }],
    );
  });

  it("drops a proof that makes another part of the file fail, and keeps the others", async () => {
    const { reasons } = await expectFilled(`example (a : Nat) : a ≤ a := ⟦sorry|by omega⟧
/-- warning: declaration uses \`sorry\` -/
#guard_msgs in
example (a : Nat) : a ≤ a + 1 := sorry`);
    expect(reasons).toEqual([
      expect.stringMatching(/^4: its goal was proved, but .* fails in the file: .*guard_msgs/),
    ]);
  });

  it("keeps a byte order mark, CRLF, astral characters and the missing last newline", async () => {
    const { closed } = await expectFilled(
      "\uFEFFimport Init\r\nexample /- 😀 -/ (𝓅 : Prop) : 𝓅 → 𝓅 := ⟦sorry|by\r\n  intro x\r\n  exact x⟧\r\n\r\n-- end  ",
      ["intro x\nexact x"],
    );
    expect(closed).toEqual([{ line: 2, column: 38 }]);
  });

  it("brackets a proof that Lean would misread without", async () => {
    await expectFilled(
      `/- far -/ example (p : Prop) : p → p := ⟦sorry|(by intro x
                                            exact x)⟧`,
      ["intro x\nexact x"],
    );
  });

  it("fills a file whose warnings are errors", async () => {
    await expectFilled(`set_option warningAsError true
theorem two (n m : Nat) (less : n < m) (pos : 0 < n) : n ≤ m ∧ n ≠ 0 :=
  ⟨⟦sorry|by omega⟧, ⟦sorry|by omega⟧⟩`);
  });

  it("fills a `module` file", async () => {
    await expectFilled(`module
public import Init
@[expose] public section
def two := 2
public theorem pos (a : Nat) : a ≤ a + two := ⟦sorry|by omega⟧`);
  });
});

it("repairs from Lean's errors, until there is one proof", async () => {
  const seen: string[] = [];
  const repair: Policy["repair"] = async (_, failures) => {
    seen.push(failures.at(-1)!.errors[0]!.text);
    return [{ proof: seen.length === 1 ? "omega" : "exact other" }];
  };
  const setting = { config: configWith({ repair: { rounds: 3 } }), verifier, repair };
  const { text } = await fillWith(setting, "example (a : Nat) : a ≤ a + 1 := by sorry", [
    "exact one",
    "exact two",
  ]);
  expect(text).toBe("example (a : Nat) : a ≤ a + 1 := by omega");
  expect(seen).toEqual([expect.stringContaining("`one`"), expect.stringContaining("`two`")]);
});
