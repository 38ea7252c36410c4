/** Time, memory and crashes cost one proof. */
import { describe, expect, it } from "vitest";
import { check, openTestVerifier, REPL, UNRULY_HEADER, verdictsOf } from "../../support/lean.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

describe.each(["native", "repl"])("%s", (kind) => {
  it("stops a proof at the memory limit, which the import does not count against", async () => {
    const verifier = await openTestVerifier({ kind, repl: REPL, memory: "200 MB", timeout: 60 });
    expect(await verdictsOf(verifier, UNRULY_HEADER, TRUE_CLAIM, GOOD, " hoard", `${GOOD} `)).toEqual([
      "proved",
      "memory",
      "proved",
    ]);
  });

  it("survives a stack overflow", async () => {
    const verifier = await openTestVerifier({ kind, repl: REPL, memory: 8, timeout: 120 });
    const [overflow, next] = await check(verifier, UNRULY_HEADER, TRUE_CLAIM, " overflow", GOOD);
    expect(overflow).toMatchObject({ verdict: "failed", message: expect.stringMatching(/stack overflow/i) });
    expect(next!.verdict).toBe("proved");
  });

  it("gives up on a header that never ends", async () => {
    const verifier = await openTestVerifier({ kind, repl: REPL, headerTimeout: 5 });
    expect(await verdictsOf(verifier, "#eval IO.sleep 600000", TRUE_CLAIM, GOOD)).toEqual(["bad-header"]);
  });
});

describe("native", () => {
  async function processesAround(proof: string) {
    const verifier = await openTestVerifier({ timeout: 2, sandbox: false });
    const header = `${UNRULY_HEADER}set_option maxHeartbeats 0`;
    const [before, overdue, after] = await check(
      verifier,
      header,
      TRUE_CLAIM,
      " report_process",
      proof,
      " (report_process)",
    );
    expect(overdue!.verdict).toBe("timeout");
    return new Set([before, after].map((answer) => /process (\d+)/.exec(answer!.message)![1])).size;
  }

  it("cancels an overdue proof inside Lean, and keeps the import", async () => {
    expect(await processesAround(" repeat skip")).toBe(1);
  });

  it("ends the process only when the proof will not be cancelled", async () => {
    expect(await processesAround(" spin")).toBe(2);
  });

  it("gives a proof no more memory for what an earlier one freed", async () => {
    const header = `import Lean
elab "hold" count:num : tactic => do
  let held := (List.range count.getNat).map (List.replicate 250000)
  IO.sleep 200
  Lean.logInfo m!"{(held.map List.length).sum}"`;
    const verifier = await openTestVerifier({ memory: "200 MB" });
    const proofs = [10, 30, 10].map((count) => `\n  hold ${count}${GOOD}`);
    expect(await verdictsOf(verifier, header, TRUE_CLAIM, ...proofs)).toEqual(["proved", "memory", "proved"]);
  });

  it("splits a request of many proofs, and keeps their order", async () => {
    const proofs = Array.from({ length: 600 }, (_, index) => ` exact ⟨${index}, by decide⟩`);
    const verdicts = await verdictsOf(
      await openTestVerifier({ workers: 2 }),
      "",
      "theorem goal : ∃ k, k % 7 = 3 := by",
      ...proofs,
    );
    expect(verdicts).toEqual(proofs.map((_, index) => (index % 7 === 3 ? "proved" : "failed")));
  });
});
