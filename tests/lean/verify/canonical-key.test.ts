/** Which statements Lean calls copies of one another. */
import { afterAll, expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { nativeWithout } from "../../support/lean.js";

const verifier = await nativeWithout([]);
afterAll(() => verifier.close());

const header = "opaque R : Nat → Nat → Prop\nopaque f : Nat → Nat";

async function keyOf(signature: string) {
  const check = await verifier.checkStatement({
    header,
    statement: `theorem t${signature.startsWith(".") ? "" : " "}${signature} := by`,
  });
  expect(check.verdict, check.message).toBe("ok");
  return check.canonicalKey!;
}

const BASE = "(m n : Nat) (h : m ≤ n) (k : n ≠ 4) : m + 1 < 2 * n";

it.each([
  [BASE, "(n : Nat) (k : 4 ≠ n) {m : Nat} (h : n ≥ m) : 2 * n > m + 1"],
  [BASE, ": ∀ y : Nat, ¬ y = 4 → ∀ x ≤ y, x + 1 < 2 * y"],
  [BASE, "(m n : Nat) (both : n ≠ 4 ∧ m ≤ n) : m + 1 < 2 * n"],
  ["(h : ∀ a b, a < b → f a = b) : R 0 1 ↔ R 1 0", "(h : ∀ b a, b > a → b = f a) : R 1 0 ↔ R 0 1"],
  [": ¬ ∀ a b, R a b → 0 < a → False", ": ¬ ∀ b a, a > 0 → R a b → False"],
  [": ∃ a > 0, ∃ b < 5, R a b", ": ∃ b < 5, ∃ a > 0, R a b"],
  [": (fun a => if a = 3 then 1 else 0) = f", ": f = fun a => if 3 = a then 1 else 0"],
  [
    "(l : List Nat) (i : Nat) (h : i < 2) (k : 3 < l.length) : l[i] = 0",
    "(i : Nat) (l : List Nat) (k : l.length > 3) (h : i < 2) : 0 = l[i]",
  ],
  [
    ".{u, v} {α : Type u} {β : Type v} [Inhabited β] (g : α → β) (a : α) : g a = default",
    ".{u, v} {β : Type u} {α : Type v} (a : α) (g : α → β) [Inhabited β] : default = g a",
  ],
  ["(a b : List Nat) : a ⊆ b", "(b a : List Nat) : b ⊇ a"],
])("is the same for %s and %s", async (left, right) => {
  expect(await keyOf(left)).toBe(await keyOf(right));
});

it("differs for statements that differ", async () => {
  const signatures = [
    BASE,
    BASE.replace("m ≤ n", "n ≤ m"),
    BASE.replace("n ≠ 4", "m ≠ 4"),
    BASE.replace("Nat", "Int"),
    BASE.replace(" (k : n ≠ 4)", ""),
    "(m n : Nat) (h : m + 1 < 2 * n) (k : n ≠ 4) : m ≤ n",
    ": 3 + 1 < 2 * 5",
    ": ∀ a, ∃ b, R a b",
    ": ∃ b, ∀ a, R a b",
    ": ∃ a b, R a b",
    ": ∀ a b, R a b",
    ": ∀ a _b : Nat, R a a",
    ": (∀ a, R a a) → R 0 0",
    ": ∀ a, R a a → R 0 0",
    ": (fun a b => R a b) = R",
    ": (fun b a => R a b) = R",
    ": (Nat → Int → Nat) = (Nat → Int → Nat)",
    ": (Nat → Int → Nat) = (Int → Nat → Nat)",
    "(a b : Nat) : R a b → R b a",
    "(a b : Nat) : R a b → R a b",
  ];
  expect(new Set(await Promise.all(signatures.map(keyOf))).size).toBe(signatures.length);
});

/** Hypotheses that join the variables in rings of these lengths, in a random order and direction. */
function rings(lengths: number[], seed: number) {
  const random = new Random(seed);
  const names = lengths.map((length, ring) => Array.from({ length }, (_, place) => `x${ring}_${place}`));
  const links = names.flatMap((ring) =>
    ring.map((name, place) => random.shuffled([name, ring.at(place - 1)])),
  );
  const hypotheses = random.shuffled(links).map((link) => `(_ : ${link.join(" ≠ ")})`);
  return `(${random.shuffled(names.flat()).join(" ")} : Nat) ${hypotheses.join(" ")} : False`;
}

it("tells apart, and recognises, statements whose variables all look alike", async () => {
  const shapes = [[12], [6, 6], [6, 3, 3], [5, 4, 3], [3, 3, 3, 3], [80], Array(12).fill(3)];
  const keys = await Promise.all(
    shapes.map((lengths) => Promise.all([1, 2, 3].map((seed) => keyOf(rings(lengths, seed))))),
  );
  expect(keys.map((same) => new Set(same).size)).toEqual(shapes.map(() => 1));
  expect(new Set(keys.flat()).size).toBe(shapes.length);
});

it("gives the keys of the theorems that a proof states, and of none that a tactic made", async () => {
  const helper = "(y x : Nat) (h : y > x) : x ≠ y";
  const [plain, withLemma, withWhere] = await verifier.verify(
    { header, statement: "theorem t (a : Nat) : a < a + 1 :=" },
    [
      { proof: " by omega" },
      { proof: " by omega", lemmas: [`private theorem Some.eq_1 ${helper} := by omega`] },
      { proof: ` by omega\nwhere aside ${helper} := by omega` },
    ],
  );
  const key = await keyOf("(a b : Nat) (h : a < b) : b ≠ a");
  expect(plain).not.toHaveProperty("helperKeys");
  expect(withLemma!.helperKeys).toEqual([key]);
  expect(withWhere!.helperKeys).toContain(key);
});
