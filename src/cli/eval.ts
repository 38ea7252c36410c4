/** `stp eval`: pass@k of one prover or several, and what they make of classes of statements. */
import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { writeRepresentatives } from "../classes/write-representatives.js";
import { type Assignment, readConfigFile } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { InputError, listed } from "../core/errors.js";
import { assertUnused } from "../data/folders.js";
import { OwnFiles } from "../data/own-file.js";
import { isFolder } from "../data/statement-paths.js";
import { type DatasetStatement, readDataset } from "../data/statements.js";
import { resultsBySplit } from "../eval/evaluate.js";
import { pooled, type Prover, transferAmong, type Trial, tryProvers } from "../eval/provers.js";
import { printable } from "../report/printable.js";
import { ProgressDisplay } from "../report/progress.js";
import { proversText } from "../report/provers.js";
import { evaluationText } from "../report/status.js";
import type { RunEvent } from "../sampling/events.js";
import { type Evaluation, startOrResumeEvaluation } from "../selfplay/open-evaluation.js";
import { resolveConfig, resolveForSampling } from "../selfplay/settings.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { withVerifier } from "../verify/open-verifier.js";
import { assignmentsGiven, collect, commandWithSettings, reportUnusedIn } from "./options.js";
import { notify, print } from "./output.js";
import { runResumably } from "./resumable.js";

interface Options {
  prover?: string[];
  run?: string;
  hours?: string;
  out?: string;
  json?: boolean;
}

/** The rest of a prover's file is passed over, so that all are measured on the same terms. */
const OWN_SETTING = /^(policy\.|trainer\.model$)/;

/** A checkpoint's folder, or a file of settings. Either goes over the command's own. */
async function readProver(path: string, shared: readonly Assignment[]): Promise<Prover> {
  if (!existsSync(path))
    throw new InputError(
      `--prover ${path}: expected a checkpoint's folder or a TOML file, and found neither`,
    );
  const given = isFolder(path)
    ? [{ key: "policy.checkpoint", value: path, origin: "--prover" }]
    : await readConfigFile(path);
  // A misspelt section would otherwise be passed over too.
  resolveConfig(given);
  return {
    name: path,
    config: resolveConfig([...shared, ...given.filter(({ key }) => OWN_SETTING.test(key))]),
  };
}

function assertHasClasses(statements: readonly DatasetStatement[]): void {
  if (statements.every((statement) => statement.class === undefined))
    throw new InputError("--out writes representatives, and no row has a class");
}

async function writeOut(out: string, trials: readonly Trial[], { classes, shards }: Config): Promise<void> {
  const k = classes.representatives ?? 1;
  const { rows } = await writeRepresentatives(out, pooled(trials), k, { ...shards, formats: ["jsonl"] });
  notify(`Wrote ${rows} rows to ${out}`);
}

async function evaluateInMemory({ prover: paths, out, json }: Options, given: Assignment[]): Promise<void> {
  const provers = paths
    ? await Promise.all(paths.map((path) => readProver(path, given)))
    : [{ name: "", config: resolveConfig(given) }];
  const config = resolveForSampling(
    given,
    provers.map((prover) => prover.config.policy),
  );
  await reportUnusedIn(evalCommand, ["verify", "queue", "lean", ...(paths ? [] : ["policy"])]);
  const statements = await readDataset(config.dataset, notify);

  if (out !== undefined) assertHasClasses(statements);
  if (provers.length > 1 && statements.every((statement) => statement.class === undefined))
    notify("No row has a class, so there is no matrix of transfer.");

  const display = new ProgressDisplay(process.stderr);
  const emit = (event: RunEvent): void => display.show(event);
  const { signal } = new AbortController();
  const trials = await withVerifier(config, notify, async (opened) => {
    const verifier = watchForOlderMathlib(opened, (message) => emit({ type: "warning", message }));
    return tryProvers(
      { config, verifier, emit, signal },
      provers,
      await new OwnFiles(opened).confirmAll(statements, notify),
      notify,
    );
  }).finally(() => display.close());

  const k = config.classes.representatives ?? 1;
  const results = trials.map(({ choosing }) => resultsBySplit(choosing, config.prove.samples));
  if (paths) {
    const named = provers.map(({ name }, index) => ({ name, results: results[index]! }));
    const comparison = { provers: named, transfer: transferAmong(trials, k) };
    print(json ? JSON.stringify(comparison) : proversText(comparison));
  } else print(json ? JSON.stringify(results[0]) : evaluationText(results[0]!));
  if (out !== undefined) await writeOut(out, trials, config);
}

async function evaluateInFolder(path: string, { out, json }: Options, given: Assignment[]): Promise<void> {
  const config = resolveConfig(given);
  await reportUnusedIn(evalCommand, ["verify", "queue", "lean", "policy"]);
  if (out !== undefined && !RunFolder.exists(path)) assertHasClasses(await readDataset(config.dataset));
  let evaluation: Evaluation | undefined;
  await runResumably(path, config.run.hours, async (caller) => {
    evaluation = await startOrResumeEvaluation(path, given, caller);
  });
  if (!evaluation) return;
  const { measured, results } = evaluation;
  print(json ? JSON.stringify(results) : evaluationText(results));
  const solved = await withRun(path, ({ store, results: file }) => {
    const names = store.statements.provedBy(0).map(({ name }) => printable(name));
    const which = names.length > 0 ? ` (${listed(names)})` : "";
    return `Solved ${names.length} of ${measured.size}${which}. ${file} has each statement's proofs.`;
  });
  notify(solved);
  if (out === undefined) return;
  assertHasClasses([...measured.keys()]);
  await writeOut(out, [{ choosing: measured }], config);
}

export const evalCommand: Command = commandWithSettings(
  "eval",
  "measure pass@k of a checkpoint, or compare provers",
  ["dataset", "header", "split", "checkpoint", "samples", "representatives", "seed", "workers", "hours"],
)
  .addOption(
    new Option("--prover <path>", "a checkpoint's folder, or a TOML file with a policy; may be repeated")
      .argParser(collect)
      .conflicts("checkpoint"),
  )
  .addOption(
    new Option("--run <folder>", "keep every sample there; the same command resumes").conflicts("prover"),
  )
  .option("--out <folder>", "write each class's representatives there, as a dataset")
  .option("--json", "print one JSON array, or with --prover one object")
  .action(async (options: Options) => {
    const given = await assignmentsGiven(evalCommand);
    if (options.out !== undefined) assertUnused(options.out);
    if (options.run !== undefined) return evaluateInFolder(options.run, options, given);
    if (options.hours !== undefined)
      throw new InputError("--hours needs --run, to keep what is done by then");
    await evaluateInMemory(options, given);
  });
