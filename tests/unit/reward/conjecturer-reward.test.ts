import { describe, expect, it } from "vitest";
import { dropInelegant, isBarelyProvable, usesLemma } from "../../../src/reward/conjecture-filters.js";

function conjecture(statementLength: number, ...proofLengths: number[]) {
  const proofs = proofLengths.map((length) => ({ proof: "p".repeat(length), premises: [`lemma${length}`] }));
  return { statement: "s".repeat(statementLength), proofs, samples: 32, correct: 1 };
}

describe("the filters", () => {
  it("keep a pass rate over 0 and up to a quarter", () => {
    expect([0, 1, 8, 9].map((correct) => isBarelyProvable({ samples: 32, correct }, 0.25))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  it("find the lemma in any of the proofs", () => {
    expect(["lemma2", "lemma3"].map((name) => usesLemma(conjecture(9, 1, 2), name))).toEqual([true, false]);
  });

  it("drop the lowest fifth by shortest proof over statement", () => {
    // The ratios are 0.5, 0.3, 0.2, 2 and 1. The third has the longest proof too, and the second the shortest.
    const all = [
      conjecture(20, 10),
      conjecture(10, 3),
      conjecture(50, 900, 10),
      conjecture(5, 10),
      conjecture(9, 9),
    ];
    expect(dropInelegant(all, 0.2)).toEqual([all[0], all[1], all[3], all[4]]);
    expect(dropInelegant(all.slice(1), 0.2)).toHaveLength(4);
    expect(dropInelegant(Array(100).fill(all[0]), 0.29)).toHaveLength(71);
  });
});
