/** What `keep` removes from a run folder. */
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import type { Trainer } from "../../../src/index.js";
import { stp } from "../../support/files.js";
import { scriptedRun } from "../../support/scripted.js";

const trainer: Trainer = { train: async ({ out }) => writeFileSync(join(out, "weights"), "") };

it("prunes checkpoints and failed samples, into a smaller folder with the same shards", async () => {
  const [whole, pruned] = [scriptedRun(), scriptedRun()];
  const run = { iterations: 10 };
  await whole.launch({ trainer, settings: { run } });
  await pruned.launch({ trainer, settings: { run, keep: { checkpoints: 2, failedSamples: 1 } } });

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
