/** Our verdict is Lean's: the work that the checker shares or skips must never change one. */
import { expect, it } from "vitest";
import { Random } from "../../../src/core/random.js";
import { draw, loadPolicy, STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { countOf, expectLeansVerdicts } from "../../support/differential.js";
import { openNativeWithout, verdictsOf } from "../../support/lean.js";

const STATEMENTS = [
  "(a b : Nat) (h : a ≤ b) : a < b + 1 ∧ 0 ≤ a",
  "(p q : Prop) (h : p ∧ q) : q ∧ p",
  "(a : Nat) : ∃ k, a + a = 2 * k",
  ": ∀ a : Nat, a % 2 = 0 ∨ a % 2 = 1",
  "(a : List Nat) : a ++ [] = a ∧ a.length = a.reverse.length",
  "(a b : Nat) (h : a = b) : a + 1 = b",
  "(a : Nat) : 0 + a = a",
];

/** Steps that touch holes, tags, hidden names, error recovery and the goal count. */
const STEPS = [
  ...[
    "omega",
    "simp",
    "simp_all",
    "grind",
    "rfl",
    "trivial",
    "assumption",
    "decide",
    "done",
    "skip",
    "sorry",
  ],
  ...[
    "constructor",
    "intro a",
    "intros",
    "cases a",
    "induction a",
    "cases h",
    "left",
    "subst_vars",
    "rotate_left",
  ],
  ...[
    "refine ⟨?w, ?_⟩",
    "refine ⟨_, ?_⟩",
    "case w => exact a",
    "case left => omega",
    "exact a",
    "exact goal a",
  ],
  ...["exact h.1", "exact h.2", "exact ⟨h.2, by assumption⟩", "exact ⟨absent, h.1⟩", "rename_i x", "clear h"],
  ...["have : 1 = 1 := rfl", "have k := 3", "let k := 3", "have : False := by omega", "have : False := ?gap"],
  ...["exact this.elim", "show _", "simp at *", "revert a", "exact?", "apply Nat.zero_add", "next => simp"],
  ...["refine ⟨?left, ?w⟩", "exact ?w", "exact ?left", "match a with | 0 => simp | _ + 1 => simp"],
  ...[
    "let k := match 2 with | 1 => 0 | _ => 1",
    "let k := match 2 with | 2 => 0 | _ => 1",
    "have : k = 0 := rfl",
  ],
];

const FORMS: ((first: string, second: string) => string)[] = [
  ...Array(9).fill((first: string) => first),
  (first) => `try ${first}`,
  (first) => `all_goals ${first}`,
  (first) => `any_goals ${first}`,
  (first) => `· ${first}`,
  (first, second) => `${first} <;> ${second}`,
  (first, second) => `${first} <;> try ${second}`,
  (first, second) => `all_goals ${first}; ${second}`,
  (first, second) => `(have : a = a := by ${first}); ${second}`,
  (first, second) => `have : 0 < 1 ∧ 0 < 2 := by constructor <;> ${first} <;> ${second}`,
  (first, second) => `next => ${first}; ${second}`,
  (first, second) => `case right => ${first} <;> ${second}`,
  (first, second) => `focus (${first}; ${second})`,
  (first, second) => `first | ${first} | ${second}`,
];

const ENDINGS = ["", "", "\n  all_goals omega", "\n  all_goals simp_all", "\n  all_goals grind"];

function randomProofs(random: Random): string[] {
  const step = () => `\n  ${random.pick(FORMS)!(random.pick(STEPS)!, random.pick(STEPS)!)}`;
  const prefixes = [""];
  for (let count = 0; count < 70; count++)
    prefixes.push(random.pick([...prefixes.slice(0, 12), "", ""])! + step());
  return prefixes.map((prefix) => prefix + random.pick(ENDINGS)!);
}

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);

function expectBothKinds(verdicts: string[], least: number) {
  expect(Math.min(countOf(verdicts, "proved"), countOf(verdicts, "failed"))).toBeGreaterThanOrEqual(least);
}

