/** What every back end promises. `LEAN_REPL` and `KIMINA_URL` put the real ones in place of the stand-ins. */
import { existsSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { check, openTestVerifier, REPL, UNRULY_HEADER, verdictsOf } from "../../support/lean.js";
import { startKimina } from "../../support/stand-in-kimina.js";
import { CASES, FALSE_CLAIM, GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

describe.each(["native", "repl", "kimina"])("%s", (kind) => {
  let settings: object;
  let verifier: Verifier;
  let standIn: Awaited<ReturnType<typeof startKimina>> | undefined;

  beforeAll(async () => {
    if (kind === "kimina" && !process.env.KIMINA_URL) standIn = await startKimina();
    settings = { kind, repl: REPL, url: process.env.KIMINA_URL ?? standIn?.url };
    // Without the sandbox, so that a canary could be written.
    const verify = { ...settings, workers: 2, timeout: 60, sandbox: false };
    verifier = await openVerifier(configWith({ verify }), quiet);
  });

  afterAll(async () => {
    await verifier.close();
    await standIn?.close();
  });

  // Grouped by imports, since each change of them starts a new Lean.
  const imports = (header = "") => /^import .*/.exec(header)?.[0] ?? "";
  const cases = CASES.toSorted((a, b) => imports(a.header).localeCompare(imports(b.header)));
  it.each(cases)(
    "$verdict: $title",
    async ({ verdict, header = "", statement = TRUE_CLAIM, proof, lemmas }) => {
      const [answer] = await check(verifier, header, statement, { proof, lemmas });
      if (verdict === "forbidden") await verifier.listErrors!({ header, statement }, { proof, lemmas });
      expect(answer!.verdict, answer!.message).toBe(verdict);
      expect(answer!.message === "").toBe(verdict === "proved");
      expect(existsSync("stp-canary")).toBe(false);
    },
  );

  it("knows its Lean", () => {
    expect(verifier.lean.version).toBe("4.33.0");
  });

  it("answers in order, and lets nothing pass from one proof to the next", async () => {
    const helper = "theorem helper (a b : Nat) : a * b = b * a := Nat.mul_comm a b";
    const proofs = [{ proof: " exact helper m n", lemmas: [helper] }, " exact helper m n", " sorry", GOOD];
    expect(await verdictsOf(verifier, "", TRUE_CLAIM, ...proofs)).toEqual([
      "proved",
      "failed",
      "sorry",
      "proved",
    ]);
    expect(await verdictsOf(verifier, "", "theorem other : 2 * 3 = 3 * 2 := by", " exact goal 2 3")).toEqual([
      "failed",
    ]);
  });

  it("tells a `have` from a `let` in a neighbouring proof", async () => {
    const proofs = ["have", "let"].map((word) => `\n  ${word} k := 3\n  exact ⟨k, rfl⟩`);
    expect(await verdictsOf(verifier, "", "theorem goal : ∃ k : Nat, k = 3 := by", ...proofs)).toEqual([
      "failed",
      "proved",
    ]);
  });

  it("keeps headers with the same imports apart", async () => {
    const claim = "theorem goal : size = 1 := by";
    expect(await verdictsOf(verifier, "def size := 1", claim, " rfl")).toEqual(["proved"]);
    expect(await verdictsOf(verifier, "def size := 2", claim, " rfl")).toEqual(["failed"]);
    expect(await verdictsOf(verifier, "", claim, " rfl")).toEqual(["bad-statement"]);
  });

  it("gives the line of the error and the goal that is left", async () => {
    const [answer] = await check(verifier, "def size := 1\n\n", TRUE_CLAIM, "\n  skip\n  rfl");
    expect(answer!.message).toMatch(/^line 3: [^]*⊢ m \* n = n \* m/);
  });

  describe("listErrors", () => {
    const list = (proof: string, lemmas?: string[], statement = TRUE_CLAIM) =>
      verifier.listErrors!({ header: "def size := 1\n\n", statement }, { proof, lemmas });
    const error = (line: number, column: number, endLine: number, endColumn: number, text: RegExp) => ({
      start: { line, column },
      end: { line: endLine, column: endColumn },
      text: expect.stringMatching(text),
    });

    it("places every error of the lemmas and the proof, in code points", async () => {
      const lemmas = ["theorem one : 1 = 2 := by\n  decide"];
      const proof = "\n  have 𝒜 : 2 = 3 := by omega\n  have : 1 = 2 := one\n  exact absent";
      expect(await list(proof, lemmas)).toEqual([
        error(2, 2, 2, 8, /is false/),
        error(5, 23, 5, 28, /^omega could not/),
        error(7, 8, 7, 14, /absent/),
      ]);
    });

    it("places an error in an example", async () => {
      expect(await list(" exact absent", [], "example : True := by")).toEqual([
        error(1, 27, 1, 33, /absent/),
      ]);
    });

    it("places a parse error, and goes on after it", async () => {
      expect(await list("\n  exact absent", ["theorem one : 1 = 1 := (rfl]"])).toEqual([
        error(1, 27, 1, 28, /^unexpected token '\]'/),
        error(4, 8, 4, 14, /absent/),
      ]);
      expect(await list("\n  rw [Nat.mul_comm],\n  rfl")).toEqual([error(2, 19, 2, 20, /expected command/)]);
    });

    it("bounds their number and length", async () => {
      const errors = await list(`\n  have : 1 = 2 := by exact ${"a".repeat(3000)}`.repeat(40));
      expect(errors).toHaveLength(32);
      expect(errors[0]!.text.length).toBeLessThan(2010);
    });

    it("has none for a good proof or for `sorry`", async () => {
      expect([await list(GOOD), await list(" sorry")]).toEqual([[], []]);
    });

    it("runs nothing forbidden, even behind a parse error", async () => {
      const write = '#eval IO.FS.writeFile "stp-canary" ""';
      expect(await list(` exact absent\n${write}`)).toEqual([]);
      expect(await list(" exact absent", [write])).toEqual([]);
      await list(` exact (]\n${write}`);
      await list(` -/ ${write}`, ["/-"]);
      expect(existsSync("stp-canary")).toBe(false);
    });
  });

  it("returns premises by full name, and prints them", async () => {
    const proof =
      "\n  have own_fact := mul_comm m n\n  exact (Nat.le_antisymm_iff.mpr ⟨Nat.le_of_eq own_fact, Nat.le_of_eq own_fact.symm⟩)";
    const [answer] = await check(verifier, "open Nat (mul_comm)", TRUE_CLAIM, proof);
    expect(answer!.premises).toEqual(["Nat.mul_comm", "Nat.le_antisymm_iff", "Nat.le_of_eq"]);
    expect(await verifier.describeLemmas("", ["Nat.no_such_lemma", "Nat.mul_comm"])).toEqual([
      { name: "Nat.mul_comm", statement: "theorem Nat.mul_comm (n m : Nat) : n * m = m * n" },
    ]);
  });

  it("returns a premise that holds in every universe", async () => {
    const statement = "theorem goal (l : List Nat) : l.reverse.reverse = l := by";
    const [answer] = await check(verifier, "", statement, " exact List.reverse_reverse l");
    expect(answer!.premises).toEqual(["List.reverse_reverse"]);
  });

  it("checks a statement alone, true or not", async () => {
    const judge = (header: string, statement: string) => verifier.checkStatement({ header, statement });
    expect(await judge("", FALSE_CLAIM)).toMatchObject({ verdict: "ok", message: "7 < 3" });
    expect(await judge("", "theorem goal : absent = 1 := by")).toEqual({
      verdict: "bad-statement",
      message: expect.stringContaining("absent"),
    });
    expect(await judge("\ndef size := absent", FALSE_CLAIM)).toEqual({
      verdict: "bad-header",
      message: expect.stringMatching(/^line 2: .*absent/),
    });
  });

  it("allows what verify.axioms names, and no more", async () => {
    const lenient = await openTestVerifier({
      ...settings,
      axioms: ["cheat", "propext", "Lean.ofReduceBool"],
    });
    const header = "axiom cheat : False\naxiom other : False";
    const proofs = [
      " exact cheat.elim",
      " native_decide",
      " exact other.elim",
      " exact Classical.choice ⟨by decide⟩",
    ];
    expect(await verdictsOf(lenient, header, "theorem goal : 3 < 7 := by", ...proofs)).toEqual([
      "proved",
      "proved",
      "forbidden",
      "forbidden",
    ]);
  });

  it("loses only the endless and the crashing proof of a row", async () => {
    const hasty = await openTestVerifier({ ...settings, timeout: 5 });
    const proofs = [GOOD, " spin", `${GOOD}\n`, " quit", `${GOOD}\n\n`];
    const answers = await check(hasty, UNRULY_HEADER, TRUE_CLAIM, ...proofs);
    expect(answers.map(({ verdict }) => verdict)).toEqual([
      "proved",
      "timeout",
      "proved",
      "failed",
      "proved",
    ]);
    expect(answers[3]!.message).toMatch(/^Lean crashed/);
    const theorem = { header: UNRULY_HEADER, statement: TRUE_CLAIM };
    expect(await hasty.listErrors!(theorem, { proof: " quit" })).toEqual([]);
  });
});
