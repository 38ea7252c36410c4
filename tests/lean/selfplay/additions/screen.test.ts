/** Which conjectures are worth having, as real Lean judges them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { shapeOf, signsOfCollapse, simplicity } from "../../../../src/reward/shape.js";
import { storedConfig } from "../../../../src/selfplay/settings.js";
import { finalData } from "../../../../src/selfplay/steps/final-retraining.js";
import { openTestVerifier } from "../../../support/lean.js";
import { cycle, runScript, theorem } from "./support.js";

const OPEN = Object.fromEntries(
  [1, 2, 3, 4].map((index) => [`open${index}`, `(p : Nat → Prop) : p ${index}`]),
);

it("gives one key to a type, whatever its variables are called, and another to any other", async () => {
  const verifier = await openTestVerifier();
  const keyOf = async (signature: string) =>
    (await verifier.checkStatement({ header: "", statement: theorem("t", signature) })).typeKey;
  const same = [
    "(a b : Nat) (h : a < b) : a ≠ b",
    "{x y : Nat} : x < y → x ≠ y",
    ": ∀ b a : Nat, (b < a) → b ≠ a",
  ];
  const others = [
    "(a b : Int) (h : a < b) : a ≠ b",
    "(a b : Nat) (h : a < b) : b ≠ a",
    "(a b : Nat) : a ≠ b",
  ];
  expect(new Set(await Promise.all(same.map(keyOf))).size).toBe(1);
  expect(new Set(await Promise.all([same[0]!, ...others].map(keyOf))).size).toBe(4);
});

it("drops repeated, restated, vacuous and false conjectures", async () => {
  const outcomes = {
    "(n : Nat) : n < n + 7": "kept",
    "(m : Nat) : m < m + 7": "duplicate",
    "(q : Nat → Prop) : q 1": "duplicate",
    "(b a : Nat) (g : 0 < b) (h : b < a) : 1 < a": "same-as-seed",
    "(n : Nat) (h : n < 2) (g : 5 < n) : n = 9": "vacuous",
    "(n : Nat) (h : n < 2) (g : 5 < n) : False": "kept",
    "(n : Nat) : n < 7": "false",
    "(n : Nat) : n = absent": "ill-formed",
  };
  const { column } = await runScript({
    dataset: { seed: "(a b : Nat) (h : b < a) (g : 0 < b) : 1 < a", ...OPEN },
    proofs: () => [" omega"],
    harder: Object.keys(outcomes).map((signature) => theorem("guess", signature)),
    settings: {
      run: { iterations: 2 },
      conjecture: { trivialLemmaRate: 0 },
      additions: { screen: true, refute: true },
    },
  });
  expect(column("SELECT outcome FROM conjectures ORDER BY position")).toEqual(Object.values(outcomes));
});

it("keeps what has a held-out statement's type out of the shards", async () => {
  const { shard, run, folder } = await runScript({
    dataset: { seed: "(a : Nat) : a < a + 1", renamed: "(b : Nat) : b + 2 > b", ...OPEN },
    heldOut: { first: "(x : Nat) : x < x + 2", second: "(x : Nat) : x < x + 3" },
    proofs: () => [" omega", ...cycle([" fail"], 7)],
    harder: [theorem("leak", ": ∀ y : Nat, y + 3 > y"), theorem("fresh", "(y : Nat) : y < y + 4")],
    settings: { run: { iterations: 2, preset: "paper" } },
  });
  const names = [...shard(0), ...shard(1)].map(({ statement }) => statement.split(" ")[1]);
  expect(new Set(names)).toEqual(new Set(["seed", "fresh"]));

  // The final data also leaves out what is held out only now.
  const files = [join(folder, "later.lean")];
  writeFileSync(files[0]!, `${theorem("later", ": ∀ z : Nat, z + 4 > z")} sorry`);
  const stored = storedConfig(run);
  const policy = { ...stored.policy, checkpoint: folder };
  const final = await finalData(run, { ...stored, policy, eval: { ...stored.eval, files } }, () => {});
  expect([...final].map(({ id }) => id)).toEqual(["seed"]);
});

it("measures length, disjunctions and diversity", () => {
  const statements = [": a = 1", ": b = 22", ": a = 1 ∨ a = 2", "(h : p ∨ q) : r"].map((text) =>
    theorem("t", text),
  );
  expect(shapeOf(statements)).toEqual({ length: (3 + 3 + 7 + 8) / 4, disjunctions: 1 / 4, diversity: 3 / 4 });
  expect(simplicity(statements[0]!, statements[2]!)).toBe(1);
  expect(simplicity(statements[2]!, statements[0]!)).toBe(3 / 7 / 2);
  const shape = shapeOf(statements);
  expect(signsOfCollapse({ statements: 100, conjectures: shape, dataset: shape })).toEqual([]);
});

it("warns of conjectures that collapse into long disjunctions", async () => {
  const numbers = [...Array(24).keys()];
  const bloated = (number: number) => `(n : Nat) : ${cycle([`n + ${number} = n * n + 1`], 5).join(" ∨ ")}`;
  const { events, summaries } = await runScript({
    dataset: {
      seed: ": 1 = 1",
      ...Object.fromEntries(numbers.map((number) => [`s${number}`, `: ${number} < 0`])),
    },
    proofs: () => [" rfl"],
    harder: numbers.map((number) => theorem("guess", bloated(number))),
    settings: { run: { iterations: 2 }, conjecture: { maxSamplesPerSeed: 24 } },
  });
  expect(summaries[1]!.health!.conjectures).toMatchObject({ disjunctions: 1, diversity: 1 / 24 });
  expect(events).toContainEqual({
    type: "warning",
    message: expect.stringMatching(
      /collapsing: they are [\d.]+ times as long.*disjunctions are 100%, against 0%/,
    ),
  });
});
