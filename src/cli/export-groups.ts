/** `stp export --groups` and `--pairs`. */
import { TEMPLATE_NAMES } from "../config/model-settings.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import {
  GROUP_COLUMNS,
  GROUP_MESSAGES_COLUMNS,
  groupsAsMessages,
  PAIR_COLUMNS,
  PAIR_MESSAGES_COLUMNS,
  pairsAsMessages,
} from "../data/group-row.js";
import { type Manifest, type ShardLayout, writeShardFolder } from "../data/shard-folder.js";
import { isTestSplit } from "../data/splits.js";
import { Renderer } from "../llm/renderer.js";
import { groupLeaks } from "../selfplay/group-leaks.js";
import { groupRows, iterationGroups, pairRows } from "../selfplay/groups.js";
import { storedConfig } from "../selfplay/settings.js";
import { provenanceOf } from "../selfplay/steps/export.js";
import { datasetRows } from "../store/dataset-rows.js";
import type { RunFolder } from "../store/run-folder.js";
import { notify, warn } from "./output.js";
import { finishedIteration } from "./run-options.js";

export interface GroupOptions {
  iteration?: string;
  pairs?: boolean;
  rows?: string;
  out: string;
}

/** A template's file may have moved, so another file is taken for it. */
function assertSameTemplate(sampled: string, given: string): void {
  if (sampled !== given && TEMPLATE_NAMES.some((name) => name === sampled || name === given))
    throw new InputError(
      `policy.template: the run's replies answer the prompts of ${sampled}, not of ${given}`,
    );
}

export async function writeGroups(
  run: RunFolder,
  config: Config,
  layout: ShardLayout,
  { iteration: given, pairs, rows: shape, out }: GroupOptions,
): Promise<Manifest> {
  const { store } = run;
  const content = pairs ? "pairs" : "groups";
  if (given === undefined) throw new InputError(`--${content} needs --iteration N`);
  const iteration = finishedIteration(run, given);
  const sampled = storedConfig(run).policy;
  const policy = store.fact("ownParts")?.includes("policy") ? "own" : sampled.kind;
  if (policy !== "builtin" && policy !== "own") assertSameTemplate(sampled.template, config.policy.template);
  if (datasetRows(store).some(({ split }) => isTestSplit(split)))
    warn("the run has statements of a test split, so do not measure on it what you train on these rows.");

  const renderer = await Renderer.open(config);
  const leaks = await groupLeaks(store, iteration, config, renderer, notify);
  const groups = iterationGroups(store, iteration, { policy, renderer, leaks }, notify);
  const provenance = provenanceOf(run, `${content} of iteration ${iteration}`, config);
  if (!pairs) {
    const rows = groupRows(groups, renderer);
    return shape
      ? writeShardFolder(out, groupsAsMessages(rows), GROUP_MESSAGES_COLUMNS, layout, provenance)
      : writeShardFolder(out, rows, GROUP_COLUMNS, layout, provenance);
  }
  const rows = pairRows(groups, renderer);
  if (shape) return writeShardFolder(out, pairsAsMessages(rows), PAIR_MESSAGES_COLUMNS, layout, provenance);
  if (renderer.template.api === "chat")
    notify("These prompts are for a chat template, which TRL applies only to what --rows messages writes.");
  return writeShardFolder(out, rows, PAIR_COLUMNS, layout, provenance);
}
