/** The final re-training data of a run: its initial data, and the proofs it found. */
import pMap from "p-map";
import type { Config } from "../../config/schema.js";
import type { Notify } from "../../core/notify.js";
import { readText } from "../../core/text-file.js";
import type { Theorem } from "../../core/theorem.js";
import type { ShardRow } from "../../data/shard-row.js";
import { STARTER } from "../../data/starter.js";
import { HeldOut } from "../../eval/held-out.js";
import { Renderer } from "../../llm/renderer.js";
import { judgeStatement } from "../../sampling/judge.js";
import type { RunFolder } from "../../store/run-folder.js";
import { initialRows } from "../../train/initial-data.js";
import { withVerifier } from "../../verify/open-verifier.js";
import { finalRows } from "../rows.js";
import { resolveConfig } from "../settings.js";

/** The rows of `trainer.initialData`, less those that give a held-out statement away. */
export async function initialData(config: Config, notify: Notify): Promise<ShardRow[]> {
  const header = config.dataset.header === undefined ? "" : await readText(config.dataset.header);
  const renderer = await Renderer.open(config);
  const heldOut = await HeldOut.read(config);
  return withVerifier(config, notify, async (verifier) => {
    const maker = { verifier, renderer, reward: config.reward };
    const all = await Promise.all(config.trainer.initialData.map((path) => initialRows(path, header, maker)));
    const rows = all.flat().filter(({ role }) => role === "prover" || renderer.trainsConjecturer);
    if (heldOut.statements.length === 0) return rows;
    await heldOut.learnTypes(verifier);
    const isHeldOut = async (theorem: Theorem): Promise<boolean> =>
      heldOut.has(theorem) || heldOut.hasType((await judgeStatement(verifier, theorem)).typeKey);
    const givesAway = async (row: ShardRow): Promise<boolean> =>
      (await isHeldOut(row)) ||
      (row.role === "conjecturer" && isHeldOut({ ...row, statement: row.seed_statement }));
    const leaks = await pMap(rows, givesAway, { concurrency: verifier.concurrency });
    return rows.filter((_, index) => !leaks[index]);
  });
}

function initialDataOf(config: Config, notify: Notify): Promise<ShardRow[]> | ShardRow[] {
  if (config.trainer.initialData.length > 0) return initialData(config, notify);
  if (config.policy.kind !== "builtin" || config.policy.checkpoint !== undefined) {
    notify("Warning: trainer.initialData is not set, so the final data holds only what the run found.");
    return [];
  }
  // The starter proofs are written for core Lean and the default limits, whatever the run used.
  const { lean, verify } = resolveConfig([]);
  const dataset = { ...config.dataset, header: STARTER.header };
  return initialData(
    { ...config, lean, verify, dataset, trainer: { ...config.trainer, initialData: [STARTER.proofs] } },
    notify,
  );
}

export async function finalData(run: RunFolder, config: Config, notify: Notify): Promise<Iterable<ShardRow>> {
  return finalRows(run.store, await Renderer.open(config), config, await initialDataOf(config, notify));
}
