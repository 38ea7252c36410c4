/** What a resumed run remembers, refuses and prunes. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import type { Policy } from "../../../src/index.js";
import { jsonLines } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedRun } from "../../support/scripted.js";

it("names the statements that changed", async () => {
  const { folder, rows, launch } = scriptedRun();
  await launch();
  const changed = [
    { statement: claim("s0", 1000) },
    { ...rows[1], weight: 2 },
    { ...rows[2], header: "open Nat" },
    ...rows.slice(3, 95),
    { statement: claim("new", 0) },
  ];
  writeFileSync(join(folder, "set.jsonl"), jsonLines(changed));
  await expect(launch()).rejects.toThrow(
    "(added: new; removed: s95, s96, s97 and 2 more; edited: s0; under another header: s2; reweighted: s1)",
  );
});

it("names the other settings that changed, and goes on", async () => {
  const { launch, warnings } = scriptedRun();
  await launch();
  await launch({ settings: { verify: { timeout: 20 } } });
  expect(warnings).toEqual(["Resuming; verify.timeout was 60 and is now 20."]);
});

it("refuses to go on with the built-in policy in place of a program's own", async () => {
  const { launch } = scriptedRun();
  await launch();
  await expect(launch({ policy: undefined })).rejects.toThrow("were policy, verifier and are now verifier");
});

it("lets one of two processes that start together have the run", async () => {
  const { launch, query } = scriptedRun();
  const results = await Promise.allSettled([launch(), launch()]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(String(results.find((result) => result.status === "rejected")!.reason)).toContain(
    "another stp is running there",
  );
  expect(query("SELECT sum(draws) AS samples FROM proofs")).toEqual([{ samples: 800 }]);
});

it("counts on from the tokens of a stopped process, and draws no held-out sample twice", async () => {
  const { folder, launch } = scriptedRun();
  const files = [join(folder, "held.jsonl")];
  writeFileSync(
    files[0]!,
    jsonLines([200, 201, 202].map((number) => ({ statement: claim(`h${number}`, number) }))),
  );
  const stop = new AbortController();
  const drawn: string[] = [];
  const counting = (): Policy => {
    const tokens = { prompt: 0, generated: 0 };
    const prove: Policy["prove"] = async (theorem, draw) => {
      if (theorem.statement.includes("h202") && !stop.signal.aborted) {
        await setTimeout(50);
        stop.abort();
        draw.signal.throwIfAborted();
      }
      drawn.push(theorem.statement);
      tokens.generated += draw.samples;
      return scriptedPolicy.prove(theorem, draw);
    };
    return { ...scriptedPolicy, tokens, prove };
  };
  const settings = { eval: { files } };
  await expect(launch({ settings, policy: counting(), signal: stop.signal })).rejects.toThrow("aborted");
  const [summary] = await launch({ settings, policy: counting() });
  expect(drawn).toHaveLength(103);
  expect(summary!.tokens!.generated).toBe(103 * 8);
  expect(summary!.heldOut![0]!.passAtK.at(-1)!.passRate).toBe(2 / 3);
  expect(Object.values(summary!.stages!).reduce((a, b) => a + b)).toBeCloseTo(summary!.seconds, 2);
});

it("ends when its hours are up, even while the policy never answers", async () => {
  const policy = { ...scriptedPolicy, prove: () => new Promise<never>(() => {}) };
  expect(await scriptedRun().launch({ policy, settings: { run: { hours: 0.0002 } } })).toEqual([]);
});

it("refuses held-out statements that the run has trained on", async () => {
  const { folder, rows, launch } = scriptedRun();
  const files = [join(folder, "held.jsonl")];
  writeFileSync(files[0]!, jsonLines([{ statement: claim("held", 200) }]));
  await launch({ settings: { eval: { files } } });
  writeFileSync(files[0]!, jsonLines([rows[2]!]));
  await expect(launch({ settings: { dataset: {} } })).rejects.toThrow(
    "eval.files now hold statements that the run trains on (s2)",
  );
});
