/** The starter set and the starter proofs, on real Lean. */
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { readGoal } from "../../../src/policy/builtin/syntax/goal.js";
import { openVerifier } from "../../../src/verify/open-verifier.js";
import { STARTER, STARTER_HEADER, STARTER_PROOFS, theorem } from "../../support/builtin.js";
import { configWith, quiet } from "../../support/config.js";

const SAMPLING_HEADER = `${STARTER_HEADER}
set_option maxHeartbeats 400000
set_option synthInstance.maxSize 2000
instance (n : Nat) : Decidable (Even n) :=
  decidable_of_iff (n % 2 = 0) ⟨fun _ => ⟨n / 2, by omega⟩, fun ⟨_, _⟩ => by omega⟩
instance (n : Nat) : Decidable (Odd n) :=
  decidable_of_iff (n % 2 = 1) ⟨fun _ => ⟨n / 2, by omega⟩, fun ⟨_, _⟩ => by omega⟩
def nats (count : Nat) : List Nat := List.range count
def ints (count : Nat) : List Int := (List.range count).map fun (n : Nat) => (n : Int) - count / 2
def lists (_ : Nat) : List (List Nat) := [[], [0], [3], [1, 4], [2, 2], [5, 0, 7], [1, 2, 6, 6]]
`;
const SAMPLES: Record<string, string> = { Nat: "nats", Int: "ints", "List Nat": "lists" };
/** By the number of variables. */
const SAMPLE_COUNTS = [24, 24, 12, 6, 4];
const WITNESS_COUNTS = [0, 48, 26, 7];

/** The statement with every variable confined to small values, which makes it decidable. */
function bounded(statement: string): string {
  const { binders, target, variables } = readGoal(statement);
  const confine = (quantifier: string, names: string[], type: string) => {
    const count = quantifier === "∃" ? WITNESS_COUNTS[names.length] : SAMPLE_COUNTS[variables.length];
    return names.map((name) => `${quantifier} ${name} ∈ ${SAMPLES[type]} ${count}, `).join("");
  };
  const front = binders.map(({ name, type }) =>
    type!.text in SAMPLES ? confine("∀", [name], type!.text) : `(${type!.text}) → `,
  );
  const body = target.text.replace(
    /([∀∃]) ([a-z ]+) : (Nat|Int), /g,
    (_, quantifier: string, names: string, type: string) => confine(quantifier, names.split(" "), type),
  );
  return theorem(`: ${front.join("")}(${body})`);
}

describe("the starter data", () => {
  let verifier: Verifier;
  beforeAll(async () => {
    verifier = await openVerifier(configWith({ verify: { workers: 1, timeout: 60 } }), quiet);
  });
  afterAll(() => verifier.close());

  async function refusalOf(header: string, statement: string, proof: string): Promise<string[]> {
    const [result] = await verifier.verify({ header, statement }, [{ proof }]);
    return result!.verdict === "proved" ? [] : [`${statement}: ${result!.message}`];
  }

  it("has over 300 distinct statements in four topics, none of them among the starter proofs", () => {
    const signatures = [...STARTER, ...STARTER_PROOFS].map(({ statement }) => readGoal(statement).signature);
    expect(new Set(signatures).size).toBe(signatures.length);
    expect(STARTER.length).toBeGreaterThan(300);
    expect(new Set(STARTER.map(({ topic }) => topic)).size).toBe(4);
  });

  it("has only statements that elaborate", async () => {
    const checks = await Promise.all(
      STARTER.map(({ statement }) => verifier.checkStatement({ header: STARTER_HEADER, statement })),
    );
    expect(checks.filter(({ verdict }) => verdict !== "ok")).toEqual([]);
  });

  it("has only statements that hold on small values, by a check that refutes a false one", async () => {
    const refute = (statement: string) => refusalOf(SAMPLING_HEADER, bounded(statement), " decide +kernel");
    expect((await Promise.all(STARTER.map(({ statement }) => refute(statement)))).flat()).toEqual([]);
    expect(await refute(theorem("(n : Nat) (h : 9 ≤ n) : n ^ 3 < 2 ^ n"))).toEqual([
      expect.stringContaining("false"),
    ]);
  });

  it("has only proofs that Lean accepts", async () => {
    const refusals = await Promise.all(
      STARTER_PROOFS.map(({ statement, proof }) => refusalOf(STARTER_HEADER, statement, proof)),
    );
    expect(refusals.flat()).toEqual([]);
  });
});
