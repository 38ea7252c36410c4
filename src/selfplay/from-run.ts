/** What a new run takes from another: its settings, its latest checkpoint and a copy of its proofs. That one is only read. */
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Assignment } from "../config/load.js";
import { BUILTIN_TIMEOUT, type Config } from "../config/schema.js";
import { changesBetween } from "../core/changes.js";
import { InputError, listed } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Notify } from "../core/notify.js";
import { proofKey, proofLength, type Sample } from "../core/theorem.js";
import { ALL_SPLITS, isInSplit } from "../data/splits.js";
import type { DatasetStatement } from "../data/statements.js";
import type { HeldOut } from "../eval/held-out.js";
import { holdsUncheckedText } from "../llm/targets.js";
import { datasetRows } from "../store/dataset-rows.js";
import type { RunFolder } from "../store/run-folder.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Store } from "../store/store.js";
import type { Start } from "./create-run.js";
import type { OwnParts } from "./parts.js";
import { claimKey } from "./same-dataset.js";
import {
  inheritedSettings,
  isPublishedMethod,
  namesDataset,
  resolveConfig,
  storedConfig,
} from "./settings.js";

const LATEST = Number.MAX_SAFE_INTEGER;

/** What `given` goes over: the other run's settings, less those that would mean something else here. */
export function settingsFrom(other: RunFolder, given: readonly Assignment[]): Assignment[] {
  const { run, policy, verify, dataset, additions } = storedConfig(other);
  const switchedOff = Object.keys(additions).flatMap((name) => (additions[name] ? [] : `additions.${name}`));
  const namesOtherFiles = resolveConfig(given).dataset.files.some((file) => !dataset.files.includes(file));
  const inherited = inheritedSettings(other);
  const dropped = {
    "run.iterations run.budget": true,
    "run.method run.maxUnusable": other.store.fact("isEvaluation"),
    // These were no choice of the user's, or none for the new run's method.
    additions: !isPublishedMethod(run) && isPublishedMethod(resolveConfig([...inherited, ...given]).run),
    [switchedOff.join(" ")]: isPublishedMethod(run),
    "verify.timeout": policy.kind === "builtin" && verify.timeout === BUILTIN_TIMEOUT,
    // None of these is leave to train on test rows. An older run has `all` without having asked for it.
    "dataset.split": run.method === "sampling" || namesOtherFiles || dataset.split === ALL_SPLITS,
  };
  const names = Object.entries(dropped).flatMap(([keys, holds]) => (holds ? keys.split(" ") : []));
  return [
    ...inherited.filter(({ key }) => !names.some((name) => `${key}.`.startsWith(`${name}.`))),
    // With the same checkpoint, the same seed would draw the same failures again.
    { key: "run.seed", value: run.seed + 1, origin: other.path },
  ];
}

/** The other run's own statements, where the new one is to have them and their files are gone. */
export function statementsFrom(
  other: RunFolder,
  given: readonly Assignment[],
): DatasetStatement[] | undefined {
  const { files, header = [] } = storedConfig(other).dataset;
  if (namesDataset(given) || [files, header].flat().every((file) => existsSync(file))) return undefined;
  return datasetRows(other.store)
    .filter(({ status }) => status !== "bad-statement")
    .map((row) => ({ ...row, inFile: row.status === "ok" ? undefined : row.inFile }));
}

/** What a checkpoint has to fit. */
function modelOf({ policy, trainer }: Config, isOwn: boolean): Record<string, unknown> {
  const kind = policy.kind === "builtin" ? "built in" : "a language model";
  return {
    "the policy": isOwn ? "a program's own" : kind,
    "the base model": trainer.model ?? policy.model,
    "trainer.loraRank": trainer.loraRank,
  };
}

/** Nothing if it holds none, or the command chooses another. One file of settings may serve both runs, so naming the same is no choice. */
function checkpointFrom(
  other: RunFolder,
  config: Config,
  given: readonly Assignment[],
  own: OwnParts,
): string | undefined {
  const before = storedConfig(other);
  const asked = given.findLast(({ key }) => key === "policy.checkpoint");
  const same = [before, other.store.fact("config")].map(({ policy }) => policy.checkpoint);
  if (asked && (asked.value === undefined || !same.includes(config.policy.checkpoint))) return undefined;
  const advice =
    "To take only its proofs, say --unset policy.checkpoint, or set that to a checkpoint that fits.";
  const latest = other.latestCheckpoint;
  if (latest === undefined) return undefined;
  if (!existsSync(latest))
    throw new InputError(`--from ${other.path}: its latest checkpoint, ${latest}, is gone. ${advice}`);
  const wasOwn = other.store.fact("ownParts")?.includes("policy") ?? false;
  const changes = changesBetween(modelOf(before, wasOwn), modelOf(config, own.policy !== undefined));
  if (changes.length === 0) return latest;
  throw new InputError(
    `--from ${other.path}: its checkpoint may not fit, since ${changes.join("; ")}. ${advice}`,
  );
}

