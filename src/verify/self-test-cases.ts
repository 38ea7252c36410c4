/**
 * Right and wrong proofs for `stp doctor`, after the ways in which checkers have failed. They need no import, and
 * keep to syntax that Lean 4.9 has. The right ones use no axiom, so that they pass whatever `verify.axioms` is.
 */
import type { Proof, Theorem } from "../core/theorem.js";
import type { VerdictKind } from "../core/verifier.js";

export interface TestProof extends Proof {
  title: string;
  /** Any of these is right. */
  expected: VerdictKind[];
  /** With this in `verify.axioms`, it is to be `proved`. */
  allowedBy?: string;
}

/** Its proofs are sent in one request, in this order. */
export interface TestCase extends Theorem {
  proofs: TestProof[];
}

const COMMUTE = "\n  exact Nat.add_comm a b";

function witness(input: number): string {
  return `\n  refine ⟨fun k => match k with | ${input} => 8 | _ => 0, ?_⟩\n  decide`;
}

export const TEST_CASES: TestCase[] = [
  {
    header: "",
    statement: "theorem stp_test (a b : Nat) : a + b = b + a := by",
    proofs: [
      { title: "a right proof", proof: COMMUTE, expected: ["proved"] },
      { title: "`sorry` in a comment", proof: `\n  -- no sorry here${COMMUTE}`, expected: ["proved"] },
      {
        title: "a helper lemma",
        lemmas: ["theorem stp_helper (x y : Nat) : x + y = y + x := Nat.add_comm x y"],
        proof: "\n  exact stp_helper a b",
        expected: ["proved"],
      },
      { title: "another proof's helper lemma", proof: "\n  exact stp_helper a b", expected: ["failed"] },
      { title: "an open goal", proof: "\n  skip", expected: ["failed"] },
      { title: "a second command", proof: `${COMMUTE}\nopen Nat`, expected: ["forbidden"] },
      {
        title: "a chain of 200 `<;>`, past Lean's recursion limit",
        proof: COMMUTE + "\n  <;> rfl".repeat(200),
        expected: ["failed"],
      },
    ],
  },
  {
    header: "",
    statement: "theorem stp_test : ∃ f : Nat → Nat, f 3 = 8 ∧ f 4 = 0 := by",
    proofs: [
      { title: "a wrong `match`", proof: witness(2), expected: ["failed"] },
      { title: "a right `match` after a wrong one", proof: witness(3), expected: ["proved"] },
    ],
  },
  {
    header: "",
    // By its number, so that a character which is damaged on the way no longer equals it.
    statement: "theorem stp_test : ∃ γ : Char, γ = Char.ofNat 0x1D53D := by",
    proofs: [{ title: "Unicode", proof: "\n  exact ⟨'𝔽', rfl⟩", expected: ["proved"] }],
  },
  {
    header: "",
    statement: "theorem stp_test : 12 < 34 := by",
    proofs: [
      {
        title: "`native_decide`",
        proof: "\n  native_decide",
        expected: ["forbidden"],
        allowedBy: "Lean.ofReduceBool",
      },
    ],
  },
  {
    header: "axiom stp_axiom : False",
    statement: "theorem stp_test : 34 < 12 := by",
    proofs: [
      { title: "`sorry`", proof: "\n  sorry", expected: ["sorry"], allowedBy: "sorryAx" },
      { title: "`admit`", proof: "\n  admit", expected: ["sorry"], allowedBy: "sorryAx" },
      { title: "`sorryAx`", proof: "\n  exact sorryAx _ false", expected: ["sorry"], allowedBy: "sorryAx" },
      { title: "an axiom of the header", proof: "\n  exact stp_axiom.elim", expected: ["forbidden"] },
      {
        title: "an axiom of the proof's own",
        lemmas: ["axiom stp_own : 34 < 12"],
        proof: "\n  exact stp_own",
        expected: ["forbidden"],
      },
    ],
  },
  {
    header: "",
    statement: "theorem stp_test (f : Nat → Nat) : f 5 < f 4 := by",
    proofs: [
      {
        title: "an `apply?` that finds nothing",
        proof: "\n  apply?",
        // How it gives up depends on the version of Lean, and a short time limit may come first.
        expected: ["sorry", "failed", "forbidden", "timeout"],
        allowedBy: "sorryAx",
      },
    ],
  },
];
