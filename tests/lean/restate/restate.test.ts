import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { InputError } from "../../../src/core/errors.js";
import type { Proof } from "../../../src/core/theorem.js";
import type { Verifier } from "../../../src/core/verifier.js";
import { carryBack } from "../../../src/restate/carry-back.js";
import { assertRestates, restatementOf } from "../../../src/restate/restate.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { RetryingVerifier } from "../../../src/verify/retrying-verifier.js";
import { configWith, quiet } from "../../support/config.js";

const restate = async (...given: Parameters<typeof restatementOf>) =>
  (await restatementOf(...given)).variants;

const HEADER = `universe w
variable (k : Nat)
opaque P : Nat → Prop
opaque Q : Nat → Prop
opaque R : Int → Prop
structure Word where letters : List Nat
instance : Mul Word := ⟨fun a b => ⟨a.letters ++ b.letters⟩⟩
opaque W : Word → Prop
structure Tally where size : Nat
instance : Add Tally := ⟨fun a b => ⟨a.size + b.size⟩⟩
opaque T : Tally → Prop
class CommMagma (α : Type w) extends Add α where comm : ∀ a b : α, a + b = b + a
theorem add_comm {α : Type w} [CommMagma α] (a b : α) : a + b = b + a := CommMagma.comm a b
instance : CommMagma Tally := ⟨fun _ _ => congrArg Tally.mk (Nat.add_comm _ _)⟩
def join (a b : Bool) : Bool := a || b
instance : Std.Commutative join := ⟨Bool.or_comm⟩
opaque B : Bool → Prop
namespace Shapes
def double (n : Nat) : Nat := 2 * n
end Shapes
`;

let verifier: Verifier;
beforeAll(async () => {
  verifier = await openVerifier(configWith({ verify: { workers: 1, timeout: 60 } }), quiet);
});
afterAll(() => verifier.close());

const theoremOf = (statement: string) => ({ header: HEADER, statement });
const claiming = (signature: string) => theoremOf(`theorem t ${signature} := by`);
const keyOf = async (statement: string) => (await verifier.checkStatement(theoremOf(statement))).typeKey;
const verdictOf = async (statement: string, proof: Proof) =>
  (await verifier.verify(theoremOf(statement), [proof]))[0]!;

/** Each variant, from after its name to before its `:=`. */
async function signatures(signature: string, count = 8) {
  const variants = await restate(verifier, claiming(signature), { count, seed: 0 });
  return variants.map(({ statement }) => statement.replace(/^theorem \S+ | := by$/g, "")).sort();
}

describe("the rule families", () => {
  test.each([
    ["reordering", "(h : P 0) (g : Q 0) : P 1", "(g : Q 0) (h : P 0) : P 1"],
    ["commutativity", "(a b : Int) : R (a * b)", "(a b : Int) : R (b * a)"],
    [
      "associativity",
      "(a b c : List Nat) : (a ++ b ++ c).Nodup",
      "(a b c : List Nat) : (a ++ (b ++ c)).Nodup",
    ],
    ["distributivity", "(a b : Nat) : P (a * (a - b))", "(a b : Nat) : P (a * a - a * b)"],
    ["distributivity", "(a b : Int) : R (a * a - a * b)", "(a b : Int) : R (a * (a - b))"],
    ["de-morgan", ": ¬(P 0 ∧ Q 0)", ": ¬P 0 ∨ ¬Q 0"],
    ["de-morgan", ": ¬P 0 ∧ ¬Q 0", ": ¬(P 0 ∨ Q 0)"],
    ["de-morgan", ": ¬∃ n, P n", ": ∀ (n : Nat), ¬P n"],
    ["de-morgan", ": ¬∀ n, P n", ": ∃ (n : Nat), ¬P n"],
    ["symmetry", "(a : Nat) : a ≠ 1", "(a : Nat) : 1 ≠ a"],
    ["symmetry", ": P 0 ↔ Q 0", ": Q 0 ↔ P 0"],
    ["order", "(a : Nat) : a < 1", "(a : Nat) : 1 > a"],
    ["order", "(a : Nat) : a ≥ 1", "(a : Nat) : 1 ≤ a"],
  ])("%s restates %s", async (family, signature, expected) => {
    const variants = await restate(verifier, claiming(signature), { count: 6, seed: 0 });
    const found = variants.find(({ statement }) => statement.endsWith(` ${expected} := by`));
    expect(found?.families).toEqual([family]);
  });

  test("`∧` binds more loosely than `=`", async () => {
    expect(await signatures("(a b : Nat) : a = 1 ∧ P b")).toEqual([
      "(a b : Nat) : 1 = a ∧ P b",
      "(a b : Nat) : P b ∧ 1 = a",
      "(a b : Nat) : P b ∧ a = 1",
    ]);
  });

  test.each([
    "(a b c : Nat) : P (a - b - c)",
    "(a b c : Nat) : P (a / (b / c))",
    "(a b : Nat) : P (a ^ b % a)",
    "(a b : Word) : W (a * b)",
    "(n : Nat) (h : 0 ∣ n) (g : h = h) : P n",
  ])("no law lets %s change", async (signature) => {
    const { variants } = await verifier.rewrite!(claiming(signature), { count: 4, seed: 0 });
    expect(variants).toEqual([]);
  });

  test("a division does not spread over a sum", async () => {
    expect(await signatures("(a b : Nat) : P ((a + b) / 2)")).toEqual(["(a b : Nat) : P ((b + a) / 2)"]);
  });

  test("a library's generic lemma serves, as does an instance of `Std.Commutative`", async () => {
    expect(await signatures("(a b : Tally) : T (a + b)")).toEqual(["(a b : Tally) : T (b + a)"]);
    expect(await signatures("(a b : Bool) : B (join a b)")).toEqual(["(a b : Bool) : B (join b a)"]);
  });

  test("a variant that only flips an order comes after the others", async () => {
    const variants = await restate(verifier, claiming("(a : Nat) : a + 1 < 3"), { count: 8, seed: 1 });
    expect(variants).toHaveLength(3);
    expect(variants[0]!.families).toContain("commutativity");
  });
});