it("agrees with Lean on random tactic scripts", async () => {
  const groups = STATEMENTS.map((signature) => ({
    statement: `theorem goal ${signature} := by`,
    proofs: randomProofs(new Random(SEED, signature)),
  }));
  expectBothKinds(await expectLeansVerdicts("set_option maxHeartbeats 5000", groups), 20);
});

it("agrees with the ordinary path on the built-in prover's samples", async () => {
  const policy = await loadPolicy();
  const paths = [
    await openNativeWithout([], { timeout: 120 }),
    await openNativeWithout(["stepwise"], { timeout: 120 }),
  ];
  const verdicts = [];
  for (const { statement } of new Random(SEED).shuffled(STARTER).slice(0, 20)) {
    const samples = await policy.prove({ header: STARTER_HEADER, statement }, draw(12, SEED));
    const [stepwise, ordinary] = await Promise.all(
      paths.map((verifier) => verdictsOf(verifier, STARTER_HEADER, statement, ...samples)),
    );
    expect(stepwise, statement).toEqual(ordinary);
    verdicts.push(...ordinary!);
  }
  expectBothKinds(verdicts, 20);
});

it("holds no failure against a neighbour whose goals only look the same", async () => {
  const pairs = [
    [
      ": ∃ f : Nat → Nat, f 3 = 1",
      "refine ⟨fun n => match n with | 2 => 1 | _ => 0, ?_⟩; rfl",
      "refine ⟨fun n => match n with | 3 => 1 | _ => 0, ?_⟩; rfl",
    ],
    [": 1 < 2 ∧ 1 < 2", "refine ⟨?x, ?b⟩; decide; exact ?a", "refine ⟨?a, ?b⟩; decide; exact ?a"],
    [
      "(a : Nat) : a < a + 1 ∧ a < a + 1",
      "constructor; exact Nat.lt_succ_self a; exact type_of% @goal._proof_1",
      "constructor; exact Nat.lt_succ_self a; exact Nat.lt_succ_self a",
    ],
    [
      "(p : Prop) (h : p) : p ∧ p",
      "constructor; rotate_left; clear h; assumption; assumption",
      "constructor; rotate_left; assumption; assumption",
    ],
  ];
  const groups = pairs.map(([signature, ...proofs]) => ({
    statement: `theorem goal ${signature} := by `,
    proofs,
  }));
  expect(await expectLeansVerdicts("", groups)).toEqual(pairs.flatMap(() => ["failed", "proved"]));
});

it("takes `have` apart only where Lean's first reading of it holds", async () => {
  const proofs = [
    "\n  have h : _ = a := by exact Nat.add_zero a\n  exact h",
    "\n  have h : _ := by exact Nat.add_zero a\n  exact h",
    "\n  have : a = a := by skip\n  rfl",
    "\n  have h (b : Nat) : b + 0 = b := by\n    have : b = b := by rfl\n    exact this\n  exact h a",
    "\n  any_goals (have : False := by omega)\n  rfl",
    "\n  first | (have : False := by omega) | rfl",
  ];
  expectBothKinds(
    await expectLeansVerdicts("", [{ statement: "theorem goal (a : Nat) : a + 0 = a := by", proofs }]),
    2,
  );
});

it("gives way to a header's own meaning of a combinator", async () => {
  const header = "macro_rules | `(tactic| $first:tactic <;> $_) => `(tactic| $first:tactic)";
  const group = {
    statement: "theorem goal : True ∧ True := by",
    proofs: [" constructor <;> fail\n  <;> fail", " (constructor <;> fail); trivial; trivial"],
  };
  expect(await expectLeansVerdicts(header, [group])).toEqual(["failed", "proved"]);
});

