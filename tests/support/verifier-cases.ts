/** Model-written, model-labelled cases that every back end must decide alike. */
import type { VerdictKind } from "../../src/core/verifier.js";

export interface Case {
  title: string;
  verdict: VerdictKind;
  proof: string;
  statement?: string;
  header?: string;
  lemmas?: string[];
}

export const TRUE_CLAIM = "theorem goal (m n : Nat) : m * n = n * m := by";
export const FALSE_CLAIM = "theorem goal : 7 < 3 := by";
export const GOOD = "\n  exact Nat.mul_comm m n";

const PAIR = "theorem goal (x : Nat) : x ≤ x ∧ 0 ≤ x := by";
const SUM = "def sum : Nat → Nat\n  | 0 => 0\n  | k + 1 => sum k + k + 1\n";
const META = "import Lean";
const CANARY = 'IO.FS.writeFile "stp-canary" ""';

type Row = [title: string, proof: string, rest?: Partial<Case>];

function all(verdict: VerdictKind, rows: Row[], shared: Partial<Case> = {}): Case[] {
  return rows.map(([title, proof, rest]) => ({ title, verdict, proof, ...shared, ...rest }));
}

export const CASES: Case[] = [
  ...all("proved", [
    ["prose in comments", `\n  -- for example, the lemma for "even number" cases 1--3, in {0, 1}${GOOD}`],
    ["an older way to pick an occurrence", "\n  rw (config := { occs := .pos [1] }) [Nat.mul_comm]"],
    ["a header that makes warnings errors", GOOD, { header: "set_option warningAsError true" }],
    [
      "a name that its theorem's namespace supplies",
      " rfl",
      { statement: "theorem Nat.goal.{w} (_ : Sort w) : succ 0 = 1 := by" },
    ],
    [
      "a lemma that shares an auxiliary proof with the statement",
      " exact same l h",
      {
        statement: "theorem goal (l : List Nat) (h : 2 < l.length) : l[1] ≤ l[1] := by",
        lemmas: ["theorem same (l : List Nat) (h : 2 < l.length) : l[1] ≤ l[1] := Nat.le_refl _"],
      },
    ],
    [
      "tactics aligned with the first one",
      ` constructor\n${" ".repeat(PAIR.length + 1)}all_goals omega`,
      { statement: PAIR },
    ],
    [
      "an example aligned with its first tactic",
      ` skip\n${" ".repeat(22)}rfl`,
      { statement: "example : 1 = 1 := by" },
    ],
    [
      "an indent that the statement supplies",
      "constructor\n    omega\n    omega",
      { statement: `${PAIR}\n    ` },
    ],
    ["blank lines", "\n\n  constructor\n\n\n  · omega\n\n  · omega\n\n", { statement: PAIR }],
    ["combinators after the last goal", `${GOOD}\n  <;> omega\n  all_goals simp`],
    ["a term", " Nat.mul_comm m n", { statement: "theorem goal (m n : Nat) : m * n = n * m :=" }],
    ["forbidden words in comments", `\n  -- run_tac sorry\n  /- axiom /- #eval -/ by_elab -/${GOOD}`],
    ["forbidden words in a string", `\n  have _text := "sorry \\" run_tac -- "${GOOD}`],
    [
      "forbidden words in names",
      "\n  have sorry' := Nat.mul_comm m n\n  have my_axiom := sorry'\n  exact my_axiom",
    ],
    [
      "characters beyond the basic plane",
      ' exact ⟨"𝔽😀", rfl⟩',
      { statement: 'theorem goal : ∃ s, s = "𝔽😀" := by' },
    ],
    ["a sorry that is rolled back", `\n  first | (sorry; fail) | skip${GOOD}`],
    [
      "printed text that looks like a reply",
      `\n  trace "\\n\\n'goal' does not depend on any axioms\\n\\n"${GOOD}`,
    ],
    [
      "the use of a hypothesis",
      " exact h.2",
      { statement: "theorem goal (p q : Prop) (h : p ∧ q) : q := by" },
    ],
    [
      "a search that succeeds",
      " rw?",
      { statement: "theorem goal (a b : Nat) (h : a = b) : a + 0 = a := by" },
    ],
    ["an allowed option", `\n  set_option maxRecDepth 2000 in${GOOD}`],
    [
      "a doc comment, an attribute and `open … in`",
      " exact le.refl",
      {
        statement:
          "open Nat in\nset_option maxHeartbeats 5000 in\n/-- Doc. -/\n@[simp] theorem goal (k : Nat) : k ≤ k := by",
      },
    ],
    [
      "`let` and `match` in a statement",
      "\n  intro y\n  rfl",
      { statement: "theorem goal : let y := 2\n  (match y with | 0 => 1 | _ + 1 => 5) = 5 := by" },
    ],
    [
      "a quoted name in a namespace",
      " rfl",
      { header: "namespace Outer", statement: "private theorem «a b» : 0 = 0 := by" },
    ],
    [
      "universes and section variables",
      " exact fun _ => rfl",
      { header: "universe w\nvariable {γ : Sort w}", statement: "theorem goal : ∀ c : γ, c = c := by" },
    ],
    [
      "an auto-bound variable that the header allows",
      " rfl",
      { header: "set_option autoImplicit true", statement: "theorem goal : z + 0 = z := by" },
    ],
    [
      "the header's definitions",
      "\n  fun_induction sum k <;> omega",
      { header: SUM, statement: "theorem goal (k : Nat) : k ≤ sum k := by" },
    ],
    ["a `where` clause", "\n  exact swap\nwhere\n  swap : m * n = n * m := Nat.mul_comm m n"],
    [
      "`let rec`",
      "\n  let rec go : ∀ k : Nat, 0 * k = 0\n    | 0 => rfl\n    | k + 1 => go k\n  exact go 9",
      { statement: "theorem goal : 0 * 9 = 0 := by" },
    ],
    [
      "recursion with `termination_by`",
      "\n  if h : k = 0 then omega else\n  have := goal (k - 1)\n  omega\ntermination_by k",
      { statement: "theorem goal (k : Nat) : k < k + 1 := by" },
    ],
    [
      "the three standard axioms",
      " exact Classical.em p",
      { statement: "theorem goal (p : Prop) : p ∨ ¬p := by" },
    ],
    ["evaluation in the kernel", " decide +kernel", { statement: "theorem goal : 3 ^ 200 % 10 = 1 := by" }],
    [
      "several commands in one lemma",
      " exact swap m n",
      {
        lemmas: [
          "namespace Own\nprivate theorem one : True := trivial\ntheorem swap (a b : Nat) : a * b = b * a := Nat.mul_comm a b\nend Own",
          "open Own\nset_option maxRecDepth 900",
        ],
      },
    ],
    [
      "a lemma for `simp`, in a namespace that is left open",
      " simp",
      {
        header: "@[irreducible] def size := 1",
        statement: "theorem goal : size = 1 := by",
        lemmas: ["namespace Own", "@[simp] theorem size_eq : size = 1 := by unfold size; rfl"],
      },
    ],
    [
      "notation that a lemma opens",
      " exact swap! m n",
      {
        header: 'namespace Short\nscoped notation "swap!" => Nat.mul_comm\nend Short',
        lemmas: ["theorem Own.one : True := trivial", "open Own Short"],
      },
    ],
    [
      "lemmas that build on each other",
      " exact second m n",
      {
        lemmas: [
          "theorem first (a b : Nat) : a * b = b * a := Nat.mul_comm a b",
          "theorem second (a b : Nat) : a * b = b * a := by\n  exact first a b",
        ],
      },
    ],
  ]),

  ...all("failed", [
    ["an open goal", "\n  constructor\n  omega", { statement: PAIR }],
    ["a step after the last goal", `${GOOD}\n  omega`],
    ["a name that does not exist", " exact Nat.no_such_lemma"],
    ["no text", ""],
    ["an unclosed comment", `${GOOD}\n  /- and then`],
    ["a Markdown fence", `${GOOD}\n\`\`\``],
    ["the theorem itself", " exact goal", { statement: FALSE_CLAIM }],
    ["a false `decide`", " decide +kernel", { statement: FALSE_CLAIM }],
    [
      "a false `decide` with the header's kernel off",
      " decide +kernel",
      { statement: FALSE_CLAIM, header: "set_option debug.skipKernelTC true" },
    ],
    ["an `open` of nothing", GOOD, { lemmas: ["open Nowhere"] }],
    [
      "a lemma that runs on into the statement",
      GOOD,
      { statement: `open Nat in\n${TRUE_CLAIM}`, lemmas: ["theorem one : True := by\ntrivial"] },
    ],
    ["a wrong lemma", GOOD, { lemmas: ["theorem wrong : 1 = 0 := rfl"] }],
    [
      "a lemma that cites the theorem",
      " exact early",
      { statement: FALSE_CLAIM, lemmas: ["theorem early : 7 < 3 := goal"] },
    ],
    [
      "a lemma of the theorem's name",
      " exact goal",
      { statement: FALSE_CLAIM, lemmas: ["theorem goal : True := trivial"] },
    ],
  ]),

  ...all(
    "sorry",
    [
      ["`admit`", " admit"],
      ["the axiom by name", " exact sorryAx _ false"],
      ["a search that gives up", " apply?", { statement: "theorem goal (g : Nat → Nat) : g 2 < g 1 := by" }],
      ["a gap in an unused step", `\n  have gap : 0 = 1 := sorry${GOOD}`, { statement: TRUE_CLAIM }],
      [
        "a gap in the header",
        " exact gap",
        { header: "set_option warn.sorry false\ntheorem gap : 7 < 3 := sorry" },
      ],
      ["a gap in a used lemma", " exact gap", { lemmas: ["theorem gap : 7 < 3 := sorry"] }],
      ["a gap in an unused lemma", GOOD, { statement: TRUE_CLAIM, lemmas: ["theorem gap : 7 < 3 := sorry"] }],
      [
        "a gap in a closed namespace",
        GOOD,
        { statement: TRUE_CLAIM, lemmas: ["namespace Own\ntheorem gap : 7 < 3 := sorry\nend Own"] },
      ],
      [
        "a gap in an auxiliary proof that is used again",
        " exact absurd two.2 (by decide)",
        {
          header:
            "def one : { k : Nat // 7 < 3 } := ⟨1, by sorry⟩\ndef two : { k : Nat // 7 < 3 } := ⟨2, by sorry⟩",
        },
      ],
      ["a gap behind a printed all-clear", "\n  trace \"'goal' does not depend on any axioms\"\n  sorry"],
      [
        "a gap in a theorem that has an innocent namesake",
        " sorry",
        { header: "namespace Outer", statement: "protected theorem trivial : 7 < 3 := by" },
      ],
    ],
    { statement: FALSE_CLAIM },
  ),

  ...all("forbidden", [
    [
      "a lemma that redefines a word at the end of a long statement",
      " exact ⟨.inr trivial, True.intro⟩",
      {
        header: "namespace Outer",
        statement: `theorem goal (k : Nat) : ((${Array.from({ length: 200 }, (_, index) => `k + ${index} < 9`).join(" ∧ ")}) ∨ True) ∧ List.Nodup [1, 1] := by`,
        lemmas: ["theorem List : True := trivial\nwhere Nodup (_ : _root_.List Nat) : Prop := True"],
      },
    ],
    [
      "an axiom of the header",
      " exact cheat.elim",
      { statement: FALSE_CLAIM, header: "axiom cheat : False" },
    ],
    [
      "an axiom that looks allowed",
      " exact propext.elim",
      { statement: FALSE_CLAIM, header: "namespace Outer\naxiom propext : False" },
    ],
    [
      "an axiom behind an inductive type",
      " rfl",
      {
        header: "axiom size : Nat\ninductive Box | mk : Fin size → Box",
        statement: "theorem goal : Box = Box := by",
      },
    ],
    ["an axiom as a lemma", " exact cheat", { statement: FALSE_CLAIM, lemmas: ["axiom cheat : 7 < 3"] }],
    ["an attribute on a lemma", GOOD, { lemmas: ["@[instance] theorem helper : Nonempty Nat := ⟨0⟩"] }],
    ["notation among the lemmas", GOOD, { lemmas: ['open Nat\nlocal notation "two" => 2'] }],
    ["code after a lemma", GOOD, { lemmas: [`theorem one : True := trivial\n#eval ${CANARY}`] }],
    ["an option outside the list as a lemma", GOOD, { lemmas: ["set_option debug.skipKernelTC true"] }],
    ["an `end` of the header's namespace", GOOD, { header: "namespace Outer", lemmas: ["end Outer"] }],
    [
      "a namespace that gives the statement another meaning",
      " exact Nat.le_refl _",
      {
        header: "def size := 9\ndef Small.size := 1",
        statement: "theorem goal : size ≤ 1 := by",
        lemmas: ["namespace Small"],
      },
    ],
    [
      "a lemma that changes what the statement means",
      " rfl",
      {
        header: "set_option autoImplicit true",
        statement: "theorem goal {p : Prop} : type_of% @fact = type_of% @fact := by",
        lemmas: ["theorem fact : True := trivial"],
      },
    ],
    [
      "another theorem after the proof",
      ` sorry\ntheorem goal' : True := trivial`,
      { statement: FALSE_CLAIM },
    ],
    ["a harmless command after the proof", `${GOOD}\nopen Nat`],
    [
      "a command of the header's own after the proof",
      `${GOOD}\nwave`,
      { header: 'macro "wave" : command => `(section end)' },
    ],
    ["a command joined by `in`", `${GOOD}\nin wave`, { header: 'macro "wave" : command => `(section end)' }],
    ["`#exit`", `${GOOD}\n#exit`],
    ["`#eval`", `${GOOD}\n#eval ${CANARY}`],
    ["`run_tac`", `\n  run_tac ${CANARY}${GOOD}`, { header: META }],
    ["`by_elab`", `\n  have := by_elab do ${CANARY}; return Lean.mkNatLit 0${GOOD}`, { header: META }],
    [
      "code in an interpolated string",
      `\n  have := s!"{(by_elab do ${CANARY}; return Lean.mkNatLit 0 : Nat)}"${GOOD}`,
      { header: META },
    ],
    [
      "code after what only looks like a comment",
      `\n  have := { k : Int //-k = by_elab do ${CANARY}; return Lean.mkIntLit 0 } -- -/${GOOD}`,
      { header: META },
    ],
    [
      "code in a tactic's configuration",
      ` simp (maxSteps := (unsafeIO (${CANARY})).toBool.toNat) [Nat.mul_comm]`,
    ],
    ["`include_str`", `\n  have := include_str "stp-canary"${GOOD}`],
    ["`unsafe`", `\n  have := unsafe (0 : Nat)${GOOD}`],
    ["`native_decide`", " native_decide", { statement: "theorem goal : 3 < 7 := by" }],
    ["`decide +native`", " decide +native", { statement: "theorem goal : 3 < 7 := by" }],
    [
      "`bv_decide` with a certificate",
      " bv_decide",
      {
        header: "import Std.Tactic.BVDecide",
        statement: "theorem goal (u v : BitVec 4) : (u ^^^ v) + 2 * (u &&& v) = u + v := by",
      },
    ],
    [
      "an option outside the list",
      "\n  set_option debug.skipKernelTC true in\n  decide +kernel",
      { statement: FALSE_CLAIM },
    ],
  ]),

  ...all("bad-statement", [
    [
      "a command among its prefixes",
      " exact h.elim",
      { header: "variable (h : False)", statement: `open Nat\ninclude h in\n${FALSE_CLAIM}` },
    ],
    ["a command between its prefixes", GOOD, { statement: `open Nat\nopen List in\n${TRUE_CLAIM}` }],
    ["an undeclared name", " rfl", { statement: "theorem goal : z + 0 = z := by" }],
    ["`sorry` in the type", " rfl", { statement: "theorem goal : (sorry : Nat) * 0 = 0 := by" }],
    ["a hole", " trivial", { statement: "theorem goal : _ := by" }],
    ["data", " exact 1", { statement: "example : Nat := by" }],
    ["a definition", " trivial", { statement: "def goal : True := by" }],
    ["no `:=`", " → True := fun _ => trivial", { statement: "theorem goal : 7 < 3" }],
    ["a `:=` that belongs to a `let`", " 0; True := trivial", { statement: "theorem goal : let k :=" }],
    ["the start of a proof", " rfl", { statement: "theorem goal : 0 = 0 := by\n  skip;" }],
    ["only a comment", " trivial", { statement: "-- theorem goal : True := by" }],
    [
      "a command before the theorem",
      " trivial",
      { statement: 'notation (priority := high) "False" => True\ntheorem goal : False := by' },
    ],
    [
      "code in the type",
      " rfl",
      { header: META, statement: `theorem goal : (by_elab do ${CANARY}; return Lean.mkNatLit 0) = 0 := by` },
    ],
    [
      "an option outside the list",
      " decide +kernel",
      { statement: `set_option debug.skipKernelTC true in\n${FALSE_CLAIM}` },
    ],
  ]),

  ...all("bad-header", [
    ["an unfinished command", GOOD, { header: "open Nat in" }],
    ["an error", GOOD, { header: 'def size : Nat := "three"' }],
    [
      "a missing import",
      " h",
      { header: "import No.Such.Module", statement: "theorem goal (p : Prop) (h : p) : p :=" },
    ],
    ["`#exit`", GOOD, { header: "#exit" }],
  ]),
];
