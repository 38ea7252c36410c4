/** Creating a run's folder. */
import { pMapIterable } from "p-map";
import type { Config } from "../config/schema.js";
import { untilAborted } from "../core/abort.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Policy } from "../core/policy.js";
import { readText } from "../core/text-file.js";
import type { Theorem } from "../core/theorem.js";
import type { StatementCheck, Verifier } from "../core/verifier.js";
import { OwnFiles } from "../data/own-file.js";
import { STARTER } from "../data/starter.js";
import { type DatasetStatement, digestOfDataset } from "../data/statements.js";
import { HeldOut } from "../eval/held-out.js";
import { judgeStatement } from "../sampling/judge.js";
import { RunFolder } from "../store/run-folder.js";
import type { Facts, Store } from "../store/store.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";

interface Parts {
  policy: Policy;
  verifier: Verifier;
  heldOut?: HeldOut;
  signal: AbortSignal;
  notify?: Notify;
  ownParts?: string[];
}

/** What a run begins with besides its settings and its dataset. */
export interface Start {
  facts?: Partial<Facts>;
  /** It is copied in, whatever its size. */
  checkpoint?: string;
  fill?: (store: Store) => void;
}

/** Holds statements to the Lean files that they were cut from, under headers that give nothing held out away. */
export function confirmRows(
  rows: readonly DatasetStatement[],
  { verifier, heldOut = new HeldOut(), signal, notify }: Omit<Parts, "policy">,
): Promise<DatasetStatement[]> {
  const isHeldOut = (theorem: Theorem): Promise<boolean> => heldOut.findsCopy(verifier, theorem);
  const files = new OwnFiles(verifier, heldOut.isEmpty ? undefined : isHeldOut);
  return untilAborted(files.confirmAll(rows, notify), signal);
}

async function assertOneElaborates(
  config: Config,
  dataset: readonly DatasetStatement[],
  verifier: Verifier,
): Promise<void> {
  let first: StatementCheck | undefined;
  let advice = "";
  const watched = watchForOlderMathlib(verifier, (warning) => (advice = `\n${warning}`));
  const judge = (statement: DatasetStatement): Promise<StatementCheck> => judgeStatement(watched, statement);
  for await (const check of pMapIterable(dataset, judge, { concurrency: verifier.concurrency })) {
    if (check.verdict === "ok") return;
    first ??= check;
  }
  const { id, header } = dataset[0]!;
  const isShared = config.dataset.header !== undefined && header === (await readText(config.dataset.header));
  const culprit =
    first?.verdict !== "bad-header" ? id : isShared ? config.dataset.header : `the header of ${id}`;
  throw new InputError(
    `no statement elaborates; check --header and lean.project. ${culprit}: ${first?.message}${advice}`,
  );
}

/** Makes no folder unless the checkpoint loads and some statement elaborates, so that a slip costs nothing. */
export async function createRun(
  path: string,
  config: Config,
  dataset: readonly DatasetStatement[],
  parts: Parts,
  { facts, checkpoint, fill }: Start = {},
): Promise<void> {
  const { policy, verifier, signal, ownParts = [] } = parts;
  await policy.load(checkpoint ?? config.policy.checkpoint, signal);
  // A language model is too large to copy without need.
  const isBuiltin = config.policy.kind === "builtin" && !ownParts.includes("policy");
  const copied = checkpoint ?? (isBuiltin ? (config.policy.checkpoint ?? STARTER.checkpoint) : undefined);
  const confirmed = await confirmRows(dataset, parts);
  await untilAborted(assertOneElaborates(config, confirmed, verifier), signal);
  const [datasetDigest, leanVersion] = [digestOfDataset(dataset), verifier.lean.version];
  await RunFolder.create(
    path,
    { ...facts, config, datasetDigest, leanVersion, ownParts },
    confirmed,
    copied,
    fill,
  );
}
