/** `stp export`: a run's training data, its proofs, or its statements. */
import { type Command, Option } from "commander";
import { writeRepresentatives } from "../classes/write-representatives.js";
import { type Config, SHARD_FORMATS, type ShardFormat } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import { Random } from "../core/random.js";
import { writeDatasetFolder } from "../data/dataset-folder.js";
import { assertUnused } from "../data/folders.js";
import { writeLeanFolder } from "../data/lean-folder.js";
import {
  arrangeForDatasets,
  asMessages,
  MESSAGES_COLUMNS,
  MS_SWIFT_COLUMNS,
  resample,
  withoutCorrections,
} from "../data/other-trainers.js";
import { type Manifest, type ShardLayout, writeShardFolder } from "../data/shard-folder.js";
import type { ShardRow } from "../data/shard-row.js";
import { Renderer } from "../llm/renderer.js";
import {
  auditedRows,
  disprovedRows,
  iterationRows,
  PROVED_COLUMNS,
  provedRows,
  scoredRows,
} from "../selfplay/rows.js";
import { storedConfig } from "../selfplay/settings.js";
import { provenanceOf } from "../selfplay/steps/export.js";
import { finalData } from "../selfplay/steps/final-retraining.js";
import { datasetRows } from "../store/dataset-rows.js";
import { type RunFolder, withRun } from "../store/run-folder.js";
import { writeGroups } from "./export-groups.js";
import { commandWithSettings } from "./options.js";
import { notify, print, warn } from "./output.js";
import { configOver, finishedIteration } from "./run-options.js";

interface Options {
  run: string;
  iteration?: string;
  final?: boolean;
  groups?: boolean;
  pairs?: boolean;
  unproved?: boolean;
  proofs?: boolean;
  disproofs?: boolean;
  representatives?: string;
  format: ShardFormat | "lean";
  rows?: "messages" | "ms-swift";
  resample?: string;
  datasets?: boolean;
  out: string;
}

const FOR_TRAINING_ROWS = ["iteration", "final", "groups", "pairs", "rows", "resample"];
const NOT_FOR_GROUPS = ["final", "resample"];
const MAX_RESAMPLED = 10_000_000;

function assertUsable(options: Options): void {
  const { format, rows, resample: count, datasets, out } = options;
  if (format === "lean" && !options.proofs && !options.disproofs)
    throw new InputError("--format lean needs --proofs or --disproofs");
  if (rows === "ms-swift" && format !== "jsonl") throw new InputError("--rows ms-swift needs --format jsonl");
  if (rows === "ms-swift" && (options.groups || options.pairs))
    throw new InputError("--rows ms-swift is for weighted rows; groups and pairs take --rows messages");
  if (datasets && format !== "jsonl" && format !== "parquet")
    throw new InputError("--datasets needs --format jsonl or parquet");
  if (count !== undefined && !(/^[1-9]\d*$/.test(count) && Number(count) <= MAX_RESAMPLED))
    throw new InputError(`--resample ${count}: expected a number of rows, up to ${MAX_RESAMPLED}`);
  assertUnused(out);
}

async function weightedRows(
  run: RunFolder,
  config: Config,
  options: Options,
): Promise<[content: string, Iterable<ShardRow>]> {
  if (options.final) return ["final", await finalData(run, config, notify)];
  if (options.iteration === undefined)
    throw new InputError(
      "say what to export: --iteration N, --final, --proofs, --disproofs, --unproved or --representatives K",
    );
  const iteration = finishedIteration(run, options.iteration);
  return [`iteration ${iteration}`, iterationRows(run.store, await Renderer.open(config), iteration)];
}

function writeUnproved(run: RunFolder, out: string, layout: ShardLayout): Promise<Manifest> {
  const all = datasetRows(run.store);
  const open = new Set(run.store.statements.unprovedAfter(Number.MAX_SAFE_INTEGER).map(({ id }) => id));
  const unusable = all.filter(({ status }) => status !== "ok").length;
  if (unusable > 0)
    notify(`Left out ${plural(unusable, "statement")} that the run has set aside, or has yet to check.`);
  const rows = all.filter(({ statementId }) => open.has(statementId));
  return writeDatasetFolder(out, rows, layout, provenanceOf(run, "unproved", storedConfig(run)));
}

