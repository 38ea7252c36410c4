/** What the built-in trainer learns from shard rows. No Lean is needed. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { TRIVIAL_LEMMA } from "../../../src/core/theorem.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { BuiltinTrainer } from "../../../src/train/builtin-trainer.js";
import {
  draw,
  FIRST_CHECKPOINT,
  loadPolicy,
  proofRow,
  sampleProofs,
  share,
  signal,
  temporaryFolder,
  theorem,
  train,
} from "../../support/builtin.js";

const SIMPLE = theorem("(n : Nat) : n ≤ n + 1");

describe("the built-in trainer", () => {
  it("learns tactics that it has never met, and fills them from a new statement", async () => {
    const row = proofRow(
      theorem("(a b : ℝ) (h : 0 < a) : a * b ≤ 7"),
      "\n  nlinarith [sq_nonneg (a - b), mul_pos h h]",
    );
    const proofs = await sampleProofs(await train([row]), theorem("(x y : ℝ) (hx : 1 < x) : x ≤ y ^ 2"));
    expect(proofs).toContain("\n  nlinarith [sq_nonneg (x - y), mul_pos hx hx]");
  });

  it("carries a split into cases over to another modulus", async () => {
    const row = proofRow(
      theorem("(n : Nat) : 2 ∣ n * n + n"),
      "\n  obtain h | h : n % 2 = 0 ∨ n % 2 = 1 := by omega",
    );
    expect(await sampleProofs(await train([row]), theorem("(k : Nat) : 3 ∣ k * k * k - k"))).toContain(
      "\n  obtain h | h | h : k % 3 = 0 ∨ k % 3 = 1 ∨ k % 3 = 2 := by omega",
    );
  });

  it.each([
    [0.8, 0.2],
    [0.2, 0.8],
  ])("samples two proofs roughly as their weights %s and %s say", async (first, second) => {
    const checkpoint = await train([proofRow(SIMPLE, " omega", first), proofRow(SIMPLE, " grind", second)]);
    const omegas = share(await sampleProofs(checkpoint, SIMPLE, 2000), (proof) => proof.includes("omega"));
    expect(Math.abs(omegas - first)).toBeLessThan(0.1);
  });

  it("learns nothing from a row of weight 0 or from a proof with `sorry`", async () => {
    const rows = [proofRow(SIMPLE, " omega"), proofRow(SIMPLE, " grind", 0), proofRow(SIMPLE, " sorry")];
    expect(new Set(await sampleProofs(await train(rows), SIMPLE))).toEqual(new Set(["\n  omega"]));
  });

  it("learns the steps after an offered theorem, and none that name a helper", async () => {
    const lemmas = ["theorem lemma_1 : True := trivial"];
    const rows = ["\n  have := @lemma_1\n  omega", "\n  simp [lemma_1]"].map((proof) => ({
      ...proofRow(SIMPLE, proof),
      lemmas,
    }));
    expect(new Set(await sampleProofs(await train(rows), SIMPLE))).toEqual(new Set(["\n  omega"]));
  });

  it("does not learn a step that another proof of the statement does without", async () => {
    const rows = [proofRow(SIMPLE, "\n  intros\n  omega"), proofRow(SIMPLE, "\n  omega")];
    expect(new Set(await sampleProofs(await train(rows), SIMPLE))).toEqual(new Set(["\n  omega"]));
  });

  it("writes the same bytes from the same rows", async () => {
    const bytes = async () =>
      readFileSync(join(await train([proofRow(SIMPLE, " omega")], FIRST_CHECKPOINT), "model.json"), "utf8");
    expect(await bytes()).toBe(await bytes());
  });

  it("keeps its other skills and its variety through shards of one kind of proof", async () => {
    const rows = Array.from({ length: 40 }, (_, index) =>
      proofRow(theorem(`(n : Nat) : n ≤ n * n + ${index}`), " grind"),
    );
    let checkpoint = FIRST_CHECKPOINT;
    for (let round = 0; round < 3; round++) checkpoint = await train(rows, checkpoint);
    const proofs = await sampleProofs(checkpoint, theorem("(n : Nat) : 5 ∣ 6 ^ n + 4"));
    expect(share(proofs, (proof) => proof.includes("induction"))).toBeGreaterThan(0.4);
    expect(new Set(proofs).size).toBeGreaterThan(30);
  });

  it("makes the edit with the heavier conjecturer rows more frequent", async () => {
    const seed = {
      id: "s",
      header: "",
      statement: theorem("(n : Nat) : 2 ∣ n * n + n"),
      proof: " grind",
      lemma: TRIVIAL_LEMMA,
    };
    const shareOfExtended = async (extended: number, substituted: number) => {
      const rows = [
        new Renderer().conjecturerRow(
          seed,
          { statement: theorem("(k : Nat) (n : Nat) : 4 ∣ n") },
          {
            id: "unexplained",
            iteration: 1,
            weight: 0.1,
          },
        ),
        new Renderer().conjecturerRow(
          seed,
          { statement: theorem("(n : Nat) : 2 ∣ (n * n + n) * 3") },
          {
            id: "a",
            iteration: 1,
            weight: extended,
          },
        ),
        new Renderer().conjecturerRow(
          seed,
          { statement: theorem("(n : Nat) : 2 ∣ (n + 1) * (n + 1) + (n + 1)") },
          {
            id: "b",
            iteration: 1,
            weight: substituted,
          },
        ),
      ];
      const policy = await loadPolicy(await train(Array.from({ length: 10 }, () => rows).flat()));
      return share(await policy.conjecture(seed, draw(200)), (conjecture) =>
        conjecture.includes("n * n + n"),
      );
    };
    expect(await shareOfExtended(2, 0.2)).toBeGreaterThan((await shareOfExtended(0.2, 2)) + 0.3);
  });

  it("names the file and line of a bad row, and a shard that is missing", async () => {
    const out = temporaryFolder();
    const shard = join(out, "shard.jsonl");
    const job = { shards: [shard], out, randomSeed: 0, signal };
    await expect(new BuiltinTrainer().train(job)).rejects.toThrow(`${shard}: no such file`);
    writeFileSync(shard, `${JSON.stringify(proofRow(SIMPLE, " omega"))}\n{"prompt":1}\n`);
    await expect(new BuiltinTrainer().train(job)).rejects.toThrow(`${shard}:2: "prompt":`);
  });
});