/** The shortest distinct ones. Reasoning is kept only for the template that it answers. */
function bestProofs(store: Store, statement: StoredStatement, most: number, keepsReplies: boolean): Sample[] {
  const distinct = new Map(store.attempts.everyProofOf(statement.id).map((one) => [proofKey(one), one]));
  return [...distinct.values()]
    .sort((left, right) => proofLength(left) - proofLength(right))
    .slice(0, most)
    .map(({ proof, lemmas, reply }) => {
      const isKept =
        keepsReplies && reply !== undefined && !holdsUncheckedText(reply, statement, { proof, lemmas });
      return { proof, lemmas, reply: isKept ? reply : undefined };
    });
}

interface NewRun {
  path: string;
  config: Config;
  given: readonly Assignment[];
  own: OwnParts;
  dataset: readonly DatasetStatement[];
  heldOut: HeldOut;
}

/**
 * Those of all its dataset statements, since the new run may grow; of any other statement that the new dataset has;
 * and those that it had copied itself, and never came to use.
 */
function copyProofs(other: RunFolder, store: Store, { config, dataset }: NewRun): void {
  const wanted = new Set(dataset.map(claimKey));
  const keepsReplies = storedConfig(other).policy.template === config.policy.template;
  const types = other.store.statements.typeKeys();
  for (const statement of other.store.statements.withProofs()) {
    const key = claimKey(statement);
    if (statement.kind !== "dataset" && !wanted.has(key)) continue;
    store.inheritance.addCopy(key, types.get(statement.id), {
      ...other.store.attempts.drawnBefore(statement.id, LATEST),
      proofs: bestProofs(other.store, statement, config.reward.finalMaxProofs, keepsReplies),
    });
  }
  const unused = other.store.inheritance.copies().filter((copy) => !store.inheritance.hasCopy(copy));
  for (const { textKey, typeKey, proofs, ...tally } of unused)
    store.inheritance.addCopy(textKey, typeKey, {
      ...tally,
      proofs: proofs.map((sample) => (keepsReplies ? sample : { ...sample, reply: undefined })),
    });
}

/** The guard keeps them out of this run's shards, but not out of weights that are trained already. */
function warnOfSeen({ path, store }: RunFolder, heldOut: HeldOut, notify: Notify): void {
  if (heldOut.isEmpty || !(store.fact("from") || store.finishedIterations().some(({ trained }) => trained)))
    return;
  const types = store.statements.typeKeys();
  const seen = store.statements
    .withProofs()
    .filter((row) => heldOut.hasCopy(row, { typeKey: types.get(row.id) }));
  const names = seen.map(({ name }) => name);
  if (names.length > 0)
    notify(
      `Warning: ${path} proved ${plural(names.length, "statement")} of eval.files (${listed(names, 3)}). ` +
        "This run does not train on those, but that checkpoint may have, so the held-out results may be too high.",
    );
}

/** The user may have kept those rows back to measure on. */
function warnOfOtherSplits(other: RunFolder, { config, dataset }: NewRun, notify: Notify): void {
  const { split } = storedConfig(other).dataset;
  if (split === undefined || config.dataset.split !== undefined) return;
  const count = dataset.filter((row) => row.split !== undefined && !isInSplit(row.split, split)).length;
  if (count > 0)
    notify(
      `Warning: ${other.path} took only the split "${split}", and this run takes ${plural(count, "row")} of other splits; --split chooses.`,
    );
}

export function startFrom(other: RunFolder, run: NewRun, notify: Notify): Start {
  const { path, config, given, own, heldOut } = run;
  const checkpoint = checkpointFrom(other, config, given, own);
  const weights = checkpoint ?? config.policy.checkpoint ?? "the base model";
  notify(`Starting with the settings and proofs of ${other.path}, and sampling from ${weights}.`);
  warnOfOtherSplits(other, run, notify);
  if (checkpoint !== undefined) warnOfSeen(other, heldOut, notify);
  return {
    facts: { from: [resolve(other.path), relative(path, other.path)] },
    checkpoint,
    fill: (store) => other.store.atomically(() => copyProofs(other, store, run)),
  };
}

/** The other run is not opened again, so the same command resumes after it is gone. */
export function fromChanges({ path, store }: RunFolder, from: string | undefined): string[] {
  const paths = store.fact("from") ?? [];
  if (from === undefined || paths.some((known) => resolve(path, known) === resolve(from))) return [];
  return [`--from is ${from}, and the run began from ${paths[0] ?? "no other"} (resuming needs no --from)`];
}
