/** A policy, a verifier and an embedder that cost next to nothing, with texts of a real run's sizes. */
import { Random } from "../src/core/random.js";
import { refusal } from "../src/core/verifier.js";
import type { Embedder, Policy, Verifier } from "../src/index.js";

export const DIMENSIONS = 384;
export const HEADER =
  "import Mathlib\nimport Aesop\nset_option maxHeartbeats 400000\nopen BigOperators Real Nat Topology\n";

export const STEPS =
  "\n  have h₂ : 0 < a * b := mul_pos ha hb\n  nlinarith [sq_nonneg (a - b), sq_nonneg (b - c), h₂]";
export const MESSAGE = `linarith failed to find a contradiction\na b c : ℝ\n${"h : 0 < a * b + c\n".repeat(8)}⊢ False`;
const PREMISES = Array.from({ length: 200 }, (_, index) => `Library.lemma_${index}`);

/** The statement itself says how many of 32 samples are right. */
export function statementOf(name: string, number: number, correct: number): string {
  const premises = "(a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c)";
  return `theorem ${name} ${premises} (h : a + b + c = ${correct}) : a ^ 2 + b ^ 2 + c ^ 2 + ${number} ≥ a * b + b * c + c * a := by`;
}

/** Of conjectures, a third are barely provable, a sixth are easier, and half are never proved. */
const CONJECTURES_CORRECT = [2, 6, 12, 0, 0, 0];

export const policy: Policy = {
  load: () => Promise.resolve(),
  // Every sample is distinct, which is the most work for the store.
  prove: ({ statement }, { samples, randomSeed }) => {
    const correct = Number(/c = (\d+)/.exec(statement)![1]);
    const proof = (index: number): string =>
      `${STEPS.repeat(1 + (index % 4))} -- ${randomSeed} ${index} ${index < correct ? "✓" : "✗"}`;
    return Promise.resolve(Array.from({ length: samples }, (_, index) => ({ proof: proof(index) })));
  },
  conjecture: (_, { samples, randomSeed }) => {
    const correct = (index: number): number =>
      CONJECTURES_CORRECT[(randomSeed + index) % CONJECTURES_CORRECT.length]!;
    return Promise.resolve(
      Array.from({ length: samples }, (_, index) =>
        statementOf("guess", randomSeed * samples + index, correct(index)),
      ),
    );
  },
};

export const verifier: Verifier = {
  lean: { version: "synthetic", fingerprint: "synthetic" },
  concurrency: 2,
  verify: ({ statement }, proofs) => {
    const premises = [new Random(statement).pick(PREMISES)!];
    return Promise.resolve(
      proofs.map(({ proof }) =>
        proof.endsWith("✓")
          ? { verdict: "proved", message: "", premises, ms: 900 }
          : refusal("failed", MESSAGE, 700),
      ),
    );
  },
  checkStatement: () => Promise.resolve({ verdict: "ok", message: "" }),
  describeLemmas: (_, names) =>
    Promise.resolve(names.map((name) => ({ name, statement: `theorem ${name} (a b : ℝ) : a + b = b + a` }))),
  extract: () => Promise.resolve([]),
  close: () => Promise.resolve(),
};

/** Off centre, as a model's are, so that some conjectures are near many statements and reach the cap. */
export function vectorOf(key: string): Float32Array {
  const random = new Random(key);
  return new Float32Array(DIMENSIONS).map(() => random.next() - 0.4);
}

export const embedder: Embedder = { embed: (statements) => Promise.resolve(statements.map(vectorOf)) };