describe("variants", () => {
  test.each([
    "theorem untrue (a b : Nat) (h : a < b) : a + b = a * b + 1 := by",
    "theorem numerals : (2 - 3 : Int) * 4 + 1 < 0 := by",
    "theorem power : (3 ^ 4000 + 5 : Int) % 7 = 1 := by",
    "theorem casts (n m : Nat) : (n : Int) - m + 1 = ((n - m : Nat) : Int) := by",
    "theorem shadows (n : Nat) (h : n > 0) (n : Int) (h : n < 0) : ∃ n : Nat, n + 1 = 2 := by",
    "theorem levels {α : Type _} {β : Type w} [Inhabited α] (a b : α) (c d : β) : a = b ∨ c = d := by",
    "/-- Doubles. -/ theorem uses_k : k + 1 = 2 * k :=",
    "open Shapes in\ntheorem opened (n : Nat) : double n + 1 = n * 2 := by",
    "example (n : Nat) : (match n with | 0 => 1 | m + 1 => m) + 1 = n := by",
    "theorem indexed (xs : List Nat) (h : 0 < xs.length) : xs[0] + 1 = 2 := by",
  ])("of %s are distinct types, and carry a proof back", async (statement) => {
    const variants = await restate(verifier, theoremOf(statement), { count: 2, seed: 0 });
    const keys = await Promise.all(variants.map((variant) => keyOf(variant.statement)));
    expect(keys).toEqual(variants.map(({ typeKey }) => typeKey));
    expect(new Set([await keyOf(statement), ...keys]).size).toBe(3);
    // `sorry` is the verdict only once all else has elaborated, and passed the kernel.
    const carried = carryBack(theoremOf(statement), variants[0]!, { proof: " sorry" });
    expect(await verdictOf(statement, carried)).toMatchObject({ verdict: "sorry" });
  });

  test("a numeral keeps its type", async () => {
    expect(await signatures(": (2 - 3 : Int) = 0")).toEqual([": (0 : Int) = 2 - 3"]);
  });

  test("the seed decides them", async () => {
    const theorem = claiming("(a b c : Nat) (h : a < b) : a * (b + c) = c + a + b");
    const draw = (seed: number) => restate(verifier, theorem, { count: 2, seed });
    expect(await draw(1)).toEqual(await draw(1));
    expect(await draw(1)).not.toEqual(await draw(2));
  });

  test("one whose equivalence the verifier refuses is replaced", async () => {
    const inner = Object.create(verifier) as Verifier;
    inner.rewrite = async (theorem, options) => {
      const { variants, ...outcome } = await verifier.rewrite!(theorem, options);
      return { ...outcome, variants: variants.with(0, { ...variants[0]!, proof: " sorry" }) };
    };
    const variants = await restate(inner, claiming("(a b : Nat) : a + b = a * b"), { count: 2, seed: 0 });
    expect(variants.map(({ statement }) => statement.split(" ")[1])).toEqual(["t_v2", "t_v3"]);
  });

  test("a bad statement has none, and a reason", async () => {
    const outcome = await restatementOf(verifier, claiming(": missing + 1 = 2"), { count: 2, seed: 0 });
    expect(outcome).toEqual({
      verdict: "bad-statement",
      message: expect.stringContaining("missing"),
      variants: [],
    });
  });

  test("a back end without the request is refused through a wrapper", () => {
    const plain = Object.assign(Object.create(verifier) as Verifier, { rewrite: undefined });
    expect(() => assertRestates(new RetryingVerifier(plain))).toThrow(InputError);
  });
});

describe("carrying a proof back", () => {
  const statement = "theorem t {a : Nat} (b : Nat) (_ : a < b) (t_v1 : 0 < a) : a + 1 ≤ b * 2 := by";
  const firstVariant = async (text: string) =>
    (await restate(verifier, theoremOf(text), { count: 1, seed: 0 }))[0]!;

  test.each<[string, Proof]>([
    ["a plain proof", { proof: "\n  omega" }],
    [
      "helpers named like the original and the equivalence",
      {
        lemmas: ["theorem t : 1 + 1 = 2 := rfl", "theorem t_v1_iff : 2 = 1 + 1 := t.symm"],
        proof: "\n  have := t_v1_iff\n  have := t\n  omega",
      },
    ],
  ])("works for %s", async (_, proof) => {
    const variant = await firstVariant(statement);
    expect(await verdictOf(variant.statement, proof)).toMatchObject({ verdict: "proved" });
    const carried = carryBack(theoremOf(statement), variant, proof);
    expect(await verdictOf(statement, carried)).toMatchObject({ verdict: "proved" });
  });

  test("gives nothing for another statement's variant", async () => {
    const untrue = statement.replace("b * 2", "b * 0");
    const carried = carryBack(theoremOf(untrue), await firstVariant(statement), { proof: " omega" });
    expect(await verdictOf(untrue, carried)).toMatchObject({ verdict: "failed" });
  });
});
