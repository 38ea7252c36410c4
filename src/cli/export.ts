/** `stp export`: shards of one iteration, the final re-training data, or the proofs found. */
import { type Command, Option } from "commander";
import { writeRepresentatives } from "../classes/write-representatives.js";
import { type Config, SHARD_FORMATS, type ShardFormat } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { Random } from "../core/random.js";
import { assertUnused } from "../data/folders.js";
import { arrangeForDatasets, asMessages, MESSAGES_COLUMNS, resample } from "../data/other-trainers.js";
import { type Manifest, writeShardFolder } from "../data/shard-folder.js";
import { type ShardRow } from "../data/shard-row.js";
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
import { type RunFolder, withRun } from "../store/run-folder.js";
import { commandWithSettings } from "./options.js";
import { notify, print, warn } from "./output.js";
import { configOver, finishedIteration } from "./run-options.js";

interface Options {
  run: string;
  iteration?: string;
  final?: boolean;
  proofs?: boolean;
  disproofs?: boolean;
  representatives?: string;
  format: ShardFormat;
  rows?: "messages" | "ms-swift";
  resample?: string;
  datasets?: boolean;
  out: string;
}

const FOR_WEIGHTED_ROWS = ["iteration", "final", "rows", "resample"];
const MAX_RESAMPLED = 10_000_000;

function assertUsable({ format, rows, resample: count, datasets, out }: Options): void {
  if (rows && format !== "jsonl") throw new InputError(`--rows ${rows} needs --format jsonl`);
  if (datasets && format === "msgpack") throw new InputError("--datasets needs --format jsonl or parquet");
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
      "say what to export: --iteration N, --final, --proofs, --disproofs or --representatives K",
    );
  const iteration = finishedIteration(run, options.iteration);
  return [`iteration ${iteration}`, iterationRows(run.store, await Renderer.open(config), iteration)];
}

async function write(run: RunFolder, options: Options): Promise<Manifest> {
  const { out, format, datasets } = options;
  const config = await configOver(run, exportCommand);
  const layout = { ...config.shards, formats: [format], arrange: datasets ? arrangeForDatasets : undefined };
  if (options.representatives !== undefined) {
    if (run.store.classes.members().size === 0) throw new InputError(`${run.path}: no statement has a class`);
    return writeRepresentatives(out, scoredRows(run.store), config.classes.representatives!, layout);
  }
  if (options.proofs || options.disproofs) {
    const [content, rowsOf] = options.proofs ? ["proofs", provedRows] : ["disproofs", disprovedRows];
    const provenance = provenanceOf(run, content, storedConfig(run));
    return writeShardFolder(out, rowsOf(run.store), PROVED_COLUMNS, layout, provenance);
  }
  const [content, weighted] = await weightedRows(run, config, options);
  const random = new Random(config.run.seed, "resample", content);
  const audited = auditedRows(weighted, "kept", warn);
  const rows = options.resample ? resample([...audited], Number(options.resample), random) : audited;
  const provenance = provenanceOf(run, content, config);
  if (!options.rows)
    return writeShardFolder(out, rows, (await Renderer.open(config)).columns, layout, provenance);
  const messages = asMessages(rows, options.rows === "ms-swift");
  return writeShardFolder(out, messages, MESSAGES_COLUMNS, layout, provenance);
}

export const exportCommand: Command = commandWithSettings("export", "write shards or proofs from a run", [
  "representatives",
])
  .requiredOption("--run <folder>", "the run's folder")
  .addOption(new Option("--iteration <n>", "one iteration's weighted rows").conflicts("final"))
  .option("--final", "the final re-training data")
  .addOption(
    new Option("--proofs", "one proof of each proved dataset statement").conflicts(FOR_WEIGHTED_ROWS),
  )
  .addOption(
    new Option("--disproofs", "the negation of each refuted statement, with a proof").conflicts([
      ...FOR_WEIGHTED_ROWS,
      "proofs",
    ]),
  )
  .addOption(new Option("--format <name>", "the files' format").choices(SHARD_FORMATS).default("jsonl"))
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
    print(`Wrote ${rows} rows to ${options.out}`);
  });

exportCommand.options
  .find((option) => option.name() === "representatives")!
  .conflicts([...FOR_WEIGHTED_ROWS, "proofs", "disproofs"]);