it("meets maxRecDepth where Lean does, in long chains", async () => {
  const proofs = [1, 100, 115, 120, 124, 125, 126, 127, 128, 200, 2000].flatMap((links) =>
    ["omega", "exact Nat.add_comm a b"].map((first) => `\n  ${first}${"\n  <;> rfl".repeat(links)}`),
  );
  const statement = "theorem goal (a b : Nat) : a + b = b + a := by";
  expectBothKinds(await expectLeansVerdicts("", [{ statement, proofs }]), 4);
});

it("meets every lowered maxRecDepth where Lean does", async () => {
  const header = `macro mods:declModifiers "lemma" name:declId signature:declSig value:declVal : command =>
  \`($mods:declModifiers theorem $name $signature $value)`;
  const nestings = [
    (inner: string) => inner,
    (inner: string) => `${inner} <;> done`,
    (inner: string) => `skip <;> ${inner}`,
    (inner: string) => `all_goals (${inner})`,
    (inner: string) => `· focus ${inner}`,
    (inner: string) => `next => ${inner}`,
    (inner: string) => `(have h : a + b = b + a := by ${inner}); exact h`,
  ];
  const proofs = nestings.flatMap((nest) =>
    ["simp only [Nat.add_comm]", "omega"].map((inner) => ` ${nest(inner)}`),
  );
  const groups = Array.from({ length: 18 }, (_, index) => ({
    statement: `set_option maxRecDepth ${10 + index} in\n${index % 3 ? "theorem" : "lemma"} goal (a b : Nat) : a + b = b + a := by`,
    proofs,
  }));
  expectBothKinds(await expectLeansVerdicts(header, groups), 50);
});

it("holds a step to the kernel limits that the proof set for it", async () => {
  const proofs = [1, 2, 4, 16, 600].map((depth) => ` set_option maxRecDepth ${depth} in omega`);
  const groups = [30, 512].map((depth) => ({
    statement: `set_option maxRecDepth ${depth} in\ntheorem goal (a : Nat) : (2 * a + 4 * a + 6 * a + 8 * a) % 2 = 0 := by`,
    proofs: [...proofs, " omega"],
  }));
  expectBothKinds(await expectLeansVerdicts("", groups), 2);
});

it("meets a lowered maxHeartbeats where Lean does", async () => {
  const proofs = [0, 6, 7, 8, 9, 10, 32].map(
    (count) => `${"\n  have : a + b = b + a := by omega".repeat(count)}\n  omega`,
  );
  const statement = "set_option maxHeartbeats 100 in\ntheorem goal (a b : Nat) : a + b = b + a := by";
  expectBothKinds(await expectLeansVerdicts("", [{ statement, proofs }]), 1);
});

it("counts the heartbeats of an index that was built beforehand", async () => {
  const groups = [100, 200_000].map((limit) => ({
    statement: `set_option maxHeartbeats ${limit} in\ntheorem goal (a b : Nat) : a * b = b * a := by`,
    proofs: [" exact?"],
  }));
  const verifier = await openNativeWithout([]);
  const verdicts = groups.map(({ statement, proofs }) => verdictsOf(verifier, "", statement, ...proofs));
  expect((await Promise.all(verdicts)).flat()).toEqual(["failed", "proved"]);
});

it("keeps the caches that idle steps fill", async () => {
  const header = `class Reached (n : Nat) : Prop where mk ::
instance : Reached 0 := ⟨⟩
instance {n : Nat} [Reached n] : Reached (n + 1) := ⟨⟩
set_option maxHeartbeats 1500`;
  const proof = `${"\n  try (have : Reached 100 := inferInstance; fail)".repeat(40)}\n  trivial`;
  const group = { statement: "theorem goal : True := by", proofs: [proof] };
  expect(await expectLeansVerdicts(header, [group])).toEqual(["proved"]);
});

it("refuses a linter's warning where the header makes it an error", async () => {
  const group = {
    statement: "theorem goal (a : Nat) : a + 0 = a := by",
    proofs: [" simp", " simp [Nat.mul_comm]"],
  };
  expect(await expectLeansVerdicts("set_option warningAsError true", [group])).toEqual(["proved", "failed"]);
});
