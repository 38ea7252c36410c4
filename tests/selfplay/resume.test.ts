/** What a resumed run remembers, refuses and prunes. */
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import type { Policy, Trainer } from "../../src/index.js";
import { jsonLines, stp } from "../support/files.js";
import { claim, scriptedPolicy, scriptedRun } from "../support/scripted.js";

const trainer: Trainer = { train: async ({ out }) => writeFileSync(join(out, "weights"), "") };

it("names the statements that changed", async () => {
  const { folder, rows, play } = scriptedRun();
  await play();
  const changed = [
    { statement: claim("s0", 1000) },
    { ...rows[1], weight: 2 },
    { ...rows[2], header: "open Nat" },
    ...rows.slice(3, 95),
    { statement: claim("new", 0) },
  ];
  writeFileSync(join(folder, "set.jsonl"), jsonLines(changed));
  await expect(play()).rejects.toThrow(
    "(added: new; removed: s95, s96, s97 and 2 more; edited: s0; under another header: s2; reweighted: s1)",
  );
});

it("names the other settings that changed, and goes on", async () => {
  const { play, warnings } = scriptedRun();
  await play();
  await play({ settings: { verify: { timeout: 20 } } });
  expect(warnings).toEqual(["Resuming; verify.timeout was 60 and is now 20."]);
});

it("refuses to go on with the built-in policy in place of a program's own", async () => {
  const { play } = scriptedRun();
  await play();
  await expect(play({ policy: undefined })).rejects.toThrow("were policy, verifier and are now verifier");
});

it("lets one of two processes that start together have the run", async () => {
  const { play, query } = scriptedRun();
  const results = await Promise.allSettled([play(), play()]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(String(results.find((result) => result.status === "rejected")!.reason)).toContain(
    "another stp is running there",
  );
  expect(query("SELECT sum(draws) AS samples FROM proofs")).toEqual([{ samples: 800 }]);
});

it("counts on from the tokens of a stopped process, and draws no held-out sample twice", async () => {
  const { folder, play } = scriptedRun();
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
  await expect(play({ settings, policy: counting(), signal: stop.signal })).rejects.toThrow("aborted");
  const [summary] = await play({ settings, policy: counting() });
  expect(drawn).toHaveLength(103);
  expect(summary!.tokens!.generated).toBe(103 * 8);
  expect(summary!.heldOut![0]!.passAtK.at(-1)!.passRate).toBe(2 / 3);
  expect(Object.values(summary!.stages!).reduce((a, b) => a + b)).toBeCloseTo(summary!.seconds, 2);
});

it("ends when its hours are up, even while the policy never answers", async () => {
  const policy = { ...scriptedPolicy, prove: () => new Promise<never>(() => {}) };
  expect(await scriptedRun().play({ policy, settings: { run: { hours: 0.0002 } } })).toEqual([]);
});

it("prunes checkpoints and failed samples, into a smaller folder with the same shards", async () => {
  const [whole, pruned] = [scriptedRun(), scriptedRun()];
  const run = { iterations: 10 };
  await whole.play({ trainer, settings: { run } });
  await pruned.play({ trainer, settings: { run, keep: { checkpoints: 2, failedSamples: 1 } } });

  const manifest = ({ path }: typeof whole) =>
    readFileSync(join(path, "shards/iteration-0009/manifest.json"), "utf8");
  expect(manifest(pruned)).toBe(manifest(whole));
  expect(readdirSync(join(pruned.path, "checkpoints"))).toEqual(["iteration-0008", "iteration-0009"]);
  const samples =
    "SELECT attempt_id, position, draws, verdict, ms, iif(verdict = 'proved', text, '') FROM proofs ORDER BY 1, 2";
  expect(pruned.query(samples)).toEqual(whole.query(samples));
  const withText = `SELECT DISTINCT iteration FROM attempts JOIN proofs ON attempt_id = id
    WHERE verdict = 'failed' AND (text <> '' OR message IS NOT NULL)`;
  expect(pruned.query(withText)).toEqual([{ iteration: 9 }]);
  for (const file of ["run.db", "verdicts.db"])
    expect(statSync(join(pruned.path, file)).size).toBeLessThan(0.6 * statSync(join(whole.path, file)).size);

  expect(await stp(pruned.folder, "train --run run --iteration 2 --out again")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("iteration-0001: is gone; it was deleted, or pruned by keep.checkpoints"),
  });
});

it("refuses held-out statements that the run has trained on", async () => {
  const { folder, rows, play } = scriptedRun();
  const files = [join(folder, "held.jsonl")];
  writeFileSync(files[0]!, jsonLines([{ statement: claim("held", 200) }]));
  await play({ settings: { eval: { files } } });
  writeFileSync(files[0]!, jsonLines([rows[2]!]));
  await expect(play({ settings: { dataset: {} } })).rejects.toThrow(
    "eval.files now hold statements that the run trains on (s2)",
  );
});
