/** How a `.lean` file is cut into statements, before Lean has a word in it. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readStatements } from "../../../src/data/statements.js";
import { temporaryFile, temporaryFolder } from "../../support/files.js";

const read = (text: string, header = "") => readStatements([temporaryFile("Set.lean", text)], header);
const linesOf = (header: string) => header.split("\n").filter((line) => line.trim() !== "");
/** Without the options, which come first. */
const headersOf = async (text: string) => (await read(text)).map(({ header }) => linesOf(header).slice(1));

it("puts the user's header after the imports, and leaves out queries, examples and comments", async () => {
  const file = `import Std
/- theorem decoy : False := sorry
/-- Nor this. -/ -/ def one := 1
example : "theorem" ≠ "" := by decide
#check one
/-- Doc. -/
@[simp] theorem first : one = 1 := by
  open Nat in rfl
#exit
theorem never : False := sorry`;
  const rows = await read(file, "import Lean\ndef zero := 0");
  expect(rows.map(({ id, statement }) => [id, statement])).toEqual([
    ["Set.lean:1", 'example : "theorem" ≠ "" := by'],
    ["first", "/-- Doc. -/\n@[simp] theorem first : one = 1 := by"],
  ]);
  expect(linesOf(rows[1]!.header)).toEqual([
    ...["import Lean", "import Std", "set_option autoImplicit true", "def zero := 0", " def one := 1"],
  ]);
});

it.each([
  "open List in\n/-- Doc. -/\n",
  "set_option maxRecDepth 99 in\n-- A note.\n/-- Doc. -/\n@[simp]\nprivate ",
  "open List in\nopen Nat in /-- Doc. -/ @[simp] ",
  "open\n  List in\n/-- Doc. -/\n",
  "attribute [local simp] Nat.add_comm in ",
  "#guard_msgs (drop warning) in\n",
])("keeps the definition before %j, which holds for one theorem", async (prefix) => {
  const headers = await headersOf(
    `def min := 3\n${prefix}theorem a : 1 = 1 := sorry\ntheorem b : min = 3 := sorry`,
  );
  expect([headers[0]![0], headers[1]]).toEqual(["def min := 3", ["def min := 3"]]);
});

it("keeps proved theorems, but none with `sorry`, none that names such a one, and no statement's namesake", async () => {
  const headers = await headersOf(`theorem good : 1 < 2 := by decide
theorem open_one : 2 < 1 := by admit
theorem leaning : 2 < 1 := open_one
def odd : Fin 1 := ⟨2, by have := leaning; omega⟩
theorem bare : 3 < 1 := by
theorem twice : True := trivial
theorem twice : 1 = 1 := rfl`);
  expect(headers).toEqual([[], ...Array(5).fill(["theorem good : 1 < 2 := by decide"])]);
});

it("keeps `… in` and `mutual` to their own theorems, and cuts off every form of proof", async () => {
  const file = `variable (h : False)
include h in
theorem a : 1 = 2 := sorry
mutual
theorem b : ∀ k : Nat, k = k
  | 0 => rfl
  | _ => sorry
@[simp,
  grind] theorem c : True ∧ True where
  left := trivial
end
theorem d (k : Nat) : match k with
  | _ => True := trivial`;
  expect(await headersOf(file)).toEqual([
    ["variable (h : False)", "include h"],
    ...Array(3).fill(["variable (h : False)"]),
  ]);
  expect((await read(file)).map(({ statement }) => statement)).toEqual([
    "theorem a : 1 = 2 := by",
    "theorem b : ∀ k : Nat, k = k := by",
    "@[simp,\n  grind] theorem c : True ∧ True := by",
    "theorem d (k : Nat) : match k with\n  | _ => True := by",
  ]);
  await expect(read("theorem a : True := trivial theorem b : True := trivial")).rejects.toThrow(
    "1 of its theorems",
  );
});

it("reads a module as a plain file", async () => {
  const [row] = await read(
    "/- A module -/\nmodule\npublic meta import A\nimport all B\npublic section\nexample : True",
  );
  expect(linesOf(row!.header)).toEqual([
    "import A",
    "import B",
    "set_option autoImplicit true",
    "public section",
  ]);
});

it.each([
  ["lakefile.toml", "[leanOptions]\nautoImplicit = false", []],
  ["lakefile.lean", "package p where\n  leanOptions := #[⟨`autoImplicit, false⟩]", []],
  ["lakefile.lean", "-- ⟨`autoImplicit, false⟩", ["set_option autoImplicit true"]],
  [
    "lakefile.toml",
    "leanOptions = { relaxedAutoImplicit = false }",
    ["set_option autoImplicit true", "set_option relaxedAutoImplicit false"],
  ],
])("takes its options from the %s above it (%#)", async (name, content, expected) => {
  const folder = temporaryFolder({ [name]: content, "P/Set.lean": "example : True" });
  const [row] = await readStatements([join(folder, "P")], "");
  expect(linesOf(row!.header)).toEqual(expected);
});

describe("a long file", () => {
  const SHAPES = {
    "structures with instances": (n: number) =>
      `structure P${n} where\n  x : Nat\ninstance : Add P${n} := ⟨fun a _ => a⟩\ntheorem t${n} (p : P${n}) : p + p = p := sorry`,
    "namespaces that repeat their names": (n: number) =>
      `namespace N${n}\nopen Nat\ndef f := ${n}\ntheorem goal : f = ${n} := rfl\nend N${n}`,
    "proofs that each use the last": (n: number) =>
      `theorem t${n} : 0 ≤ ${n} := ${n === 0 ? "Nat.le.refl" : `Nat.le.step t${n - 1}`}`,
  };
  const fileOf = (shape: (n: number) => string, size: number) =>
    Array.from({ length: size }, (_, n) => shape(n)).join("\n");

  it.each(Object.entries(SHAPES))("of %s has headers that grow no faster than it does", async (_, shape) => {
    const lengthAt = async (size: number) =>
      (await read(fileOf(shape, size))).map(({ header }) => header).join("").length;
    expect(await lengthAt(1500)).toBeLessThan(11 * (await lengthAt(150)));
  });

  it("keeps what a statement can depend on, in its scopes, and the lemmas about that", async () => {
    const needed = [
      ...["namespace Shape", "def side := 2", "section", "variable (k : Nat)", "def area := side * k", "end"],
      ...["end Shape", 'notation "□" => 4', "open Shape", "theorem side_pos : 0 < side := Nat.two_pos"],
    ];
    const filler = fileOf(SHAPES["structures with instances"], 100);
    const file = [...needed.slice(0, 7), filler, ...needed.slice(7), "example : area 2 = □ := sorry"].join(
      "\n",
    );
    expect((await headersOf(file)).at(-1)).toEqual(needed);
  });
});
