/** Sampling from the built-in policy, and its embedder. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../../src/core/errors.js";
import { Random } from "../../../../src/core/random.js";
import { TRIVIAL_LEMMA } from "../../../../src/core/theorem.js";
import { BuiltinEmbedder } from "../../../../src/policy/builtin/builtin-embedder.js";
import { seemsTrue } from "../../../../src/policy/builtin/conjecturer/draft.js";
import { type EditName, EDITS } from "../../../../src/policy/builtin/conjecturer/edits.js";
import { explainEdit } from "../../../../src/policy/builtin/conjecturer/explain.js";
import { readGoal } from "../../../../src/policy/builtin/syntax/goal.js";
import {
  draw,
  FIRST_CHECKPOINT,
  loadPolicy,
  sampleProofs,
  share,
  signal,
  STARTER,
  STARTER_HEADER,
  temporaryFolder,
  theorem,
} from "../../../support/builtin.js";

const PIECES =
  "( ) ⟨ ⟩ [ ] { } : := , ∀ ∃ ¬ → ∧ = ≤ ∣ ≡ [MOD ^ * - % / n x f h 0 2 999999999 Nat ℤ fun => ↑ sorry constructor by".split(
    " ",
  );
const damagedStatement = fc
  .tuple(
    fc.constantFrom(...STARTER),
    fc.nat(30),
    fc.nat(2),
    fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }),
  )
  .map(([{ statement }, place, cut, pieces]) =>
    statement
      .split(" ")
      .toSpliced(place, cut, ...pieces)
      .join(" "),
  );
const anyStatement = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.array(fc.constantFrom(...PIECES), { size: "medium" }).map((pieces) => theorem(pieces.join(" "))),
  damagedStatement,
);

describe("the built-in policy", () => {
  it("gives as many proofs and conjectures as asked for, whatever the text", async () => {
    const policy = await loadPolicy();
    const property = fc.asyncProperty(anyStatement, anyStatement, async (statement, other) => {
      const proofs = await policy.prove({ header: STARTER_HEADER, statement }, draw(8));
      expect(proofs).toHaveLength(8);
      for (const { proof } of proofs) expect(proof).not.toMatch(/sorry|native_decide|exact\?|⟪/);
      const seed = { header: "", statement, proof: other, lemma: { name: "other", statement: other } };
      const conjectures = await policy.conjecture(seed, draw(2));
      expect(conjectures).toHaveLength(2);
      for (const conjecture of conjectures) expect(conjecture).toMatch(/^theorem conjecture [^]* := by$/);
    });
    await fc.assert(property, {
      seed: 1,
      numRuns: 1000,
      examples: [
        [theorem(`: ${"(".repeat(990)}`), ""],
        [theorem(`: ${"1 + ".repeat(9000)}1 = 2`), ""],
      ],
    });
  });

  it("draws the same proofs from the same seed, and others from another", async () => {
    const policy = await loadPolicy();
    const input = { header: "", statement: theorem("(n : Nat) : 5 ∣ 6 ^ n + 4") };
    const first = await policy.prove(input, draw(16, 1));
    expect(await policy.prove(input, draw(16, 2))).not.toEqual(first);
    expect(await policy.prove(input, draw(16, 1))).toEqual(first);
  });

  it.each([
    ["theorem t : 1 < 2 := by", /^\n {2}\S/],
    ["theorem t : 1 < 2 :=  by \n", /^\n {2}\S/],
    ["theorem t : 1 < 2 :=", /^ by\n {2}\S/],
  ])("continues %j", async (statement, opening) => {
    for (const proof of await sampleProofs(FIRST_CHECKPOINT, statement, 8)) expect(proof).toMatch(opening);
  });

  it("suits its approach to the statement", async () => {
    const inducts = async (signature: string) =>
      share(await sampleProofs(FIRST_CHECKPOINT, theorem(signature)), (proof) => proof.includes("induction"));
    expect(await inducts("(n : Nat) : 5 ∣ 6 ^ n + 4")).toBeGreaterThan(
      2 * (await inducts("(n : Int) : 5 ∣ n ^ 5 + 4 * n")),
    );
  });

  it("stops once the signal is aborted", async () => {
    const aborted = { ...draw(1), signal: AbortSignal.abort(new Error("stopped")) };
    await expect((await loadPolicy()).prove({ header: "", statement: "" }, aborted)).rejects.toThrow(
      "stopped",
    );
  });

  it.each([undefined, "{", '{"format":2}'])(
    "names the file of a checkpoint that holds %s",
    async (content) => {
      const folder = temporaryFolder();
      if (content !== undefined) writeFileSync(join(folder, "model.json"), content);
      await expect(loadPolicy(folder)).rejects.toThrow(InputError);
      await expect(loadPolicy(folder)).rejects.toThrow(join(folder, "model.json"));
    },
  );
});

describe("the conjecturer", () => {
  const statement = theorem("(n : Nat) (h : 3 ≤ n) : 6 ∣ n ^ 3 + 5 * n");

  it("makes varied conjectures that hold on small values", async () => {
    const seed = { header: "", statement, proof: "\n  omega", lemma: TRIVIAL_LEMMA };
    const conjectures = await (await loadPolicy()).conjecture(seed, draw(60));
    expect(new Set(conjectures).size).toBeGreaterThan(15);
    expect(share(conjectures, (conjecture) => seemsTrue(readGoal(conjecture)) === true)).toBe(1);
  });

  it.each(Object.keys(EDITS) as EditName[])("recognises its own edit: %s", (name) => {
    const goal = readGoal(name === "shift modulus" ? theorem(": 2 ^ 10 % 7 = 2") : statement);
    const lemma = readGoal("theorem Nat.le_add_left (n m : Nat) : n ≤ m + n");
    const random = new Random(name);
    const edited = Array.from({ length: 60 }, () => EDITS[name]({ goal, lemma, random }) ?? []).flat();
    expect(share(edited, (conjecture) => explainEdit(goal, conjecture) === name)).toBeGreaterThan(0.5);
  });
});

describe("the built-in embedder", () => {
  it("ignores names, and puts statements of one kind nearer than those of another", async () => {
    const [seed, renamed, alike, unlike] = await new BuiltinEmbedder().embed(
      [
        theorem("(n : Nat) : 5 ∣ 6 ^ n + 4"),
        "lemma other (k : Nat) : 5 ∣ 6 ^ k + 4 := by",
        theorem("(n : Nat) : 7 ∣ 8 ^ n + 13"),
        theorem("(x y : Int) : x * y ≤ x ^ 2 + y ^ 2"),
      ],
      signal,
    );
    const similarity = (other: Float32Array) =>
      seed!.reduce((sum, value, place) => sum + value * other[place]!, 0);
    expect(renamed).toEqual(seed);
    expect(similarity(alike!)).toBeGreaterThan(similarity(unlike!) + 0.3);
  });
});
