/** Shortening, on real Lean. */
import { expect, it } from "vitest";
import { runScript } from "./additions/support.js";

it("makes one row of two proofs that differ in what they do not need", async () => {
  const ending = "\n  subst h\n  simp only [Nat.mul_comm a b";
  const { shard, column, summaries } = await runScript({
    dataset: { swap: "(a b c : Nat) (h : c = a * b) : c = b * a" },
    proofs: () => [
      `\n  have one : 0 < 1 := by\n    decide\n  have two := Nat.le_of_lt one${ending}, Nat.sub_self]`,
      `\n  -- Not needed.\n  have := Nat.le_refl a${ending}, Nat.mod_self,\n    Nat.pow_one]\n  all_goals omega`,
      ...Array(6).fill(" fail"),
    ],
    settings: { run: { iterations: 1 } },
  });
  expect(shard(0).map(({ proof }) => proof)).toEqual([`${ending}]`]);
  expect(summaries[0]!.verdicts.proved).toBe(2);
  expect(column("SELECT premises FROM proofs WHERE verdict = 'proved'").join()).not.toMatch(
    /le_of_lt|le_refl/,
  );
});
