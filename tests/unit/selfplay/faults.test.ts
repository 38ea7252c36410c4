/** The budget for faults: 1 of 100 statements by default. */
import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { RunError } from "../../../src/core/errors.js";
import { refusal } from "../../../src/core/verifier.js";
import type { Policy, Verifier } from "../../../src/index.js";
import { scriptedPolicy, scriptedRun, scriptedVerifier } from "../../support/scripted.js";

const TALLY_OF_S2 =
  "SELECT samples, correct FROM attempts JOIN statements ON statements.id = statement_id WHERE name = 's2'";

/** It faults on the samples `wrong 1` to `wrong 6` of those statements. */
function faultingOn(statements: RegExp, times = Infinity): Verifier {
  return {
    ...scriptedVerifier,
    verify: async (theorem, proofs) => {
      const verdicts = await scriptedVerifier.verify(theorem, proofs);
      if (!statements.test(theorem.statement) || times-- <= 0) return verdicts;
      return verdicts.map((verdict, index) =>
        /wrong [1-6]/.test(proofs[index]!.proof) ? refusal("error", "killed") : verdict,
      );
    },
  };
}

it("tries a statement again at the end of the stage", async () => {
  const { launch, warnings } = scriptedRun();
  const [summary] = await launch({ verifier: faultingOn(/ s2 /, 1) });
  expect(summary!.verdicts).toEqual({ proved: 50, failed: 750 });
  expect(warnings).toEqual([]);
});

it("goes on past a lasting fault, keeps the other verdicts, and counts no failure", async () => {
  const { launch, query, warnings } = scriptedRun();
  const [summary] = await launch({ verifier: faultingOn(/ s2 /) });
  expect(summary).toMatchObject({
    samples: 800,
    proved: 50,
    verdicts: { proved: 50, failed: 744, error: 6 },
  });
  expect(query(TALLY_OF_S2)).toEqual([{ samples: 2, correct: 1 }]);
  // One of two is too easy for a reward, where one of eight was not.
  expect(summary!.rows).toBe(49);
  expect(warnings).toEqual([
    expect.stringMatching(/^1 of 100 were lost to faults while proving.* s2: killed/),
  ]);
});

it("stops past the budget, and loses nothing by it", async () => {
  const { launch, query } = scriptedRun();
  await expect(launch({ verifier: faultingOn(/ s[23] /) })).rejects.toThrow(
    "run.errorBudget allows faults on 1 of 100",
  );
  expect(query("SELECT * FROM proofs WHERE verdict = 'error'")).toEqual([]);
  expect((await launch())[0]!.verdicts).toEqual({ proved: 50, failed: 750 });
});

it("spends none of it on failed proofs", async () => {
  expect((await scriptedRun().launch({ settings: { run: { errorBudget: 0 } } }))[0]!.proved).toBe(50);
});

it("spends it on a server's faults, and not on a bug", async () => {
  const failing = (error: Error): Policy => ({
    ...scriptedPolicy,
    prove: (theorem, draw) =>
      theorem.statement.includes(" s2 ") ? Promise.reject(error) : scriptedPolicy.prove(theorem, draw),
  });
  const { launch, query } = scriptedRun();
  await expect(launch({ policy: failing(new TypeError("a bug")) })).rejects.toThrow("a bug");
  expect((await launch({ policy: failing(new RunError("HTTP 500")) }))[0]).toMatchObject({
    samples: 792,
    proved: 49,
  });
  expect(query(TALLY_OF_S2)).toEqual([{ samples: 0, correct: 0 }]);
});

it("looks again, on resuming, at a statement that a fault had set aside", async () => {
  const verifier: Verifier = {
    ...scriptedVerifier,
    checkStatement: async ({ statement }) => ({
      verdict: statement.includes(" s2 ") ? "error" : "ok",
      message: "",
    }),
  };
  const { launch } = scriptedRun();
  await launch({ verifier });
  const summaries = await launch({ settings: { run: { iterations: 2 } } });
  expect(summaries.map(({ proved }) => proved)).toEqual([49, 50]);
});

it("gives a stage too small for any budget its second pass", async () => {
  const [summary] = await scriptedRun().launch({
    verifier: faultingOn(/ s2 /, 1),
    settings: { run: { errorBudget: 0 } },
  });
  expect(summary!.verdicts).toEqual({ proved: 50, failed: 750 });
});

it("holds no failure of a good header against a statement, before or after it is known to be good", async () => {
  const { launch, path } = scriptedRun();
  const failing = new Set(["s0", "s50"]);
  const verifier: Verifier = {
    ...scriptedVerifier,
    checkStatement: async ({ statement }) => {
      // Before the folder exists, one statement is tried out.
      return {
        verdict: existsSync(path) && failing.delete(statement.split(" ")[1]!) ? "bad-header" : "ok",
        message: "",
      };
    },
  };
  expect((await launch({ verifier }))[0]).toMatchObject({ samples: 800, proved: 50 });
  expect(failing.size).toBe(0);
});

it("counts no failure where a statement that had elaborated times out", async () => {
  const verify: Verifier["verify"] = async (theorem, proofs) =>
    theorem.statement.includes(" s2 ")
      ? proofs.map(() => refusal("bad-statement", "timeout"))
      : scriptedVerifier.verify(theorem, proofs);
  const { launch, query } = scriptedRun();
  await launch({ verifier: { ...scriptedVerifier, verify } });
  expect(query(TALLY_OF_S2)).toEqual([{ samples: 0, correct: 0 }]);
});

it("rewards nothing by a verifier that miscounts its verdicts", async () => {
  const verify: Verifier["verify"] = (theorem, proofs) =>
    scriptedVerifier.verify(theorem, [{ proof: " right" }, ...proofs]);
  const { launch, query } = scriptedRun();
  await expect(launch({ verifier: { ...scriptedVerifier, verify } })).rejects.toThrow(
    "9 verdicts for 8 proofs",
  );
  expect(query("SELECT * FROM proofs WHERE verdict IS NOT NULL")).toEqual([]);
});