async function write(run: RunFolder, options: Options): Promise<{ rows: number }> {
  const { out, format, datasets } = options;
  const config = await configOver(run, exportCommand);
  const formats = format === "lean" ? [] : [format];
  const layout = { ...config.shards, formats, arrange: datasets ? arrangeForDatasets : undefined };
  if (options.groups || options.pairs) return writeGroups(run, config, layout, options);
  if (options.unproved) return writeUnproved(run, out, layout);
  if (options.representatives !== undefined) {
    if (run.store.classes.members().size === 0) throw new InputError(`${run.path}: no statement has a class`);
    return writeRepresentatives(out, scoredRows(run.store), config.classes.representatives!, layout);
  }
  if (options.proofs || options.disproofs) {
    const [content, rowsOf] = options.proofs ? ["proofs", provedRows] : ["disproofs", disprovedRows];
    const provenance = provenanceOf(run, content, storedConfig(run));
    if (format === "lean") return writeLeanFolder(out, rowsOf(run.store), provenance);
    return writeShardFolder(out, rowsOf(run.store), PROVED_COLUMNS, layout, provenance);
  }
  const [content, weighted] = await weightedRows(run, config, options);
  const random = new Random(config.run.seed, "resample", content);
  const audited = auditedRows(options.rows ? withoutCorrections(weighted) : weighted, "kept", warn);
  const rows = options.resample ? resample([...audited], Number(options.resample), random) : audited;
  const provenance = provenanceOf(run, content, config);
  if (!options.rows)
    return writeShardFolder(out, rows, (await Renderer.open(config)).columns, layout, provenance);
  const isScaled = options.rows === "ms-swift";
  const columns = isScaled ? MS_SWIFT_COLUMNS : MESSAGES_COLUMNS;
  return writeShardFolder(out, asMessages(rows, isScaled), columns, layout, provenance);
}

export const exportCommand: Command = commandWithSettings(
  "export",
  "write training data, proofs or statements from a run",
  ["representatives"],
)
  .requiredOption("--run <folder>", "the run's folder")
  .addOption(new Option("--iteration <n>", "one iteration's weighted rows").conflicts("final"))
  .addOption(
    new Option("--groups", "with --iteration: each statement's samples, with rewards of 0 or 1").conflicts(
      NOT_FOR_GROUPS,
    ),
  )
  .addOption(
    new Option("--pairs", "with --iteration: a correct and a failed sample in each row").conflicts([
      ...NOT_FOR_GROUPS,
      "groups",
    ]),
  )
  .option("--final", "the final re-training data")
  .addOption(
    new Option("--proofs", "one proof of each proved dataset statement").conflicts(FOR_TRAINING_ROWS),
  )
  .addOption(
    new Option("--disproofs", "the negation of each refuted statement, with a proof").conflicts([
      ...FOR_TRAINING_ROWS,
      "proofs",
    ]),
  )
  .addOption(
    new Option("--unproved", "the statements that are still open, as a dataset").conflicts([
      ...FOR_TRAINING_ROWS,
      "proofs",
      "disproofs",
    ]),
  )
  .addOption(
    new Option("--format <name>", "the files' format").choices([...SHARD_FORMATS, "lean"]).default("jsonl"),
  )
  .addOption(
    new Option("--rows <shape>", "chat messages in place of prompt and target").choices([
      "messages",
      "ms-swift",
    ]),
  )
  .option("--resample <n>", "this many rows drawn by weight, for a trainer that ignores weights")
  .option("--datasets", "lay the folder out for Hugging Face's load_dataset")
  .requiredOption("--out <folder>", "a new or empty folder")
  .action(async (options: Options) => {
    assertUsable(options);
    const { rows } = await withRun(options.run, (run) => write(run, options));
    print(`Wrote ${rows} ${options.format === "lean" ? "files" : "rows"} to ${options.out}`);
  });

exportCommand.options
  .find((option) => option.name() === "representatives")!
  .conflicts([...FOR_TRAINING_ROWS, "proofs", "disproofs", "unproved"]);
