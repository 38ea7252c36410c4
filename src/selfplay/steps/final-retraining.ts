/** The final re-training data of a run: its initial data, and the proofs it found. */
import pMap from "p-map";
import type { Config } from "../../config/schema.js";
import type { Notify } from "../../core/notify.js";
import { readText } from "../../core/text-file.js";
import type { Verifier } from "../../core/verifier.js";
import type { ShardRow } from "../../data/shard-row.js";
import { STARTER } from "../../data/starter.js";
import { HeldOut, mayHaveHelpers } from "../../eval/held-out.js";
import { Renderer } from "../../llm/renderer.js";
import type { RunFolder } from "../../store/run-folder.js";
import { initialRows } from "../../train/initial-data.js";
import { withVerifier } from "../../verify/open-verifier.js";
import { finalRows } from "../rows.js";
import { resolveConfig } from "../settings.js";

async function givesAway(heldOut: HeldOut, verifier: Verifier, row: ShardRow): Promise<boolean> {
  const { header, role, proof, lemmas } = row;
  if (heldOut.isInHeader(row) || (await heldOut.findsCopy(verifier, row))) return true;
  if (row.history?.some((turn) => heldOut.isInText(turn))) return true;
  const proved = { header, statement: role === "prover" ? row.statement : row.seed_statement };
  if (role === "conjecturer") {
    const lemma = { name: row.seed_lemma, statement: row.seed_lemma_statement };
    if ((await heldOut.findsCopy(verifier, proved)) || (await heldOut.isLemma(verifier, header, lemma)))
      return true;
  }
  return mayHaveHelpers(row) && (await heldOut.inHelpers(verifier, proved, [{ proof, lemmas }]))[0] !== false;
}

/** For each row, whether it gives a held-out statement away. */
export async function leaksIn(
  rows: Iterable<ShardRow>,
  heldOut: HeldOut,
  verifier: Verifier,
  notify: Notify,
): Promise<boolean[]> {
  if (heldOut.isEmpty) return [];
  await heldOut.learnTypes(verifier, notify);
  const leaks = await pMap(rows, (row) => givesAway(heldOut, verifier, row), {
    concurrency: verifier.concurrency,
  });
  const count = leaks.filter(Boolean).length;
  if (count > 0) notify(`${count} rows would give a statement of eval.files away, and are left out.`);
  return leaks;
}

/** The rows of `trainer.initialData`, less those that give a held-out statement away. */
export async function initialData(config: Config, notify: Notify): Promise<ShardRow[]> {
  const header = config.dataset.header === undefined ? "" : await readText(config.dataset.header);
  const renderer = await Renderer.open(config);
  const heldOut = await HeldOut.read(config);
  return withVerifier(config, notify, async (verifier) => {
    const maker = { verifier, renderer, reward: config.reward };
    const all = await Promise.all(
      config.trainer.initialData.map((path) => initialRows(path, header, maker, notify)),
    );
    const rows = all.flat().filter(({ role }) => role === "prover" || renderer.trainsConjecturer);
    const leaks = await leaksIn(rows, heldOut, verifier, notify);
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

/** Lean looks at the run's own rows only if the run has not been compared with this held-out set. */
export async function finalData(run: RunFolder, config: Config, notify: Notify): Promise<Iterable<ShardRow>> {
  const { store } = run;
  const renderer = await Renderer.open(config);
  const initial = await initialDataOf(config, notify);
  const heldOut = await HeldOut.read(config);
  if (heldOut.isEmpty || store.fact("heldOut")?.digest === heldOut.digest)
    return finalRows(store, renderer, config, initial);
  const members = [...store.classes.members().values()].filter((member) => heldOut.hasClass(member.class));
  const heldIds = new Set(members.map(({ statementId }) => store.statements.get(statementId).name));
  // Read once, since the run may still be going.
  const found = [...finalRows(store, renderer, config, [])].filter(({ id }) => !heldIds.has(id));
  const leaks = await withVerifier(config, notify, (verifier) => leaksIn(found, heldOut, verifier, notify));
  return [...initial, ...found.filter((_, index) => !leaks[index])];
}
