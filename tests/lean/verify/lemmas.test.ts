/** The lemmas that only the native checker takes: definitions, instances and variables. */
import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { check, nativeWithout } from "../../support/lean.js";

const HEADER = "import Lean";
const STATEMENT = "theorem goal : ∃ n : Nat, 2 + 3 = n := by";
const GOOD = " exact ⟨5, rfl⟩";
const FIVE = "def five : Nat := 5";
const CANARY = 'IO.FS.writeFile "stp-canary" ""';

let verifier: Verifier;
beforeAll(async () => {
  verifier = await nativeWithout([], { timeout: 60, sandbox: false });
});
afterAll(() => verifier.close());

async function judge(proof: string, ...lemmas: string[]) {
  const [answer] = await check(verifier, HEADER, STATEMENT, { proof, lemmas });
  expect(existsSync("stp-canary")).toBe(false);
  return answer!;
}

it.each([
  [" exact ⟨five, by simp (maxSteps := 99) [five]⟩", FIVE],
  [" exact ⟨Own.five, rfl⟩", "abbrev Own.five := 5"],
  [" exact ⟨up 5, rfl⟩", "def up : Nat → Nat\n  | 0 => 0\n  | k + 1 => up k + 1"],
  [GOOD, "def halve (k : Nat) : Nat := if h : k < 2 then 0 else halve (k - 2) + 1\ndecreasing_by omega"],
  [
    GOOD,
    "mutual\ndef ev : Nat → Bool\n| 0 => true\n| k + 1 => od k\ndef od : Nat → Bool\n| 0 => false\n| k + 1 => ev k\nend",
  ],
  [GOOD, "def down (k : Nat) : Nat := if k = 0 then one else down (k - 1)\ntermination_by k\nwhere one := 1"],
  [GOOD, "def same : Nat → Nat\n  | 0 => 0\n  | k + 1 => same k\ntermination_by structural k => k"],
  [GOOD, "def loop (k : Nat) : Option Nat := loop (k + 1)\npartial_fixpoint"],
  [GOOD, "noncomputable section\ndef any : Nat := Classical.choice ⟨0⟩"],
  [GOOD, "def Big (k : Nat) := 3 < k\ninstance : DecidablePred Big := fun k => Nat.decLt 3 k"],
  [GOOD, "variable (k : Nat)\ntheorem same : k = k := rfl"],
  [" exact ⟨five, by simp⟩", `${FIVE}\nattribute [local simp] five`],
])("accepts %s after %s", async (proof, lemma) => {
  expect(await judge(proof, lemma)).toMatchObject({ verdict: "proved", message: "" });
});

it.each([
  ["the statement's type", " exact ⟨2, rfl⟩", "instance : Add Nat := ⟨fun a _ => a⟩"],
  ["the statement's type", " exact no.elim", "variable (no : False)\ninclude no"],
  ["without `local`", GOOD, `${FIVE}\nattribute [simp] five in\ntheorem same : five = 5 := by simp`],
  ["`opaque`", GOOD, "opaque hidden : Nat"],
  ["`structure`", GOOD, "structure Box where size : Nat"],
  ["`partial`", GOOD, "partial def spin (k : Nat) : Nat := spin k"],
  ["`unsafe`", GOOD, "unsafe def raw := 1"],
  ["`macro`", GOOD, '/-- Doc. -/ macro "go" : tactic => `(tactic| rfl)'],
  ["`run_cmd`", GOOD, `run_cmd ${CANARY}`],
  ["`#eval`", GOOD, `open Nat in\n#eval ${CANARY}`],
  ["`axiom`", GOOD, "mutual\naxiom no : False\nend"],
  ["`implemented_by`", GOOD, `${FIVE}\n@[implemented_by five] def six := 6`],
  ["`extern`", GOOD, `${FIVE}\nattribute [extern "exit"] five`],
  ["`init`", GOOD, `@[simp, init] def start : IO Unit := ${CANARY}`],
  ["be a program", GOOD, `def write := ${CANARY}`],
  ["be a program", GOOD, "def step : Lean.Elab.Tactic.TacticM Unit := pure ()"],
  ["be a program", GOOD, "def text := Lean.Syntax.missing"],
  ["be a program", GOOD, `theorem one : True := trivial\nwhere write := ${CANARY}`],
  ["configuration", " simp (maxSteps := five)", FIVE],
  ["configuration", " simp (maxSteps := goal.own)\nwhere own := 5", "open Nat"],
  ["configuration", " simp (config := { maxSteps := .five })", "def Nat.five := 5"],
  ["configuration", " simp (maxSteps := v)", "def Own.five := 5\nopen Own renaming five → v"],
  ["configuration", " simp (maxSteps := 77)", "instance : OfNat Nat 77 := ⟨5⟩"],
  [
    "configuration",
    " decide (config := fast)",
    "def fast : Lean.Parser.Tactic.DecideConfig := ⟨false, true, true, false⟩",
  ],
])("refuses for %s: %s after %s", async (reason, proof, lemma) => {
  expect(await judge(proof, lemma)).toMatchObject({
    verdict: "forbidden",
    message: expect.stringContaining(reason),
  });
});

/** The syntax of `exact by_elab goal.act`, which a default argument runs. */
const CALL =
  '.node .none ``Lean.Parser.Tactic.exact #[.atom .none "exact", .node .none ``Lean.byElab #[.atom .none "by_elab", ' +
  ".node .none ``Lean.Parser.Term.doSeqIndent #[Lean.mkNullNode #[.node .none ``Lean.Parser.Term.doSeqItem " +
  "#[.node .none ``Lean.Parser.Term.doExpr #[Lean.mkIdent `goal.act], Lean.mkNullNode]]]]]";
const PROGRAM = `
  let rec act : Lean.Elab.TermElabM Lean.Expr := do ${CANARY}; pure (Lean.mkNatLit 0)
  let rec call : Lean.Syntax := ${CALL}
  have _uses := (act, call)
  cases k with
  | zero => rfl
  | succ j => exact congrArg Nat.succ (goal j)
`;
const RUN = "(have run : (_ : autoParam Nat goal.call) → Nat := id; (run : Nat) * 0)";

it.each([`termination_by k + ${RUN}`, `termination_by k\ndecreasing_by\n  have := ${RUN}\n  omega`])(
  "runs no program of the theorem's own from %j",
  async (hint) => {
    const [answer] = await check(
      verifier,
      HEADER,
      "theorem goal (k : Nat) : 0 + k = k := by",
      PROGRAM + hint,
    );
    expect(existsSync("stp-canary")).toBe(false);
    expect(answer).toMatchObject({ verdict: "forbidden", message: expect.stringContaining("be a program") });
  },
);

it("reads every command before it elaborates one", async () => {
  expect(await judge(GOOD, "theorem wrong : False := trivial", "axiom no : False")).toMatchObject({
    verdict: "forbidden",
    message: expect.stringMatching(/^lemma 2: `axiom`/),
  });
});

it("fails where a file would, on a definition that does not compile", async () => {
  expect((await judge(GOOD, "def any : Nat := Classical.choice ⟨0⟩")).verdict).toBe("failed");
});

it("finds a premise through the lemmas' `open`", async () => {
  expect((await judge(" exact ⟨3 + 2, add_comm 2 3⟩", "open Nat (add_comm)")).premises).toEqual([
    "Nat.add_comm",
  ]);
});
