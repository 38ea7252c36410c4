/** False statements, on real Lean. */
import { expect, it } from "vitest";
import { negationOf } from "../../../../src/lean/signature.js";
import { counterexample } from "../../../../src/selfplay/additions/refute/counterexample.js";
import { searchStatements } from "../../../../src/store/statement-search.js";
import { parseLines, stp } from "../../../support/files.js";
import { openTestVerifier, verdictsOf } from "../../../support/lean.js";
import { runScript, theorem } from "./support.js";

const settings = { run: { iterations: 3 }, additions: { refute: true } };

it("retires a false statement, keeps it in the denominator, and trains on its disproof", async () => {
  const { summaries, events, shard, column, folder, run } = await runScript({
    dataset: {
      fine: "(n : Nat) : n = n",
      sometimes: "(n : Nat) (h : 2 < n) : n * n ≠ 49",
      far: ": ∀ xs : List Nat, xs.length = 0",
      vacuous: "(n : Nat) (h : n < 0) : n = 1",
    },
    proofs: (statement) => [statement.includes("¬") ? " exact fun h => nomatch h [1]" : " rfl"],
    settings,
  });
  expect(summaries.map(({ refuted, cumulativePassRate }) => [refuted, cumulativePassRate])).toEqual([
    [0, 1 / 4],
    [2, 1 / 4],
    [2, 1 / 4],
  ]);
  expect(events).toContainEqual({ type: "refuted", id: "sometimes" });
  expect(
    column("SELECT name FROM attempts JOIN statements s ON s.id = statement_id WHERE iteration = 2"),
  ).toEqual(["vacuous"]);
  expect(shard(1).map(({ id }) => id)).toEqual(["not-sometimes", "not-far"]);
  const found = (group: "refuted" | "unproved") =>
    searchStatements(run.store.sql, { text: "", group, offset: 0, limit: 9 }).items.map(
      ({ name, refutedIn }) => [name, refutedIn],
    );
  expect(found("refuted")).toEqual([
    ["sometimes", 1],
    ["far", 1],
  ]);
  expect(found("unproved")).toEqual([["vacuous", null]]);

  await stp(folder, "export --run run --disproofs --out disproofs");
  const verdicts = parseLines((await stp(folder, "verify disproofs/part-00000.jsonl")).stdout);
  expect(verdicts.map(({ id, ok }) => [id, ok])).toEqual([
    ["sometimes", true],
    ["far", true],
  ]);
});

it("takes no proof for a disproof where a header's variables stand outside the negation", async () => {
  // Under `h` anything follows, the negation too, and yet the statement is true.
  const { summaries, column } = await runScript({
    header: "variable (n : Nat) (h : n < 0)\ninclude h",
    dataset: { true: ": n = 1" },
    proofs: (statement) => [statement.includes("¬") ? " omega" : " fail"],
    settings,
  });
  expect(summaries.at(-1)!.refuted).toBe(0);
  expect(column("SELECT negation_id FROM negations")).toEqual([null]);
});

it("does not try a negation that is a held-out statement", async () => {
  const { shard } = await runScript({
    dataset: { held: "(n : Nat) : n ≠ 2", free: "(n : Nat) : n ≠ 3" },
    heldOut: { negation: ": ¬ ∀ k : Nat, k ≠ 2" },
    proofs: () => [" fail"],
    settings,
  });
  expect(shard(1).map(({ id }) => id)).toEqual(["not-free"]);
});

it("finds counterexamples that Lean accepts, and none for what is true", async () => {
  const verifier = await openTestVerifier();
  for (const signature of [
    ": 2 + 2 = 5",
    "{a b : Int} (h : a < b) : a * a < b * b",
    "(a : Nat) /- : -/ : ∀ b, 0 < b → a - b + b = a",
    ": ∀ n ≥ 3, 2 ^ n > n ^ 2",
    "(p q : Rat) (h : p + 3 * q = 1 / 7) : p * q⁻¹ ≤ 2.5",
  ]) {
    const statement = theorem("t", signature);
    expect(
      await verdictsOf(verifier, "", negationOf(statement)!, counterexample(statement)!),
      signature,
    ).toEqual(["proved"]);
  }
  expect(counterexample(theorem("t", "(n : Nat) : n ≤ n * n"))).toBeUndefined();
});
